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
    UNREACHABLE,
    Keys,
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
        """As far as Redis can take them."""
        self._fill_leased(ids, {})

    def peek(self, ids: Collection[int]) -> dict[int, Record]:
        """Only what Redis has, for when PostgreSQL is down."""
        return self.decode(self._read(list(ids))) if ids else {}

    def invalidate(self, ids: Iterable[int]) -> None:
        invalidate(self.keys.of_each(ids))

    def _trusted(self, ids: Collection[int], stale: StaleKeys) -> list[int]:
        return [id_ for id_ in ids if self.keys.of(id_) not in stale] if stale else list(ids)

    def _complete(
        self,
        ids: Collection[int],
        asked: Sequence[int],
        values: Sequence[bytes | None],
        found: Values,
    ) -> Values:
        LOOKUPS.add(len(found), self._name, "hit")
        if len(found) < len(asked):
            reachable = (
                id_ for id_, value in zip(asked, values, strict=True) if value != UNREACHABLE
            )
            self._fetch([id_ for id_ in reachable if id_ not in found], found)
        if len(found) < len(ids):
            LOOKUPS.add(len(ids) - len(found), self._name, "bypassed")
            found |= self._query({id_: bytes(STAMP_BYTES) for id_ in ids if id_ not in found})
        return found

    def _query(self, stamps: Mapping[int, bytes]) -> Values:
        return {
            id_: stamps[id_] + _RECORD + self._outline(record) + msgspec.msgpack.encode(record)
            for id_, record in self._load(list(stamps)).items()
        }

    def _read(self, ids: Sequence[int]) -> Values:
        keys = self.keys.of_each(ids)
        return _hits(ids, keys, link.call("MGET", *keys))

    def _fetch(self, ids: Sequence[int], found: Values) -> None:
        mine, held_by_others = self._fill_leased(ids, found)
        LOOKUPS.add(len(mine), self._name, "loaded")
        with suppress(RedisUnavailable):
            for pause in (0, *WAITS_FOR_HOLDER):
                if not held_by_others:
                    return
                time.sleep(pause)
                found |= (arrived := self._read(held_by_others))
                LOOKUPS.add(len(arrived), self._name, "coalesced")
                held_by_others = [id_ for id_ in held_by_others if id_ not in found]

    def _fill_leased(self, ids: Sequence[int], found: Values) -> tuple[Keys, list[int]]:
        """Loads and caches those whose lease it gets. Returns their keys, and the ids held."""
        if not ids:
            return [], []
        id_of = dict(zip(keys := self.keys.of_each(ids), ids, strict=True))
        stamps, token = dict(zip(keys, link.stamps(keys), strict=True)), _LEASE + os.urandom(8)

        def to_lease(some: Keys) -> tuple[bytes, bytes, int]:
            return stamps[some[0]], stamps[some[0]] + token, LEASE_MILLISECONDS

        def to_fill(some: Keys) -> list[bytes | int]:
            values = (found.get(id_of[key], b"") for key in some)
            return [stamps[some[0]] + token, jittered(TTL_SECONDS), *values]

        is_mine: dict[bytes, int] = {}
        for some, granted in _TAKE_LEASES.over(keys, to_lease):
            if not isinstance(granted, RedisUnavailable):
                is_mine.update(zip(some, granted, strict=True))
        if mine := [key for key in is_mine if is_mine[key]]:
            found |= self._query({id_of[key]: stamps[key] for key in mine})
            _FILL.over(mine, to_fill)  # A lease that is left unfilled runs out.
        return mine, [id_of[key] for key in is_mine if not is_mine[key]]


def get_together(
    stale: StaleKeys, *wanted: tuple[RecordCache[Any], Collection[int]]
) -> list[Values]:
    """`get_values` from several caches, in one round trip."""
    trusted = [cache._trusted(ids, stale) for cache, ids in wanted]
    keys: list[bytes] = []
    for (cache, _), asked in zip(wanted, trusted, strict=True):
        keys += cache.keys.of_each(asked)
    values, end, answers = read_values(keys), 0, []
    for asked in trusted:
        start, end = end, end + len(asked)
        its = values[start:end]
        answers.append((asked, its, _hits(asked, keys[start:end], its) if asked else {}))
    return [
        cache._complete(ids, *answer) if ids else {}
        for (cache, ids), answer in zip(wanted, answers, strict=True)
    ]


def _hits(ids: Sequence[int], keys: Keys, values: Sequence[bytes | None]) -> Values:
    return {
        id_: value
        for id_, value, stamp in zip(ids, values, link.stamps(keys), strict=True)
        if value and value.startswith(stamp + _RECORD)
    }
