"""The id that ties a request to its log lines, its outbox rows, and the work that follows."""

import os
from contextvars import ContextVar

_current: ContextVar[str] = ContextVar("correlation_id", default="")


def correlation_id() -> str:
    """Empty outside a request or an outbox row."""
    return _current.get()


def new_correlation_id() -> str:
    return os.urandom(16).hex()


class Correlated:
    __slots__ = ("_identifier", "_previous")

    def __init__(self, identifier: str) -> None:
        self._identifier = identifier

    def __enter__(self) -> None:
        self._previous = _current.set(self._identifier)

    def __exit__(self, *error: object) -> None:
        _current.reset(self._previous)
