"""Posts as the read path holds them, cached by id."""

from collections.abc import Sequence

import msgspec

from feedsite.database import Row, id_array, query, read_sql
from feedsite.ids import format_time
from feedsite.keys import KeyFamily
from feedsite.packing import pack_ids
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
    # Packed ids of all who ever reposted it, up to MAX_REPOSTERS. It may lack a lone first one.
    reposters: bytes = b""
    # Most records that are loaded are not shown, so their text is left undecoded.
    utf8: bytes = b""
    like_count: int = 0
    reply_count: int = 0
    repost_count: int = 0
    # The author's followers when the record was loaded, which each change of a count renews.
    audience: int = 0
    # Zero where they do not apply.
    parent_id: int = 0
    parent_author_id: int = 0
    original_id: int = 0
    original_author_id: int = 0


def _record(row: Row) -> PostRecord:
    id_, author_id, gone, created_at, edited_at, media_urls, reposters, content, *rest = row
    times = format_time(created_at), edited_at and format_time(edited_at)
    media, text = tuple(media_urls), content.encode()
    return PostRecord(id_, author_id, gone, *times, media, pack_ids(reposters), text, *rest)


def _load(ids: Sequence[int]) -> dict[int, PostRecord]:
    return {row[0]: _record(row) for row in query(_LOAD, {"ids": id_array(ids)})}


POSTS = RecordCache(KeyFamily("p"), PostRecord, _load)
