"""What storing posts, reposts and likes in bulk have in common."""

from collections import Counter
from collections.abc import Collection, Iterable, Sequence
from datetime import datetime
from typing import Literal, Protocol

from feedsite.database import execute, id_array, query, read_sql
from feedsite.errors import Conflict
from feedsite.ids import first_id_at
from posts.records import POSTS

MAX_ID_DRAWS = 20

_DRAW_IDS = read_sql("timelines", "import_draw_ids")


class Dated(Protocol):
    @property
    def line(self) -> int: ...
    @property
    def id(self) -> int | None: ...
    @property
    def created_at(self) -> datetime: ...


def draw_ids(entries: Sequence[Dated]) -> list[int]:
    """The sequence in an id wraps, so an id for a past moment may be taken: it is drawn again."""
    ids = {index: entry.id for index, entry in enumerate(entries) if entry.id}
    for _ in range(MAX_ID_DRAWS):
        wanted = [index for index in range(len(entries)) if index not in ids]
        if not wanted:
            return [ids[index] for index in range(len(entries))]
        moments = id_array(first_id_at(entries[index].created_at) for index in wanted)
        for place, id_ in query(_DRAW_IDS, {"moments": moments}):
            ids[wanted[place - 1]] = id_
    raise Conflict(f"Line {entries[wanted[0]].line}: about a million posts share its created_at.")


def taken_ids(entries: Iterable[Dated]) -> set[int]:
    ids = id_array(entry.id for entry in entries if entry.id)
    return {
        id_
        for (id_,) in query(
            "SELECT id FROM posts_post WHERE id = ANY(%(ids)s::bigint[])", {"ids": ids}
        )
    }


def add_to_counts(
    kind: Literal["like", "reply", "repost"], post_ids: Iterable[int], new_ids: Collection[int] = ()
) -> None:
    """Straight into the posts, with no event for each. Those in `new_ids` cannot be cached yet."""
    added = Counter(post_ids)
    execute(
        f"UPDATE posts_post SET {kind}_count = {kind}_count + added.count"
        " FROM unnest(%(ids)s::bigint[], %(counts)s::int[]) AS added (id, count)"
        " WHERE posts_post.id = added.id",
        {"ids": id_array(added), "counts": id_array(added.values())},
    )
    POSTS.invalidate(added.keys() - new_ids)
