"""Loads everything that judging and showing some posts will need, so that neither does I/O."""

from collections.abc import Collection, Sequence
from dataclasses import dataclass

from feedsite.redis import read_values
from graph.context import CONTEXTS, Context
from graph.gate import Viewer
from graph.profiles import PROFILES, Author
from outbox.cache import get_together
from outbox.invalidation import StaleKeys
from posts.marks import MARKS, Marks
from posts.records import POSTS, PostRecord
from posts.reposters import REPOSTERS


@dataclass(frozen=True, slots=True)
class Loaded:
    posts: dict[int, PostRecord]
    authors: dict[int, Author]
    reposters: dict[int, bytes]
    marks: Marks
    shows_external_ids: bool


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
        return self.load_around(POSTS.get_many(ids, self.viewer.stale))

    def load_around(self, posts: dict[int, PostRecord], marked: Collection[int] = ()) -> Loaded:
        """The marks also cover the ids in `marked`."""
        account_id, around = self.viewer.account_id, _add_originals(posts, self.viewer.stale)
        marks = self._marks.on(account_id, [*posts, *marked])
        return Loaded(posts, *around, marks, self.viewer.sees_external_ids)


def load_unmarked(viewer: Viewer, ids: Collection[int], stale: StaleKeys) -> Loaded:
    """For a write, which would only make the viewer's cached marks out of date again."""
    posts = POSTS.get_many(ids, stale)
    around = _add_originals(posts, stale)
    return Loaded(posts, *around, Marks((), ()), viewer.sees_external_ids)


def _add_originals(
    posts: dict[int, PostRecord], stale: StaleKeys
) -> tuple[dict[int, Author], dict[int, bytes]]:
    """Returns the authors of them all, and the originals' reposters, from the same round trip."""
    reposts = [post for post in posts.values() if post.original_id]
    author_ids = {post.author_id for post in posts.values()}
    author_ids.update([repost.original_author_id for repost in reposts])
    original_ids = {repost.original_id for repost in reposts}
    originals, authors, reposters = get_together(
        stale,
        (POSTS, original_ids.difference(posts)),
        (PROFILES, author_ids),
        (REPOSTERS, original_ids),
    )
    posts.update(POSTS.decode(originals))
    return PROFILES.decode(authors), REPOSTERS.decode(reposters)
