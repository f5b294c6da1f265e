"""Records cached by id, which are never served after an acknowledged change.

A miss takes a lease on the key before it queries, and fills only if the lease still stands. An
invalidation deletes the lease with the key, so a slow reader cannot write back an old value, and
other readers wait for the lease's holder instead of all querying.
"""

import os
import time
from collections.abc import Callable, Collection, Iterable, Sequence
from contextlib import suppress
from types import GenericAlias
from typing import Generic, TypeVar

import msgspec

from feedsite.keys import KeyFamily
from feedsite.redis import STAMP_BYTES, RedisUnavailable, Script, jittered, link, read_values
from outbox.invalidation import StaleKeys, invalidate

TTL_SECONDS = 24 * 3600
LEASE_MILLISECONDS = 3000
WAITS_FOR_HOLDER = (0.002, 0.004, 0.008, 0.016, 0.032)

# A value is its stamp, one of these, then a record or a lease's random token.
_RECORD, _LEASE = b"R", b"L"
_HEADER_BYTES = STAMP_BYTES + 1

_TAKE_LEASES = Script("outbox", "take_leases")
_FILL = Script("outbox", "fill")

Record = TypeVar("Record")
Other = TypeVar("Other")


class RecordCache(Generic[Record]):
    def __init__(
        self,
        keys: KeyFamily,
        shape: type[Record],
        load: Callable[[Sequence[int]], dict[int, Record]],
    ) -> None:
        self.keys = keys
        self._decode = msgspec.msgpack.Decoder(GenericAlias(list, shape)).decode
        self._load = load

    def get_many(self, ids: Collection[int], stale: StaleKeys) -> dict[int, Record]:
        """The records that exist. An id with no row is not cached: it may yet be created."""
        trusted = self._trusted(ids, stale)
        return self._complete(ids, trusted, read_values(self.keys.of_each(trusted)))

    def get_along(
        self,
        ids: Collection[int],
        other: "RecordCache[Other]",
        other_ids: Collection[int],
        stale: StaleKeys,
    ) -> tuple[dict[int, Record], dict[int, Other]]:
        """`get_many` from two caches, in one round trip."""
        mine, theirs = self._trusted(ids, stale), other._trusted(other_ids, stale)
        values = read_values(self.keys.of_each(mine) + other.keys.of_each(theirs))
        return (
            self._complete(ids, mine, values[: len(mine)]),
            other._complete(other_ids, theirs, values[len(mine) :]),
        )

    def refresh_unless(self, id_: int, is_current: Callable[[Record], bool]) -> None:
        """For what may lag. Unlike an invalidation, it never makes readers go around the key."""
        found: dict[int, Record] = {}
        if self._read([id_], found) or not is_current(found[id_]):
            link.call("DEL", self.keys.of(id_))
            self.warm([id_])

    def warm(self, ids: Sequence[int]) -> None:
        self._fill_leased(ids, {})

    def invalidate(self, ids: Iterable[int]) -> None:
        invalidate(self.keys.of_each(ids))

    def _trusted(self, ids: Collection[int], stale: StaleKeys) -> list[int]:
        return [id_ for id_ in ids if self.keys.of(id_) not in stale] if stale else list(ids)

    def _complete(
        self, ids: Collection[int], asked: Sequence[int], values: Sequence[bytes | None]
    ) -> dict[int, Record]:
        found: dict[int, Record] = {}
        with suppress(RedisUnavailable):
            if asked and (missing := self._open(asked, values, found)):
                self._fetch(missing, found)
        if len(found) < len(ids):
            found |= self._load([id_ for id_ in ids if id_ not in found])
        return found

    def _read(self, ids: Sequence[int], found: dict[int, Record]) -> list[int]:
        return self._open(ids, link.call("MGET", *self.keys.of_each(ids)), found) if ids else []

    def _open(
        self, ids: Sequence[int], values: Sequence[bytes | None], found: dict[int, Record]
    ) -> list[int]:
        """Adds the hits to `found`, and returns the misses."""
        header = link.stamp + _RECORD
        hits = {
            id_: value[_HEADER_BYTES:]
            for id_, value in zip(ids, values, strict=True)
            if value and value[:_HEADER_BYTES] == header
        }
        # As one MessagePack array, because a call costs as much as a record does.
        records = self._decode(b"".join([b"\xdd", len(hits).to_bytes(4), *hits.values()]))
        found.update(zip(hits, records, strict=True))
        return [] if len(hits) == len(ids) else [id_ for id_ in ids if id_ not in hits]

    def _fetch(self, ids: Sequence[int], found: dict[int, Record]) -> None:
        held_by_others = self._read(self._fill_leased(ids, found), found)
        for pause in WAITS_FOR_HOLDER:
            if not held_by_others:
                return
            time.sleep(pause)
            held_by_others = self._read(held_by_others, found)

    def _fill_leased(self, ids: Sequence[int], found: dict[int, Record]) -> list[int]:
        """Loads and caches the ids whose lease it gets, and returns the others."""
        stamp = link.stamp
        lease = stamp + _LEASE + os.urandom(8)
        granted = _TAKE_LEASES(self.keys.of_each(ids), stamp, lease, LEASE_MILLISECONDS)
        mine = [id_ for id_, is_mine in zip(ids, granted, strict=True) if is_mine]
        if mine:
            found |= self._load(mine)
            values = [
                stamp + _RECORD + msgspec.msgpack.encode(found[id_]) if id_ in found else b""
                for id_ in mine
            ]
            _FILL(self.keys.of_each(mine), lease, jittered(TTL_SECONDS), *values)
        return [id_ for id_, is_mine in zip(ids, granted, strict=True) if not is_mine]
