"""How long this thread waits for each answer from PostgreSQL.

`statement_timeout` would not do: a server that is frozen or unreachable does not enforce it.
"""

import threading
from collections.abc import Callable
from typing import Any, TypeVar

import psycopg
from psycopg.abc import PQGen
from psycopg.pq import TransactionStatus

from feedsite.logs import PlainError

CANCEL_SECONDS = 0.25

Result = TypeVar("Result")


class NoAnswer(psycopg.OperationalError, PlainError):
    """The connection is closed. A commit that raised this may still have happened."""


class _Patience(threading.local):
    # Commands that a person runs, such as migrations, take as long as they take.
    seconds: float | None = None


_patience = _Patience()


class Deadline:
    """Within it, each statement of this thread gets that long."""

    __slots__ = ("_before", "_seconds")

    def __init__(self, seconds: float | None) -> None:
        self._seconds = seconds

    def __enter__(self) -> None:
        self._before, _patience.seconds = _patience.seconds, self._seconds

    def __exit__(self, *error: object) -> None:
        _patience.seconds = self._before


def has_deadline() -> bool:
    return _patience.seconds is not None


class Connection(psycopg.Connection[Any]):
    # Until it is known not to be.
    is_pooled = True
    # For when the server does not even take a cancellation.
    on_silence: Callable[[Exception], object]

    def wait(
        self, gen: PQGen[Result], interval: float = 0.1, timeout: float | None = None
    ) -> Result:
        seconds = _patience.seconds
        if timeout is not None or seconds is None:
            return super().wait(gen, interval, timeout)
        try:
            return super().wait(gen, interval, seconds)
        except psycopg.OperationalError as error:
            if error.sqlstate or self.pgconn.transaction_status != TransactionStatus.ACTIVE:
                raise
        silence = NoAnswer(f"PostgreSQL did not answer within {seconds:g} seconds.")
        try:
            # Merely hanging up would leave a statement that waits for a lock in its queue. But a
            # cancellation that is itself given up on makes PgBouncer 1.18 exit.
            if not self.is_pooled:
                self.cancel_safe(timeout=CANCEL_SECONDS)
        except psycopg.OperationalError:
            self.on_silence(silence)
        self.pgconn.finish()
        raise silence
