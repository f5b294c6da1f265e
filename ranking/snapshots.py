"""The order that a first ranked page fixed. A reader keeps a few, however often they refresh."""

import secrets

import msgspec

from feedsite.keys import KeyFamily
from feedsite.redis import Command, Script
from ranking.pipeline import Ranked

SNAPSHOTS = KeyFamily("o")
MAX_KEPT = 4
TTL_SECONDS = 30 * 60
TOKEN_BYTES = 8

_SAVE = Script("ranking", "save_snapshot")


def save_snapshot(reader_id: int, snapshot: Ranked) -> bytes:
    """Returns its token. It never changes, so it needs no stamp."""
    key, token = SNAPSHOTS.of(reader_id), secrets.token_bytes(TOKEN_BYTES)
    _SAVE(key, token + msgspec.msgpack.encode(snapshot), MAX_KEPT, TTL_SECONDS)
    return token


def fetch_command(reader_id: int) -> Command:
    return "LRANGE", SNAPSHOTS.of(reader_id), 0, -1


def open_snapshot(token: bytes, stored: list[bytes]) -> Ranked | None:
    for value in stored:
        if value.startswith(token):
            return msgspec.msgpack.decode(value[TOKEN_BYTES:], type=Ranked)
    return None
