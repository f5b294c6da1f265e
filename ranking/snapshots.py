"""The order that a first ranked page fixed. A reader keeps a few, however often they refresh."""

import secrets

import msgspec

from feedsite.keys import KeyFamily
from feedsite.packing import pack_ids
from feedsite.redis import Command, Script
from ranking.pipeline import Ranked

SNAPSHOTS = KeyFamily("o")
MAX_KEPT = 4
TTL_SECONDS = 30 * 60
TOKEN_BYTES = 8

_SAVE = Script("ranking", "save_snapshot")


class Snapshot(msgspec.Struct, array_like=True, frozen=True, gc=False):
    packed_ids: bytes
    weights_version: int
    parts: dict[str, list[float]] | None

    @classmethod
    def of(cls, ranked: Ranked) -> "Snapshot":
        return cls(pack_ids(ranked.ids), ranked.weights_version, ranked.parts)


def save_snapshot(reader_id: int, snapshot: Snapshot) -> bytes:
    """Returns its token. It never changes, so it needs no stamp."""
    key, token = SNAPSHOTS.of(reader_id), secrets.token_bytes(TOKEN_BYTES)
    _SAVE([key], token + msgspec.msgpack.encode(snapshot), MAX_KEPT, TTL_SECONDS)
    return token


def fetch_command(reader_id: int) -> Command:
    return "LRANGE", SNAPSHOTS.of(reader_id), 0, -1


def open_snapshot(token: bytes, stored: list[bytes]) -> Snapshot | None:
    for value in stored:
        if value.startswith(token):
            return msgspec.msgpack.decode(value[TOKEN_BYTES:], type=Snapshot)
    return None
