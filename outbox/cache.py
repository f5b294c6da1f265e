"""Records cached by id, which are never served after an acknowledged change.

A miss takes a lease on the key before it queries, and fills only if the lease still stands. An
invalidation deletes the lease with the key, so a slow reader cannot write back an old value, and
other readers wait for the lease's holder instead of all querying.
"""

import os
import time
from collections.abc import Callable, Collection, Iterable, Mapping, Sequence
from contextlib import suppress
from types import GenericAlias
from typing import Any, Generic, TypeVar

import msgspec

from feedsite.keys import KeyFamily
from feedsite.redis import (
    STAMP_BYTES,
    RedisFull,
    RedisUnavailable,
    Script,
    jittered,
    link,
    read_values,
)
from outbox.invalidation import StaleKeys, invalidate
from outbox.tallies import Tally

TTL_SECONDS = 24 * 3600
LEASE_MILLISECONDS = 3000
WAITS_FOR_HOLDER = (0.002, 0.004, 0.008, 0.016, 0.032)

# A value is its stamp, one of these, then a lease's random token or an outline and a record.
_RECORD, _LEASE = b"R", b"L"
HEADER_BYTES = STAMP_BYTES + 1

LOOKUPS = Tally(
    "feed_cache_lookups",
    "Records asked for: hit, loaded, coalesced with another reader's load, or bypassed.",
    ["cache", "outcome"],
)

_TAKE_LEASES = Script("outbox", "take_leases")
_FILL = Script("outbox", "fill")

Record = TypeVar("Record")
Values = dict[int, bytes]


class RecordCache(Generic[Record]):
    def __init__(
        self,
        name: str,
        keys: KeyFamily,
        shape: type[Record],
        load: Callable[[Sequence[int]], dict[int, Record]],
        outline: Callable[[Record], bytes] = lambda record: b"",
        outline_bytes: int = 0,
    ) -> None:
        """An outline is a fixed-width summary, for those who look at many values undecoded."""
        self._name = name
        self.keys = keys
        self._decode = msgspec.msgpack.Decoder(GenericAlias(list, shape)).decode
        self._load = load
        self._outline = outline
        self._record_at = HEADER_BYTES + outline_bytes

    def get_many(self, ids: Collection[int], stale: StaleKeys) -> dict[int, Record]:
        return self.decode(self.get_values(ids, stale))

    def get_values(self, ids: Collection[int], stale: StaleKeys) -> Values:
        """Those that exist. An id with no row is not cached: it may yet be created."""
        return get_together(stale, (self, ids))[0]

    def decode(self, values: Mapping[int, bytes]) -> dict[int, Record]:
        if not values:
            return {}
        # As one MessagePack array, because a call costs as much as a record does.
        start = self._record_at
        packed = [b"\xdd", len(values).to_bytes(4), *[value[start:] for value in values.values()]]
        return dict(zip(values, self._decode(b"".join(packed)), strict=True))

    def refresh_unless(self, id_: int, is_current: Callable[[Record], bool]) -> None:
        """For what may lag. Unlike an invalidation, it never makes readers go around the key."""
        if not any(map(is_current, self.decode(self._read([id_])).values())):
            link.call("DEL", self.keys.of(id_))
            self.warm([id_])

    def warm(self, ids: Sequence[int]) -> None:
        with suppress(RedisFull):
            self._fill_leased(ids, {})

    def peek(self, ids: Collection[int]) -> dict[int, Record]:
        """Only what Redis has, for when PostgreSQL is down."""
        return self.decode(self._read(list(ids))) if ids else {}

    def invalidate(self, ids: Iterable[int]) -> None:
        invalidate(self.keys.of_each(ids))

    def _trusted(self, ids: Collection[int], stale: StaleKeys) -> list[int]:
        return [id_ for id_ in ids if self.keys.of(id_) not in stale] if stale else list(ids)

    def _complete(
        self, ids: Collection[int], asked: Sequence[int], values: Sequence[bytes | None]
    ) -> Values:
        found: Values = {}
        with suppress(RedisUnavailable):
            found = _hits(asked, values) if asked else {}
            LOOKUPS.add(len(found), self._name, "hit")
            if len(found) < len(asked):
                self._fetch([id_ for id_ in asked if id_ not in found], found)
        if len(found) < len(ids):
            LOOKUPS.add(len(ids) - len(found), self._name, "bypassed")
            found |= self._query([id_ for id_ in ids if id_ not in found], bytes(STAMP_BYTES))
        return found

    def _query(self, ids: Sequence[int], stamp: bytes) -> Values:
        return {
            id_: stamp + _RECORD + self._outline(record) + msgspec.msgpack.encode(record)
            for id_, record in self._load(ids).items()
        }

    def _read(self, ids: Sequence[int]) -> Values:
        return _hits(ids, link.call("MGET", *self.keys.of_each(ids)))

    def _fetch(self, ids: Sequence[int], found: Values) -> None:
        held_by_others = self._fill_leased(ids, found)
        LOOKUPS.add(len(ids) - len(held_by_others), self._name, "loaded")
        for pause in (0, *WAITS_FOR_HOLDER):
            if not held_by_others:
                return
            time.sleep(pause)
            found |= (arrived := self._read(held_by_others))
            LOOKUPS.add(len(arrived), self._name, "coalesced")
            held_by_others = [id_ for id_ in held_by_others if id_ not in found]

    def _fill_leased(self, ids: Sequence[int], found: Values) -> list[int]:
        """Loads and caches the ids whose lease it gets, and returns the others."""
        stamp = link.stamp
        lease = stamp + _LEASE + os.urandom(8)
        granted = _TAKE_LEASES(self.keys.of_each(ids), stamp, lease, LEASE_MILLISECONDS)
        mine = [id_ for id_, is_mine in zip(ids, granted, strict=True) if is_mine]
        if mine:
            found |= self._query(mine, stamp)
            values = [found.get(id_, b"") for id_ in mine]
            _FILL(self.keys.of_each(mine), lease, jittered(TTL_SECONDS), *values)
        return [id_ for id_, is_mine in zip(ids, granted, strict=True) if not is_mine]


def get_together(
    stale: StaleKeys, *wanted: tuple[RecordCache[Any], Collection[int]]
) -> list[Values]:
    """`get_values` from several caches, in one round trip."""
    trusted = [cache._trusted(ids, stale) for cache, ids in wanted]
    keys: list[bytes] = []
    for (cache, _), asked in zip(wanted, trusted, strict=True):
        keys += cache.keys.of_each(asked)
    values, end, found = read_values(keys), 0, []
    for (cache, ids), asked in zip(wanted, trusted, strict=True):
        start, end = end, end + len(asked)
        found.append(cache._complete(ids, asked, values[start:end]) if ids else {})
    return found


def _hits(ids: Sequence[int], values: Sequence[bytes | None]) -> Values:
    header = link.stamp + _RECORD
    return {
        id_: value
        for id_, value in zip(ids, values, strict=True)
        if value and value[:HEADER_BYTES] == header
    }
