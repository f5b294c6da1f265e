"""Tells the relay that rows are waiting. Only speed depends on it: the relay also polls."""

import os
import threading
import time
from contextlib import suppress

from django.core.signals import request_finished, request_started
from django.dispatch import receiver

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
                _RING(_KEY)


_bell = _Bell()
os.register_at_fork(after_in_child=_bell.reset)


class _Request(threading.local):
    is_under_way = False
    wants_relay = False


_request = _Request()


def wake_relay() -> None:
    """In a request it waits for the end, so that the workers do not compete with the answer."""
    if _request.is_under_way:
        _request.wants_relay = True
    else:
        _bell.ring()


@receiver(request_started)
def _begin_request(**_signal: object) -> None:
    _request.is_under_way = True


@receiver(request_finished)
def _end_request(**_signal: object) -> None:
    if _request.wants_relay:
        _bell.ring()
    _request.is_under_way = _request.wants_relay = False


def wait_for_wakeup(seconds: float) -> bool:
    try:
        return link.call("BLPOP", _KEY, seconds) is not None
    except RedisUnavailable:
        time.sleep(seconds)
        return False
