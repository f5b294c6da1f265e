"""Sends each command to the node of a Redis Cluster that owns its key.

redis-py's cluster client would not do. It cannot say which node's history a reply came from, and
one dead node fails, after retries, the whole of a read that spans several.
"""

import os
import time
from collections import defaultdict
from collections.abc import Callable, Iterable, Sequence
from functools import cache
from itertools import chain, islice
from typing import Any, cast

from redis.crc import key_slot
from redis.exceptions import AskError, MovedError, TryAgainError

from feedsite.redis.links import UNREACHABLE, Keys, Link, Spread
from feedsite.redis.node import STAMP_BYTES, Address, Command, Node, RedisUnavailable, exchange
from feedsite.redis.slots import GOOD_FOR_SECONDS, Owner, SlotMap, Slots

MAX_REDIRECTS = 3

# By node: each command, with its place among the replies, or None for one that only prepares.
Errands = defaultdict[Address, list[tuple[int | None, Command]]]


class KeysAreApart(RedisUnavailable):
    """Their slot is being moved, and only some of them have gone."""


class ClusterLink(Link):
    is_cluster = True

    def __init__(self, slots: Slots) -> None:
        self.slots = slots
        super().__init__()

    def reset(self) -> None:
        self._nodes: dict[Address, Node] = {}
        # The one that the last commands were sent by.
        self._map: SlotMap | None = None

    def nodes(self) -> Sequence[Node]:
        if masters := self.slots.current(self._node_at).masters:
            return list(map(self._node_at, masters))
        raise RedisUnavailable("No node of the cluster answers.")

    def stamps(self, keys: Keys) -> Iterable[bytes]:
        owners, stamp_of = (
            (self._map or self.slots.current(self._node_at)).owners,
            cache(self._stamp),
        )
        return [stamp_of(owners[key_slot(key)]) for key in keys]

    def spread(self, keys: Keys, command_for: Callable[[Keys], Command]) -> Spread:
        spread = self._spread(_by_slot(keys), command_for)
        apart = [
            [key] for group, reply in spread if isinstance(reply, KeysAreApart) for key in group
        ]
        whole = [part for part in spread if not isinstance(part[1], KeysAreApart)]
        return whole + self._spread(apart, command_for)

    def _stamp(self, owner: Owner | None) -> bytes:
        """With the epoch in it, a value that left a node and came back is not believed either."""
        if owner is None:
            return os.urandom(STAMP_BYTES)
        history = int.from_bytes(self._node_at(owner.address).stamp)
        return (history ^ owner.epoch).to_bytes(STAMP_BYTES)

    def _node_at(self, address: Address) -> Node:
        if address not in self._nodes:
            self._nodes[address] = Node(self.slots.breaker_of(address), address)
        return self._nodes[address]

    def _attempt(self, commands: Sequence[Command]) -> list[Any]:
        parts = list(map(_split, commands))
        replies = iter(self._route(list(chain.from_iterable(parts))))
        return [
            _join(command, its_parts, list(islice(replies, len(its_parts))))
            for command, its_parts in zip(commands, parts, strict=True)
        ]

    def _route(self, commands: Sequence[Command]) -> list[Any]:
        self._map = slot_map = self.slots.current(self._node_at)
        replies: list[Any] = [RedisUnavailable("No node serves this key now.")] * len(commands)
        errands: Errands = defaultdict(list)
        for place, command in enumerate(commands):
            if owner := slot_map.owners[key_slot(_first_key(command))]:
                errands[owner.address].append((place, command))
        for _ in range(MAX_REDIRECTS):
            errands = self._run(errands, replies)
        if time.monotonic() > slot_map.made_at + GOOD_FOR_SECONDS:
            replies = [RedisUnavailable("Its node may have been replaced meanwhile.")] * len(
                commands
            )
        if any(isinstance(reply, RedisUnavailable) for reply in replies):
            self.slots.doubt()
        return replies

    def _run(self, errands: Errands, replies: list[Any]) -> Errands:
        """Fills in replies, and returns the commands that were sent on to other nodes."""
        onward: Errands = defaultdict(list)
        batches = [
            (self._node_at(at), [errand[1] for errand in its]) for at, its in errands.items()
        ]
        sent = chain.from_iterable(errands.values())
        for (place, command), reply in zip(sent, exchange(batches), strict=True):
            if place is None:
                continue
            if isinstance(reply, TryAgainError):
                replies[place] = KeysAreApart(str(reply))
            elif not isinstance(reply, AskError):
                replies[place] = reply
            # A value is read only where the map says, because that node's stamp vouches for it.
            elif command[0] != "MGET":
                if isinstance(reply, MovedError):
                    self.slots.doubt()
                else:
                    onward[reply.node_addr].append((None, ("ASKING",)))
                onward[reply.node_addr].append((place, command))
        return onward


def _by_slot(keys: Keys) -> Iterable[Keys]:
    groups: defaultdict[int, list[bytes]] = defaultdict(list)
    for key in keys:
        groups[key_slot(key)].append(key)
    return groups.values()


def _first_key(command: Command) -> bytes:
    return cast("bytes", command[3 if command[0] in ("EVAL", "EVALSHA") else 1])


def _split(command: Command) -> list[Command]:
    if command[0] != "MGET":
        return [command]
    return [("MGET", *keys) for keys in _by_slot(cast("Keys", command[1:]))]


def _join(command: Command, parts: Sequence[Command], replies: Sequence[Any]) -> Any:
    if command[0] != "MGET":
        return replies[0]
    values: dict[object, bytes | None] = {}
    for part, reply in zip(parts, replies, strict=True):
        if isinstance(reply, list):
            values.update(zip(part[1:], reply, strict=True))
        elif not isinstance(reply, RedisUnavailable):
            return reply
    return [values.get(key, UNREACHABLE) for key in command[1:]]
