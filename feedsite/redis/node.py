"""One thread's connection to one server, and the stamp of the history it is talking to.

A Redis that restarted, failed over or was restored may have gone back in time. Values that are
changed in place therefore carry the stamp they were made under, and any other stamp is a miss.
"""

import hashlib
import os
import time
from abc import ABC, abstractmethod
from collections.abc import Sequence
from contextlib import suppress
from typing import Any

import hiredis
from django_redis import get_redis_connection
from redis import exceptions

from feedsite.breaker import Breaker

STAMP_BYTES = 8
# A replication id can change under a live connection, and stamps that differ evict each other.
STAMP_REFRESH_SECONDS = 60
# Enough for the 500 posts of a ranked page in one read.
READ_BYTES = 2**18

Argument = bytes | str | int | float
Command = tuple[Argument, ...]
Address = tuple[str, int]

_LOST = (exceptions.ConnectionError, exceptions.TimeoutError)
_REFUSALS = (exceptions.ReadOnlyError, exceptions.ClusterDownError)
_REFUSAL_CODES = ("READONLY", "BUSY", "MISCONF", "MASTERDOWN", "NOREPLICAS", "UNBLOCKED")


class RedisUnavailable(Exception):
    """Redis is down, hung or refusing writes. A command that met this may still have run."""


class RedisFull(RedisUnavailable):
    """It has reached `maxmemory` and can evict nothing. Reading and deleting still work."""


class Caller(ABC):
    @abstractmethod
    def attempt(self, commands: Sequence[Command]) -> list[Any]:
        """One round trip. A command that failed has its exception for a reply."""

    def call(self, *command: Argument) -> Any:
        return self.call_many(command)[0]

    def call_many(self, *commands: Command) -> list[Any]:
        replies = self.attempt(commands)
        for reply in replies:
            if isinstance(reply, Exception):
                raise reply
        return replies


class Node(Caller):
    """Speaks to the connection directly: redis-py's client costs more than a round trip does."""

    def __init__(self, breaker: Breaker, address: Address | None = None) -> None:
        """Only a cluster's nodes have an address. The sole server's is in the settings."""
        self._breaker, self._address = breaker, address
        self.reset()

    def reset(self) -> None:
        self._connection: Any = None
        self._stamp, self._stamp_lasts_until = b"", 0.0
        self._has_sent_ahead = False

    @property
    def stamp(self) -> bytes:
        """It vouches for the last reply. Without the server it is one that nothing carries."""
        if self._connection is None:
            self.attempt([("PING",)])
        return self._stamp or os.urandom(STAMP_BYTES)

    def info(self, section: str) -> dict[str, str]:
        return _parse_info(self.call("INFO", section))

    def send_ahead(self, commands: Sequence[Command]) -> None:
        """Lets the server work while others are spoken to. `attempt` must follow, with the same."""
        if time.monotonic() < self._stamp_lasts_until and not self._breaker.is_open:
            try:
                self._send(commands)
                self._has_sent_ahead = True
            except _LOST:
                self.reset()

    def attempt(self, commands: Sequence[Command]) -> list[Any]:
        if self._breaker.is_open and not self._has_sent_ahead:
            return [RedisUnavailable("Redis has not come back yet.")] * len(commands)
        try:
            if self._connection is not None:
                try:
                    return self._ask(commands)
                except exceptions.ConnectionError:
                    self.reset()  # Dropped while idle, as after a restart: try a new one.
            self._connection = open_connection(self._address)
            return self._ask(commands)
        except _LOST as error:
            self.reset()
            self._breaker.trip(error, Node(self._breaker, self._address)._answers)
            return [RedisUnavailable(str(error))] * len(commands)
        except BaseException:
            self.reset()  # redis-py would reconnect by itself, under the old stamp.
            raise

    def _ask(self, commands: Sequence[Command]) -> list[Any]:
        if self._has_sent_ahead:
            self._has_sent_ahead = False
        else:
            if time.monotonic() >= self._stamp_lasts_until:
                self._read_stamp()
            self._send(commands)
        # Every reply is read, or the next caller would get this one's.
        return [self._receive() for _ in commands]

    def _send(self, commands: Sequence[Command]) -> None:
        packed = b"".join(map(hiredis.pack_command, commands))  # type: ignore[arg-type]
        self._connection.send_packed_command([packed], check_health=False)

    def _receive(self) -> Any:
        try:
            return self._connection.read_response()
        except exceptions.ResponseError as error:
            if isinstance(error, exceptions.OutOfMemoryError) or str(error).startswith("OOM"):
                return RedisFull(str(error))
            if isinstance(error, _REFUSALS) or str(error).startswith(_REFUSAL_CODES):
                return RedisUnavailable(str(error))
            return error

    def _read_stamp(self) -> None:
        self._send([("INFO", "server", "replication", "cluster")])
        if isinstance(reply := self._receive(), Exception):
            raise exceptions.ConnectionError(f"INFO was refused: {reply}")
        info = _parse_info(reply)
        if (is_cluster := info.get("cluster_enabled") == "1") != bool(self._address):
            raise exceptions.ConnectionError(
                f"It is {'' if is_cluster else 'not '}part of a cluster, so REDIS_URL must"
                f" {'' if is_cluster else 'not '}begin with redis+cluster://."
            )
        history = f"{info['run_id']}{info['master_replid']}".encode()
        self._stamp = hashlib.blake2b(history, digest_size=STAMP_BYTES).digest()
        self._stamp_lasts_until = time.monotonic() + STAMP_REFRESH_SECONDS

    def _answers(self) -> bool:
        self._connection = open_connection(self._address)
        with suppress(exceptions.RedisError):
            self._read_stamp()
            return self._ask([("PING",)]) == [b"PONG"]
        return False


def exchange(batches: Sequence[tuple[Node, Sequence[Command]]]) -> list[Any]:
    """All the nodes work at once, so it takes as long as one round trip."""
    try:
        for node, commands in batches:
            node.send_ahead(commands)
        return [reply for node, commands in batches for reply in node.attempt(commands)]
    except BaseException:
        for node, _ in batches:
            node.reset()  # Its replies may be unread.
        raise


def open_connection(address: Address | None) -> Any:
    pool = get_redis_connection().connection_pool
    options = pool.connection_kwargs | dict(zip(("host", "port"), address or (), strict=False))
    return pool.connection_class(**options, socket_read_size=READ_BYTES)


def _parse_info(reply: bytes) -> dict[str, str]:
    return dict(line.split(":", 1) for line in reply.decode().splitlines() if ":" in line)
