"""Readers' timelines in Redis. `lua/layout.lua` describes the value."""

import os
import struct
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from datetime import timedelta
from typing import Any

from django.conf import settings

from feedsite.keys import KeyFamily
from feedsite.packing import ID_BYTES, pack_ids, unpack_ids
from feedsite.redis import RedisFull, Script, Spread, delete, jittered, link, replies_of
from timelines.runs import Run

TIMELINES = KeyFamily("t")
# Nothing extends a timeline's life: a reader who stays gets a new one, and a leaver's goes.
MAX_AGE = timedelta(days=3)
REBUILD_MILLISECONDS = 10_000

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
    if not value or not value.startswith(_IDENTITY.pack(stamp, version, _FINISHED)):
        return None
    floor, spare = _FLOOR_AND_SPARE.unpack_from(value, _IDENTITY.size)
    start = _IDENTITY.size + _FLOOR_AND_SPARE.size + spare * ID_BYTES
    return Run(unpack_ids(value, start)[::-1], floor)


def rebuild(reader_id: int, version: int, newest: Callable[[int], list[int]]) -> Run | None:
    """Stores the ids that `newest(count)` finds. None if another request is already at it."""
    key, size = TIMELINES.of(reader_id), settings.FEED_TIMELINE_SIZE
    identity = _IDENTITY.pack(link.stamp_of(key), version, os.urandom(8))
    if not _BEGIN_REBUILD(key, identity, size, REBUILD_MILLISECONDS):
        return None
    ids = newest(size)
    run = Run.of_newest(ids, size)
    lifetime = jittered(int(MAX_AGE.total_seconds()))
    _FINISH_REBUILD(key, identity, pack_ids([run.floor]), pack_ids(ids), size, lifetime)
    return run


def push(post_id: int, reader_ids: Sequence[int]) -> Pushed:
    """If a server is away this raises, but only after writing to all the others."""
    arguments = pack_ids([post_id]), settings.FEED_TIMELINE_SIZE
    spread = _PUSH.over(TIMELINES.of_each(reader_ids), lambda _: arguments)
    # Waiting for room would keep these stale. Dropping them makes room, and loses nothing.
    dropped = delete(
        [key for keys, reply in spread if isinstance(reply, RedisFull) for key in keys]
    )
    counts = _replies_unless_full(spread)
    return Pushed(sum(count[0] for count in counts), sum(count[1] for count in counts), dropped)


def remove(post_id: int, reader_ids: Sequence[int]) -> int:
    """A full Redis keeps the id, which does no harm."""
    arguments = [pack_ids([post_id])]
    return sum(
        _replies_unless_full(_REMOVE.over(TIMELINES.of_each(reader_ids), lambda _: arguments))
    )


def count_timelines(reader_ids: Sequence[int]) -> int:
    """While some nodes are away, it is estimated from the others."""
    spread = link.spread(TIMELINES.of_each(reader_ids), lambda keys: ("EXISTS", *keys))
    answered = [part for part in spread if isinstance(part[1], int)] or spread
    asked = sum(len(keys) for keys, _ in answered)
    return int(sum(replies_of(answered)) * len(reader_ids) // max(asked, 1))


def _replies_unless_full(spread: Spread) -> list[Any]:
    return replies_of([part for part in spread if not isinstance(part[1], RedisFull)])
