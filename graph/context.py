"""A viewer's relationships, cached whole under the version that the gate reports."""

from collections.abc import Sequence
from contextlib import suppress

import msgspec

from feedsite.database import query, read_sql
from feedsite.keys import KeyFamily
from feedsite.packing import holds, pack_ids, unpack_ids
from feedsite.redis import RedisUnavailable, jittered, link
from graph.gate import Viewer

CONTEXTS = KeyFamily("c")
TTL_SECONDS = 24 * 3600

_LOAD = read_sql("graph", "context")


class _Stored(msgspec.Struct, array_like=True):
    version: int
    following: bytes


_decode = msgspec.msgpack.Decoder(_Stored).decode


class Context:
    __slots__ = ("account_id", "following")

    def __init__(self, account_id: int, stored: _Stored) -> None:
        self.account_id = account_id
        self.following: Sequence[int] = unpack_ids(stored.following)

    def is_or_follows(self, account_id: int) -> bool:
        return holds(self.following, account_id) or account_id == self.account_id


def open_context(viewer: Viewer, cached: bytes | None) -> Context:
    """Takes what Redis held under the viewer's key, which callers fetch along with other keys."""
    stored = None if cached is None else _decode(cached)
    if stored is None or stored.version != viewer.context_version:
        ((following,),) = query(_LOAD, {"account": viewer.account_id})
        stored = _Stored(viewer.context_version, pack_ids(following))
        with suppress(RedisUnavailable):
            value = msgspec.msgpack.encode(stored)
            link.call("SET", CONTEXTS.of(viewer.account_id), value, "EX", jittered(TTL_SECONDS))
    return Context(viewer.account_id, stored)
