"""Which node of a cluster owns each slot, as this process last heard.

A master that wakes from a pause takes writes until it learns that it was replaced, and they are
lost. So a map names a master only if it answered, and another node *then* still vouched for it.
It cannot be replaced for `cluster-node-timeout` after that, and the map is good for less.
"""

import os
import random
import threading
import time
from collections.abc import Callable, Iterable, Sequence
from itertools import islice
from typing import NamedTuple

from redis.crc import REDIS_CLUSTER_HASH_SLOTS

from feedsite.breaker import Breaker
from feedsite.redis.node import Address, Node, exchange

RENEWAL_SECONDS = 1
DOUBTED_SECONDS = 0.1
# A reply that comes later than this after its master was vouched for does not count.
GOOD_FOR_SECONDS = 3
# One of them may be the very master in question.
WITNESSES = 2


class Owner(NamedTuple):
    # It rises when the node takes slots from another, and the highest claim to a slot wins.
    epoch: int
    address: Address


class _Member(NamedTuple):
    owner: Owner
    is_suspected: bool
    slots: list[range]


class SlotMap(NamedTuple):
    owners: Sequence[Owner | None]
    # Those too that were not vouched for, and so are not among the owners.
    masters: Sequence[Address]
    made_at: float


_UNKNOWN = SlotMap([None] * REDIS_CLUSTER_HASH_SLOTS, [], 0)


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
        self._read_at = self._renew_at = 0.0
        for breaker in self._breakers.values():
            breaker.reset()

    def breaker_of(self, address: Address) -> Breaker:
        if address not in self._breakers:
            self._breakers.setdefault(address, Breaker("Redis at {}:{}".format(*address)))
        return self._breakers[address]

    def doubt(self) -> None:
        self._renew_at = min(self._renew_at, self._read_at + DOUBTED_SECONDS)

    def current(self, node_at: Callable[[Address], Node]) -> SlotMap:
        if time.monotonic() >= self._renew_at:
            with self._lock:
                if time.monotonic() >= self._renew_at:
                    self._renew(node_at)
        return self._map

    def _renew(self, node_at: Callable[[Address], Node]) -> None:
        known = self._map.masters
        self._map = self._read(node_at)
        if not set(self._map.masters) <= set(known):  # Some have yet to be asked.
            self._map = self._read(node_at)
        self._read_at = time.monotonic()
        self._renew_at = self._map.made_at + RENEWAL_SECONDS

    def _read(self, node_at: Callable[[Address], Node]) -> SlotMap:
        made_at, masters = (
            time.monotonic(),
            random.sample(self._map.masters, len(self._map.masters)),
        )
        pongs = exchange([(node_at(at), [("PING",)]) for at in masters])
        awake = {at for at, pong in zip(masters, pongs, strict=True) if pong == b"PONG"}
        asked = dict.fromkeys([*masters, *self._members, *self._seeds])
        answers = ((at, *node_at(at).attempt([("CLUSTER", "NODES")])) for at in asked)
        heard = islice(((at, text) for at, text in answers if isinstance(text, bytes)), WITNESSES)
        members = [_member(line, at) for at, text in heard for line in text.decode().splitlines()]
        if members:
            self._members = [member.owner.address for member in members]
            for gone in self._breakers.keys() - {*self._members, *self._seeds}:
                self._breakers[gone].reset()  # Or it would be looked for for ever.
        suspected = {member.owner.address for member in members if member.is_suspected}
        return _map_of(members, awake - suspected, made_at)


def _member(line: str, asked: Address) -> _Member:
    """From a line of CLUSTER NODES: `ID IP:PORT@BUS[,HOSTNAME] FLAGS MASTER _ _ EPOCH _ SLOTS…`."""
    _, endpoint, flags, _, _, _, epoch, _, *claims = line.split()
    ip_and_port, _, rest = endpoint.partition("@")
    ip, _, port = ip_and_port.rpartition(":")
    hostname = [*rest.split(","), ""][1]
    # A slot in brackets is one that is being moved.
    bounds = [claim.split("-") for claim in claims if not claim.startswith("[")]
    slots = [range(int(ends[0]), int(ends[-1]) + 1) for ends in bounds]
    owner = Owner(int(epoch), (hostname or ip or asked[0], int(port)))
    return _Member(owner, not {"fail", "fail?"}.isdisjoint(flags.split(",")), slots)


def _map_of(members: Iterable[_Member], vouched_for: set[Address], made_at: float) -> SlotMap:
    claims = sorted(
        (member.owner, run.start, run.stop) for member in members for run in member.slots
    )
    claimed, owners = list(_UNKNOWN.owners), list(_UNKNOWN.owners)
    for owner, start, stop in claims:
        claimed[start:stop] = [owner] * (stop - start)
        owners[start:stop] = [owner if owner.address in vouched_for else None] * (stop - start)
    standing = {owner.address for owner, start, _ in claims if claimed[start] == owner}
    return SlotMap(owners, sorted(standing), made_at)
