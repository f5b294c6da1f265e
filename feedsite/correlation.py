"""The id that ties a request to the outbox rows, and the work, that follow from it."""

import secrets
from collections.abc import Iterator
from contextlib import contextmanager
from contextvars import ContextVar

_current: ContextVar[str] = ContextVar("correlation_id", default="")


def correlation_id() -> str:
    return _current.get() or secrets.token_hex(16)


@contextmanager
def correlated(identifier: str) -> Iterator[None]:
    previous = _current.set(identifier)
    try:
        yield
    finally:
        _current.reset(previous)
