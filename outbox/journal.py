"""The steps that followed from one watched request, for a person to look at. It is best effort."""

import secrets
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress

import msgspec

from feedsite.correlation import Correlated, correlation_id
from feedsite.keys import key_prefix
from feedsite.redis import RedisUnavailable, link

TTL_SECONDS = 15 * 60
MAX_STEPS = 200
# The mark travels in the correlation id, so requests that no one watches pay nothing.
_WATCHED = "watched-"


class Step(msgspec.Struct, array_like=True, frozen=True, order=True):
    unix_time: float
    text: str


@contextmanager
def watching() -> Iterator[str]:
    """Yields the id to give to `steps_of`."""
    with Correlated(_WATCHED + secrets.token_hex(12)):
        yield correlation_id()


def note(text: str, unix_time: float | None = None) -> None:
    if (correlation := correlation_id()).startswith(_WATCHED):
        key, step = _key(correlation), Step(unix_time or time.time(), text)
        with suppress(RedisUnavailable):
            link.call_many(
                ("RPUSH", key, msgspec.msgpack.encode(step)),
                ("LTRIM", key, 0, MAX_STEPS - 1),
                ("EXPIRE", key, TTL_SECONDS),
            )


def steps_of(correlation: str) -> list[Step]:
    with suppress(RedisUnavailable):
        stored = link.call("LRANGE", _key(correlation), 0, -1)
        return sorted(msgspec.msgpack.decode(step, type=Step) for step in stored)
    return []


def _key(correlation: str) -> bytes:
    return f"{key_prefix()}journal:{correlation}".encode()
