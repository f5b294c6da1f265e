"""How long this thread waits for each answer from PostgreSQL.

`statement_timeout` would not do: a server that is frozen or unreachable does not enforce it.
"""

import threading
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from typing import Any, TypeVar

import psycopg
from psycopg.abc import PQGen
from psycopg.pq import TransactionStatus

CANCEL_SECONDS = 0.1

Result = TypeVar("Result")


class NoAnswer(psycopg.OperationalError):
    """The connection is closed. A commit that raised this may still have happened."""


class _Patience(threading.local):
    seconds: float | None = None


_patience = _Patience()


@contextmanager
def waiting_at_most(seconds: float | None) -> Iterator[None]:
    before, _patience.seconds = _patience.seconds, seconds
    try:
        yield
    finally:
        _patience.seconds = before


class Connection(psycopg.Connection[Any]):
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
            # Merely hanging up would leave a statement that waits for a lock in its queue.
            with suppress(psycopg.OperationalError):
                self.cancel_safe(timeout=CANCEL_SECONDS)
            self.pgconn.finish()
            raise NoAnswer(f"PostgreSQL did not answer within {seconds:g} seconds") from None
