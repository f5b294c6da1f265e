"""How long this thread waits for each answer from PostgreSQL, and whether it tries at all.

`statement_timeout` would not do: a server that is frozen or unreachable does not enforce it.
"""

import threading
from collections.abc import Callable
from functools import partial
from typing import Any, TypeVar

import psycopg
from psycopg.abc import PQGen
from psycopg.pq import TransactionStatus

from feedsite.breaker import Breaker
from feedsite.logs import PlainError

CANCEL_SECONDS = 0.25

Result = TypeVar("Result")

BREAKER = Breaker("PostgreSQL")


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


class Connection(psycopg.Connection[Any]):
    server_answers: Callable[[], bool]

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
            # Merely hanging up would leave a statement that waits for a lock in its queue.
            self.cancel_safe(timeout=CANCEL_SECONDS)
        except psycopg.OperationalError:
            BREAKER.trip(silence, self.server_answers)
        self.pgconn.finish()
        raise silence


def connect(**parameters: Any) -> Connection:
    """Only new connections are refused, so a server that is merely full keeps its old ones."""
    if BREAKER.is_open and _patience.seconds is not None:
        raise psycopg.OperationalError("PostgreSQL has not come back yet.")
    answers = partial(_answers, parameters)
    try:
        connection = Connection.connect(**parameters)
    except psycopg.OperationalError as error:
        if _patience.seconds is not None:
            BREAKER.trip(error, answers)
        raise
    connection.server_answers = answers
    return connection


def _answers(parameters: dict[str, Any]) -> bool:
    try:
        psycopg.connect(**parameters).close()
    except psycopg.OperationalError:
        return False
    return True
