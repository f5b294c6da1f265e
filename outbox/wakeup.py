"""Tells the relay that rows are waiting. Only speed depends on it: the relay also polls."""

import os
import threading
import time
from contextlib import suppress

from feedsite.keys import key_prefix
from feedsite.redis import RedisUnavailable, Script, link

_KEY = f"{key_prefix()}wake".encode()
_RING = Script("outbox", "ring")


class _Bell:
    """Rings from a thread of its own, so that a hung Redis cannot delay the caller."""

    def __init__(self) -> None:
        self.reset()

    def reset(self) -> None:
        self._wanted = threading.Event()
        self._unstarted = threading.Lock()

    def ring(self) -> None:
        self._wanted.set()
        if self._unstarted.acquire(blocking=False):
            with suppress(RuntimeError):  # No thread can be started; polling covers for it.
                threading.Thread(target=self._run, name="wake-relay", daemon=True).start()

    def _run(self) -> None:
        while self._wanted.wait():
            self._wanted.clear()
            with suppress(RedisUnavailable):
                _RING([_KEY])


_bell = _Bell()
os.register_at_fork(after_in_child=_bell.reset)


def wake_relay() -> None:
    _bell.ring()


def wait_for_wakeup(seconds: float) -> bool:
    try:
        return link.call("BLPOP", _KEY, seconds) is not None
    except RedisUnavailable:
        time.sleep(seconds)
        return False
