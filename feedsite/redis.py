"""Each thread's connection to Redis, and the stamp of the history it is talking to.

A Redis that restarted, failed over or was restored may have gone back in time. Values that are
changed in place therefore carry the stamp they were made under, and any other stamp is a miss.
"""

import hashlib
import os
import random
import threading
import time
from collections.abc import Iterator, Sequence
from functools import partial
from importlib.resources import files
from typing import Any

import hiredis
from django_redis import get_redis_connection
from redis import Redis, exceptions
from redis.connection import AbstractConnection

from feedsite.breaker import Breaker
from feedsite.tracing import inner_span, is_in_span

STAMP_BYTES = 8
# A replication id can change under a live connection, and stamps that differ evict each other.
STAMP_REFRESH_SECONDS = 60
# Enough for the 500 posts of a ranked page in one read.
READ_BYTES = 2**18

Argument = bytes | str | int | float
Command = tuple[Argument, ...]

BREAKER = Breaker("Redis")

_REFUSAL_CODES = ("READONLY", "BUSY", "MISCONF", "MASTERDOWN", "NOREPLICAS")


class RedisUnavailable(Exception):
    """Redis is down, hung or refusing writes. A command that raised this may still have run."""


class RedisFull(RedisUnavailable):
    """It has reached `maxmemory` and can evict nothing. Reading and deleting still work."""


class Link(threading.local):
    """Speaks to the connection directly: redis-py's client costs more than a round trip does."""

    def __init__(self) -> None:
        self.reset()

    def reset(self) -> None:
        self._connection: AbstractConnection | None = None
        self._stamp = b""
        self._stamped_at = 0.0

    @property
    def stamp(self) -> bytes:
        """The stamp that vouches for the last reply."""
        if self._connection is None:
            self.call("PING")
        return self._stamp

    def call(self, *command: Argument) -> Any:
        return self.call_many(command)[0]

    def call_many(self, *commands: Command) -> list[Any]:
        """One round trip."""
        if BREAKER.is_open:
            raise RedisUnavailable("Redis has not come back yet.")
        if is_in_span():
            with inner_span(f"redis {commands[-1][0]!s}"):
                return self._call_many(commands)
        return self._call_many(commands)

    def _call_many(self, commands: Sequence[Command]) -> list[Any]:
        now = time.monotonic()
        try:
            if self._connection is not None:
                try:
                    return self._ask(self._connection, commands, now)
                except exceptions.ConnectionError:
                    self.reset()  # Dropped while idle, as after a restart: try a new one.
            pool = get_redis_connection().connection_pool
            self._connection = connection = pool.connection_class(
                **pool.connection_kwargs, socket_read_size=READ_BYTES
            )
            return self._ask(connection, commands, now)
        except (exceptions.ConnectionError, exceptions.TimeoutError) as error:
            self.reset()
            BREAKER.trip(error, partial(_answers, get_redis_connection()))
            raise RedisUnavailable(str(error)) from error
        except exceptions.ResponseError as error:
            if isinstance(error, exceptions.OutOfMemoryError) or str(error).startswith("OOM"):
                raise RedisFull(str(error)) from error
            if isinstance(error, exceptions.ReadOnlyError) or str(error).startswith(_REFUSAL_CODES):
                raise RedisUnavailable(str(error)) from error
            raise
        except BaseException:
            self.reset()  # redis-py would reconnect by itself, under the old stamp.
            raise

    def scan(self, pattern: str) -> Iterator[bytes]:
        cursor = b""
        while cursor != b"0":
            cursor, keys = self.call("SCAN", cursor or 0, "MATCH", pattern, "COUNT", 1000)
            yield from keys

    def info(self, section: str) -> dict[str, str]:
        return _parse_info(self.call("INFO", section))

    def _ask(
        self, connection: AbstractConnection, commands: Sequence[Command], now: float
    ) -> list[Any]:
        if not self._stamp or now - self._stamped_at > STAMP_REFRESH_SECONDS:
            info = _parse_info(_exchange(connection, [("INFO", "server", "replication")])[0])
            history = f"{info['run_id']}{info['master_replid']}".encode()
            self._stamp = hashlib.blake2b(history, digest_size=STAMP_BYTES).digest()
            self._stamped_at = now
        return _exchange(connection, commands)


def _answers(client: Redis) -> bool:
    try:
        return bool(client.ping())
    except exceptions.RedisError:
        return False


def _exchange(connection: Any, commands: Sequence[Command]) -> list[Any]:
    packed = b"".join(map(hiredis.pack_command, commands))  # type: ignore[arg-type]
    connection.send_packed_command([packed], check_health=False)
    replies, failure = [], None
    for _ in commands:  # Every reply is read, or the next caller would get this one's.
        try:
            replies.append(connection.read_response())
        except exceptions.ResponseError as error:
            failure = failure or error
    if failure:
        raise failure
    return replies


def _parse_info(reply: bytes) -> dict[str, str]:
    return dict(line.split(":", 1) for line in reply.decode().splitlines() if ":" in line)


link = Link()
os.register_at_fork(after_in_child=link.reset)


class Script:
    """A Lua script made of files in a package's `lua` folder."""

    def __init__(self, package: str, *names: str) -> None:
        folder = files(package).joinpath("lua")
        self._source = b"\n".join(folder.joinpath(f"{name}.lua").read_bytes() for name in names)
        self._digest = hashlib.sha1(self._source, usedforsecurity=False).hexdigest()

    def __call__(self, keys: Sequence[bytes], *arguments: Argument) -> Any:
        try:
            return link.call("EVALSHA", self._digest, len(keys), *keys, *arguments)
        except exceptions.NoScriptError:
            return link.call("EVAL", self._source, len(keys), *keys, *arguments)


def jittered(seconds: int) -> int:
    """Up to a fifth less, so that keys written together do not expire together."""
    return random.randint(seconds * 4 // 5, seconds)


def read_values(keys: Sequence[bytes]) -> Sequence[bytes | None]:
    """Without Redis, every key is a miss."""
    try:
        values: list[bytes | None] = link.call("MGET", *keys) if keys else []
    except RedisUnavailable:
        return [None] * len(keys)
    return values
