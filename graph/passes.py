"""Passes stand in for the gate while PostgreSQL is down. Reading the feed keeps one in Redis."""

import os
import time
from collections.abc import Callable, Sequence
from hashlib import blake2b

import msgspec

from feedsite.errors import Refusal
from feedsite.keys import KeyFamily
from feedsite.redis import UNREACHABLE, RedisUnavailable, Script, link
from graph.gate import NOBODY, Viewer
from graph.seals import SEALS

LIFETIME_SECONDS = 15 * 60
RENEWAL_SECONDS = 5 * 60

PASSES = KeyFamily("a")
_SEAL = Script("graph", "seal")

# Goes through the gate anew. Returns the viewer, and the Unix time at which their access ends.
Readmit = Callable[[], tuple[Viewer, float]]


class Pass(msgspec.Struct, array_like=True, frozen=True, gc=False):
    account_id: int
    is_service: bool
    context_version: int
    settled_id: int
    issued_at: float
    seals: list[bytes]


_decode = msgspec.msgpack.Decoder(Pass).decode


class Keeper:
    """Keeps the pass of one credential fresh. The feed fetches `keys` along with its own."""

    __slots__ = ("_account_id", "_is_service", "_readmit", "keys")

    def __init__(
        self, credential: str, account_id: int, is_service: bool, readmit: Readmit
    ) -> None:
        self._account_id, self._is_service, self._readmit = account_id, is_service, readmit
        self.keys = [_key_of(credential), *_seal_keys(account_id, is_service)]

    def renew_if_due(self, values: Sequence[bytes | None]) -> None:
        if UNREACHABLE in values:
            return
        held = _decode(values[0]) if values[0] else None
        is_fresh = held is not None and time.time() < held.issued_at + RENEWAL_SECONDS
        try:
            if not (held and is_fresh and _stands(held, self.keys[1:], values[1:])):
                self._issue()
        except (RedisUnavailable, Refusal):
            pass  # The read that is under way does not depend on it.

    def _issue(self) -> None:
        # In this order: a revocation either stops the readmission, or later breaks a seal.
        seals = [
            _SEAL(key, link.stamp_of(key), os.urandom(8), LIFETIME_SECONDS) for key in self.keys[1:]
        ]
        (viewer, ends_at), now = self._readmit(), time.time()
        seconds = int(min(LIFETIME_SECONDS, ends_at - now))
        if viewer.account_id == self._account_id and seconds > 0:
            versions = viewer.context_version, viewer.settled_id
            issued = Pass(viewer.account_id, self._is_service, *versions, now, seals)
            link.call("SET", self.keys[0], msgspec.msgpack.encode(issued), "EX", seconds)


def find_pass(credential: str) -> Pass | None:
    if stored := link.call("GET", _key_of(credential)):
        held = _decode(stored)
        keys = _seal_keys(held.account_id, held.is_service)
        if _stands(held, keys, link.call("MGET", *keys)):
            return held
    return None


def _stands(held: Pass, keys: Sequence[bytes], seals: Sequence[bytes | None]) -> bool:
    return held.seals == seals and all(map(bytes.startswith, held.seals, link.stamps(keys)))


def _key_of(credential: str) -> bytes:
    digest = blake2b(credential.encode(errors="replace"), digest_size=16).digest()
    return PASSES.of(int.from_bytes(digest))


def _seal_keys(account_id: int, is_service: bool) -> list[bytes]:
    """Service keys share the seal of no one."""
    return SEALS.of_each([account_id, NOBODY] if is_service else [account_id])
