"""Posts as the read path holds them, cached by id."""

import struct
from collections.abc import Sequence

import msgspec

from feedsite.database import Row, id_array, query, read_sql
from feedsite.ids import format_time
from feedsite.keys import KeyFamily
from outbox.cache import RecordCache

# What ranking reads of a post.
OUTLINE = struct.Struct("<10q")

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
    # Many records that are loaded are not shown, so their text is left undecoded.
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
    external_id: str | None = None
    data: str = ""

    @property
    def content(self) -> str:
        return self.utf8.decode()


def _record(row: Row) -> PostRecord:
    id_, author_id, gone, created_at, edited_at, media_urls, content, *rest = row
    times = format_time(created_at), edited_at and format_time(edited_at)
    return PostRecord(id_, author_id, gone, *times, tuple(media_urls), content.encode(), *rest)


def _load(ids: Sequence[int]) -> dict[int, PostRecord]:
    return {row[0]: _record(row) for row in query(_LOAD, {"ids": id_array(ids)})}


def pack_outline(post: PostRecord) -> bytes:
    return OUTLINE.pack(
        post.id,
        post.author_id,
        post.original_id,
        post.parent_id,
        post.like_count,
        post.reply_count,
        post.repost_count,
        post.audience,
        len(post.media_urls),
        post.gone,
    )


POSTS = RecordCache("posts", KeyFamily("p"), PostRecord, _load, pack_outline, OUTLINE.size)
