"""What the product asks of Redis, whether that is one server or a cluster."""

import threading
from abc import abstractmethod
from collections.abc import Callable, Iterable, Iterator, Sequence
from itertools import repeat
from typing import Any

from redis.exceptions import NoScriptError

from feedsite.breaker import Breaker
from feedsite.redis.node import Caller, Command, Node, RedisUnavailable
from feedsite.tracing import inner_span, is_in_span

# What a read gives for a key whose server could not say. No stored value is empty.
UNREACHABLE = b""
# Redis does nothing else while a script runs; this many keys take a few milliseconds.
KEYS_PER_CALL = 1000

Keys = Sequence[bytes]
# Each group of keys, with its reply or with the RedisUnavailable that it met.
Spread = list[tuple[Keys, Any]]

BREAKER = Breaker("Redis")


class Link(Caller, threading.local):
    """The keys of one command must share a shard, unless it is an MGET. `spread` takes any."""

    is_cluster = False

    def __init__(self) -> None:
        self.reset()

    @abstractmethod
    def reset(self) -> None:
        """Forgets this thread's connections."""

    @abstractmethod
    def nodes(self) -> Sequence[Node]:
        """Every server that holds keys."""

    @abstractmethod
    def stamps(self, keys: Keys) -> Iterable[bytes]:
        """For each key, the stamp that its value must carry. Ask straight after reading."""

    @abstractmethod
    def _attempt(self, commands: Sequence[Command]) -> list[Any]: ...

    def stamp_of(self, key: bytes) -> bytes:
        return next(iter(self.stamps([key])))

    def attempt(self, commands: Sequence[Command]) -> list[Any]:
        if is_in_span():
            with inner_span(f"redis {commands[-1][0]!s}"):
                return self._attempt(commands)
        return self._attempt(commands)

    def spread(self, keys: Keys, command_for: Callable[[Keys], Command]) -> Spread:
        """For a command that treats each key alone. One server's failure stops no other's share."""
        return self._spread([keys], command_for)

    def scan(self, pattern: str) -> Iterator[bytes]:
        for node in self.nodes():
            cursor = b""
            while cursor != b"0":
                cursor, keys = node.call("SCAN", cursor or 0, "MATCH", pattern, "COUNT", 1000)
                yield from keys

    def ping(self) -> None:
        for node in self.nodes():
            node.call("PING")

    def _spread(self, groups: Iterable[Keys], command_for: Callable[[Keys], Command]) -> Spread:
        bounded = [
            group[start : start + KEYS_PER_CALL]
            for group in groups
            for start in range(0, len(group), KEYS_PER_CALL)
        ]
        replies = self.attempt(list(map(command_for, bounded))) if bounded else []
        for reply in replies:
            if isinstance(reply, Exception) and not isinstance(
                reply, RedisUnavailable | NoScriptError
            ):
                raise reply
        return list(zip(bounded, replies, strict=True))


class SoleLink(Link):
    def reset(self) -> None:
        self._node = Node(BREAKER)

    def nodes(self) -> Sequence[Node]:
        return [self._node]

    def stamps(self, keys: Keys) -> Iterable[bytes]:
        return repeat(self._node.stamp, len(keys))

    def _attempt(self, commands: Sequence[Command]) -> list[Any]:
        return self._node.attempt(commands)


def raise_failure(spread: Spread) -> None:
    for _, reply in spread:
        if isinstance(reply, Exception):
            raise reply


def replies_of(spread: Spread) -> list[Any]:
    raise_failure(spread)
    return [reply for _, reply in spread]
