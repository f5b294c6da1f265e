"""Posts as the read path holds them, cached by id."""

from collections.abc import Sequence

import msgspec

from feedsite.database import Row, id_array, query, read_sql
from feedsite.ids import format_time
from feedsite.keys import KeyFamily
from outbox.cache import RecordCache

MAX_REPOSTERS = 32

_LOAD = read_sql("posts", "records")


class PostRecord(msgspec.Struct, array_like=True, frozen=True, gc=False):
    """It names the original and the authors that it needs, so one more round trip loads them."""

    id: int
    author_id: int
    # Deleted or taken down.
    gone: bool
    created_at: str = ""
    edited_at: str | None = None
    media_urls: tuple[str, ...] = ()
    # Everyone who ever reposted it, unless there are MAX_REPOSTERS. It may lack a lone first one.
    reposters: tuple[int, ...] = ()
    content: str = ""
    like_count: int = 0
    reply_count: int = 0
    repost_count: int = 0
    # Zero where they do not apply.
    parent_id: int = 0
    parent_author_id: int = 0
    original_id: int = 0
    original_author_id: int = 0


def _record(row: Row) -> PostRecord:
    id_, author_id, gone, created_at, edited_at, media_urls, reposters, *rest = row
    times = format_time(created_at), edited_at and format_time(edited_at)
    return PostRecord(id_, author_id, gone, *times, tuple(media_urls), tuple(reposters), *rest)


def _load(ids: Sequence[int]) -> dict[int, PostRecord]:
    return {row[0]: _record(row) for row in query(_LOAD, {"ids": id_array(ids)})}


POSTS = RecordCache(KeyFamily("p"), PostRecord, _load)
