"""Values cached whole under a version that PostgreSQL raises with every change to them.

Such a value needs no invalidation and no stamp: whenever it was written, it is right for its
version.
"""

from collections.abc import Callable
from contextlib import suppress
from typing import Generic, TypeVar

import msgspec

from feedsite.keys import KeyFamily
from feedsite.packing import ID_BYTES, pack_ids, unpack_ids
from feedsite.redis import RedisUnavailable, jittered, link

TTL_SECONDS = 24 * 3600

Value = TypeVar("Value")


class VersionedCache(Generic[Value]):
    def __init__(self, keys: KeyFamily, shape: type[Value], load: Callable[[int], Value]) -> None:
        self.keys = keys
        self._decode = msgspec.msgpack.Decoder(shape).decode
        self._load = load

    def peek(self, cached: bytes | None) -> tuple[int, Value] | None:
        """Whichever version Redis held, and its value."""
        return (
            (unpack_ids(cached[:ID_BYTES])[0], self._decode(cached[ID_BYTES:])) if cached else None
        )

    def open(self, owner_id: int, version: int, cached: bytes | None) -> Value:
        """Takes what Redis held under the owner's key, which callers fetch along with others."""
        label = pack_ids([version])
        if cached and cached.startswith(label):
            return self._decode(cached[ID_BYTES:])
        value = self._load(owner_id)
        with suppress(RedisUnavailable):
            stored = label + msgspec.msgpack.encode(value)
            link.call("SET", self.keys.of(owner_id), stored, "EX", jittered(TTL_SECONDS))
        return value
