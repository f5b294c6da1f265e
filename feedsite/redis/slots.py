"""Which node of a cluster owns each slot, as this process last heard."""

import os
import random
import threading
import time
from collections.abc import Callable, Iterable, Sequence
from itertools import islice
from typing import NamedTuple

from redis.crc import REDIS_CLUSTER_HASH_SLOTS

from feedsite.breaker import Breaker
from feedsite.redis.node import Address, Node

# Far shorter than a failover takes, so that no one goes on using a master that was replaced.
TRUSTED_SECONDS = 2
DOUBTED_SECONDS = 0.1
# A master that wakes from a pause still claims its slots, and any other node knows better.
WITNESSES = 2


class Owner(NamedTuple):
    # It rises when the node takes slots from another, and the highest claim to a slot wins.
    epoch: int
    address: Address


class _Member(NamedTuple):
    owner: Owner
    slots: list[range]


class SlotMap(NamedTuple):
    owners: Sequence[Owner | None]
    masters: Sequence[Address]


_UNKNOWN = SlotMap([None] * REDIS_CLUSTER_HASH_SLOTS, [])


class Slots:
    def __init__(self, seeds: Sequence[Address]) -> None:
        self._seeds = seeds
        self._breakers: dict[Address, Breaker] = {}
        self.reset()
        os.register_at_fork(after_in_child=self.reset)

    def reset(self) -> None:
        self._lock = threading.Lock()
        self._map = _UNKNOWN
        self._members: list[Address] = []
        self._read_at = self._good_until = 0.0
        for breaker in self._breakers.values():
            breaker.reset()

    def breaker_of(self, address: Address) -> Breaker:
        if address not in self._breakers:
            self._breakers.setdefault(address, Breaker("Redis at {}:{}".format(*address)))
        return self._breakers[address]

    def doubt(self) -> None:
        self._good_until = min(self._good_until, self._read_at + DOUBTED_SECONDS)

    def current(self, node_at: Callable[[Address], Node]) -> SlotMap:
        if time.monotonic() >= self._good_until:
            with self._lock:
                if time.monotonic() >= self._good_until:
                    self._read(node_at)
        return self._map

    def _read(self, node_at: Callable[[Address], Node]) -> None:
        masters = random.sample(self._map.masters, len(self._map.masters))
        asked = dict.fromkeys([*masters, *self._members, *self._seeds])
        answers = ((at, *node_at(at).attempt([("CLUSTER", "NODES")])) for at in asked)
        heard = islice(((at, text) for at, text in answers if isinstance(text, bytes)), WITNESSES)
        members = [_member(line, at) for at, text in heard for line in text.decode().splitlines()]
        self._map = _map_of(members)
        if members:
            self._members = [member.owner.address for member in members]
            for gone in self._breakers.keys() - {*self._members, *self._seeds}:
                self._breakers[gone].reset()  # Or it would be looked for for ever.
        self._read_at = time.monotonic()
        self._good_until = self._read_at + (TRUSTED_SECONDS if members else DOUBTED_SECONDS)


def _member(line: str, asked: Address) -> _Member:
    """From a line of CLUSTER NODES: `ID IP:PORT@BUS[,HOSTNAME] FLAGS MASTER _ _ EPOCH _ SLOTS…`."""
    _, endpoint, _, _, _, _, epoch, _, *claims = line.split()
    ip_and_port, _, rest = endpoint.partition("@")
    ip, _, port = ip_and_port.rpartition(":")
    hostname = [*rest.split(","), ""][1]
    # A slot in brackets is one that is being moved.
    bounds = [claim.split("-") for claim in claims if not claim.startswith("[")]
    slots = [range(int(ends[0]), int(ends[-1]) + 1) for ends in bounds]
    return _Member(Owner(int(epoch), (hostname or ip or asked[0], int(port))), slots)


def _map_of(members: Iterable[_Member]) -> SlotMap:
    owners, claims = list(_UNKNOWN.owners), sorted(members, key=lambda member: member.owner)
    for owner, slots in claims:
        for run in slots:
            owners[run.start : run.stop] = [owner] * len(run)
    standing = {owners[run.start] for _, slots in claims for run in slots}
    return SlotMap(owners, sorted({owner.address for owner in standing if owner}))
