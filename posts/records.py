"""Posts as the read path holds them, cached by id."""

from collections.abc import Sequence

import msgspec

from feedsite.database import id_array, query, read_sql
from feedsite.ids import format_time
from feedsite.keys import KeyFamily
from outbox.cache import RecordCache

_LOAD = read_sql("posts", "records")


class PostRecord(msgspec.Struct, array_like=True, frozen=True, gc=False):
    id: int
    author_id: int
    deleted: bool
    content: str
    media_urls: tuple[str, ...]
    created_at: str
    edited_at: str | None


def _load(ids: Sequence[int]) -> dict[int, PostRecord]:
    return {
        id_: PostRecord(
            id_,
            author_id,
            deleted,
            content,
            tuple(media_urls),
            format_time(created_at),
            edited_at and format_time(edited_at),
        )
        for id_, author_id, deleted, content, media_urls, created_at, edited_at in query(
            _LOAD, {"ids": id_array(ids)}
        )
    }


POSTS = RecordCache(KeyFamily("p"), PostRecord, _load)
