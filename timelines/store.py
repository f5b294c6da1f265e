"""Readers' timelines in Redis. `lua/layout.lua` describes the value."""

import os
import struct
from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass
from datetime import timedelta

from django.conf import settings

from feedsite.keys import KeyFamily
from feedsite.packing import ID_BYTES, pack_ids, unpack_ids
from feedsite.redis import RedisFull, Script, jittered, link
from timelines.runs import Run

TIMELINES = KeyFamily("t")
# Nothing extends a timeline's life: a reader who stays gets a new one, and a leaver's goes.
MAX_AGE = timedelta(days=3)
REBUILD_MILLISECONDS = 10_000
# Redis does nothing else while a script runs; this many keys take a few milliseconds.
KEYS_PER_CALL = 1000

_IDENTITY = struct.Struct("<8sq8s")
_FLOOR_AND_SPARE = struct.Struct("<qB")
_FINISHED = bytes(8)

_PUSH = Script("timelines", "layout", "push")
_REMOVE = Script("timelines", "layout", "remove")
_BEGIN_REBUILD = Script("timelines", "layout", "begin_rebuild")
_FINISH_REBUILD = Script("timelines", "layout", "finish_rebuild")


@dataclass
class Pushed:
    inserted: int = 0
    duplicates: int = 0
    dropped: int = 0


def open_timeline(value: bytes | None, stamp: bytes, version: int | None) -> Run | None:
    """A key that merely exists proves nothing: it must be finished, and of this history."""
    if value and version is None:
        version = _IDENTITY.unpack_from(value)[1]
    if value is None or not value.startswith(_IDENTITY.pack(stamp, version, _FINISHED)):
        return None
    floor, spare = _FLOOR_AND_SPARE.unpack_from(value, _IDENTITY.size)
    start = _IDENTITY.size + _FLOOR_AND_SPARE.size + spare * ID_BYTES
    return Run(unpack_ids(value, start)[::-1], floor)


def rebuild(reader_id: int, version: int, newest: Callable[[int], list[int]]) -> Run | None:
    """Stores the ids that `newest(count)` finds. None if another request is already at it."""
    keys, size = [TIMELINES.of(reader_id)], settings.FEED_TIMELINE_SIZE
    identity = _IDENTITY.pack(link.stamp, version, os.urandom(8))
    if not _BEGIN_REBUILD(keys, identity, size, REBUILD_MILLISECONDS):
        return None
    ids = newest(size)
    run = Run.of_newest(ids, size)
    lifetime = jittered(int(MAX_AGE.total_seconds()))
    _FINISH_REBUILD(keys, identity, pack_ids([run.floor]), pack_ids(ids), size, lifetime)
    return run


def push(post_id: int, reader_ids: Sequence[int]) -> Pushed:
    pushed = Pushed()
    for keys in _key_groups(reader_ids):
        try:
            inserted, duplicates = _PUSH(keys, pack_ids([post_id]), settings.FEED_TIMELINE_SIZE)
        except RedisFull:
            # Waiting for room would keep these stale. Dropping them makes room, and loses nothing.
            pushed.dropped += link.call("DEL", *keys)
        else:
            pushed.inserted += inserted
            pushed.duplicates += duplicates
    return pushed


def remove(post_id: int, reader_ids: Sequence[int]) -> int:
    with suppress(RedisFull):  # An id in excess does no harm.
        return sum(_REMOVE(keys, pack_ids([post_id])) for keys in _key_groups(reader_ids))
    return 0


def count_timelines(reader_ids: Sequence[int]) -> int:
    return sum(link.call("EXISTS", *keys) for keys in _key_groups(reader_ids))


def _key_groups(reader_ids: Sequence[int]) -> Iterator[list[bytes]]:
    for start in range(0, len(reader_ids), KEYS_PER_CALL):
        yield TIMELINES.of_each(reader_ids[start : start + KEYS_PER_CALL])
