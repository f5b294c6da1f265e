"""The numbers of many posts as columns, read from cached values without decoding them."""

from collections.abc import Iterable
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from outbox.cache import HEADER_BYTES
from posts.records import OUTLINE, PostRecord, pack_outline

# A row for each field of `Outlines`, and a column for each post.
Table = NDArray[np.int64]
Column = NDArray[np.int64]

_WIDTH = HEADER_BYTES + OUTLINE.size


class Outlines(NamedTuple):
    """In the order of `pack_outline`."""

    id: Column
    author_id: Column
    original_id: Column
    parent_id: Column
    like_count: Column
    reply_count: Column
    repost_count: Column
    audience: Column
    media_count: Column
    gone: Column


def table_in(values: Iterable[bytes]) -> Table:
    cut = np.array(list(values), f"S{_WIDTH}").view(np.uint8).reshape(-1, _WIDTH)
    return _table(cut[:, HEADER_BYTES:].tobytes())


def table_of(posts: Iterable[PostRecord]) -> Table:
    return _table(b"".join(map(pack_outline, posts)))


def _table(outlines: bytes) -> Table:
    return np.frombuffer(outlines, "<i8").reshape(-1, len(Outlines._fields)).T
