"""Hand-written SQL, for the statements that the ORM cannot say or says too slowly."""

import select
import threading
from collections.abc import Iterable, Mapping, Sequence
from contextlib import suppress
from importlib.resources import files
from typing import Any

from django.db import (
    DEFAULT_DB_ALIAS,
    DataError,
    InterfaceError,
    OperationalError,
    connection,
    connections,
)
from psycopg import Cursor
from psycopg.pq import TransactionStatus

DATABASE_OUTAGES = (OperationalError, InterfaceError)

IDLE = TransactionStatus.IDLE
# A cursor holds on to its last result.
MAX_ROWS_KEPT = 1000

Row = tuple[Any, ...]


def read_sql(package: str, name: str) -> str:
    return files(package).joinpath(f"sql/{name}.sql").read_text(encoding="utf-8")


class _Cursors(threading.local):
    """One for each statement: a cursor that is kept has its adapters ready."""

    def __init__(self) -> None:
        self._by_statement: dict[tuple[str, str], Any] = {}

    def run(self, statement: str, parameters: Mapping[str, Any] | None, using: str) -> Cursor[Row]:
        wrapper = self._by_statement.get((statement, using))
        if wrapper is None or wrapper.cursor.connection is not wrapper.db.connection:
            self._by_statement[statement, using] = wrapper = connections[using].cursor()
        wrapper.execute(statement, parameters)
        cursor: Cursor[Row] = wrapper.cursor
        if cursor.rowcount > MAX_ROWS_KEPT:
            del self._by_statement[statement, using]
        return cursor


_cursors = _Cursors()


def query(
    statement: str, parameters: Mapping[str, Any] | None = None, using: str = DEFAULT_DB_ALIAS
) -> list[Row]:
    return _cursors.run(statement, parameters, using).fetchall()


def execute(statement: str, parameters: Mapping[str, Any] | None = None) -> int:
    """Runs a statement and returns how many rows it changed."""
    return _cursors.run(statement, parameters, DEFAULT_DB_ALIAS).rowcount


def copy_rows(table: str, columns: str, rows: Iterable[Sequence[Any]]) -> None:
    with (
        connection.cursor() as cursor,
        connection.wrap_database_errors,
        cursor.copy(f"COPY {table} ({columns}) FROM STDIN") as copy,
    ):
        for row in rows:
            copy.write_row(row)


def id_array(ids: Iterable[int]) -> str:
    """A value for a `bigint[]` parameter. psycopg adapts a list several times more slowly.

    Statements on hot paths put such a parameter in a sub-select. If the planner can see its
    length it plans anew each time, for longer than the statement takes to run.
    """
    return "{" + ",".join(map(str, ids)) + "}"


def forget_dropped_connection(using: str = DEFAULT_DB_ALIAS, **_signal: object) -> None:
    """Closes a kept connection that is dropped or was left mid-way, so the next query reconnects.

    An idle connection has something to read only if it was closed. Looking costs no round
    trip, unlike CONN_HEALTH_CHECKS.
    """
    database = connections[using]
    kept = database.connection
    if kept is None or database.in_atomic_block:
        return
    if not kept.closed and kept.autocommit and kept.pgconn.transaction_status == IDLE:
        poller = select.poll()
        poller.register(kept.fileno(), select.POLLIN)
        if not poller.poll(0):
            return
    database.close()


def end_abandoned_statements(**_signal: object) -> None:
    """Has PostgreSQL notice a client that hung up, which behind a pooler is all that one can do."""
    name = "client_connection_check_interval"
    if query("SELECT current_setting(%(name)s)", {"name": name}) == [("0",)]:
        database = connection.ops.quote_name(query("SELECT current_database()")[0][0])
        with suppress(DataError):  # The server's platform cannot.
            execute(f"ALTER ROLE CURRENT_USER IN DATABASE {database} SET {name} = '1s'")
