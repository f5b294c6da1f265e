"""Loads everything that judging and showing some posts will need, so that neither does I/O."""

from collections.abc import Collection, Sequence
from dataclasses import dataclass

from feedsite.redis import read_values
from graph.context import CONTEXTS, Context
from graph.gate import Viewer
from graph.profiles import PROFILES, Author
from outbox.invalidation import ALL_STALE, StaleKeys
from posts.marks import MARKS, Marks, look_up_marks
from posts.records import POSTS, PostRecord


@dataclass(frozen=True, slots=True)
class Loaded:
    posts: dict[int, PostRecord]
    authors: dict[int, Author]
    marks: Marks


class Reader:
    """A viewer, with their relationships and marks."""

    __slots__ = ("_marks", "context", "viewer")

    def __init__(self, viewer: Viewer, cached: Sequence[bytes | None]) -> None:
        """Takes the values of `Reader.keys`, which the feed fetches along with its own."""
        self.viewer = viewer
        self.context = Context(viewer, cached[0])
        self._marks = MARKS.open(viewer.account_id, viewer.marks_version, cached[1])

    @staticmethod
    def keys(account_id: int) -> list[bytes]:
        return [CONTEXTS.keys.of(account_id), MARKS.keys.of(account_id)]

    @classmethod
    def of(cls, viewer: Viewer) -> "Reader":
        return cls(viewer, read_values(cls.keys(viewer.account_id)))

    def load(self, ids: Collection[int]) -> Loaded:
        posts, authors = _load(ids, self.viewer.stale)
        return Loaded(posts, authors, self._marks.on(self.viewer.account_id, posts))


def load_uncached(account_id: int, ids: Collection[int]) -> Loaded:
    """For the answer to a write, which is newer than the gate and must not wait on Redis."""
    posts, authors = _load(ids, ALL_STALE)
    return Loaded(posts, authors, look_up_marks(account_id, posts))


def _load(
    ids: Collection[int], stale: StaleKeys
) -> tuple[dict[int, PostRecord], dict[int, Author]]:
    posts = POSTS.get_many(ids, stale)
    author_ids = {post.author_id for post in posts.values()}
    reposts = [post for post in posts.values() if post.original_id]
    author_ids.update([repost.original_author_id for repost in reposts])
    original_ids = {repost.original_id for repost in reposts}.difference(posts)
    originals, authors = POSTS.get_along(original_ids, PROFILES, author_ids, stale)
    posts.update(originals)
    return posts, authors
