"""Hand-written SQL, for the statements that the ORM cannot say or says too slowly."""

import select
import threading
from collections.abc import Iterable, Mapping, Sequence
from importlib.resources import files
from typing import Any

from django.db import DEFAULT_DB_ALIAS, InterfaceError, OperationalError, connection, connections
from psycopg.pq import TransactionStatus

DATABASE_OUTAGES = (OperationalError, InterfaceError)

IDLE = TransactionStatus.IDLE

Row = tuple[Any, ...]


def read_sql(package: str, name: str) -> str:
    return files(package).joinpath(f"sql/{name}.sql").read_text(encoding="utf-8")


def query(statement: str, parameters: Mapping[str, Any] | None = None) -> list[Row]:
    with connection.cursor() as cursor:
        cursor.execute(statement, parameters)
        rows: list[Row] = cursor.fetchall()
    return rows


class KeptQuery(threading.local):
    """A query of the feed read. Keeping its cursor saves a third of its cost."""

    def __init__(self, statement: str) -> None:
        self._statement = statement
        self._cursor: Any = None

    def __call__(self, parameters: Mapping[str, Any]) -> list[Row]:
        cursor = self._cursor
        if cursor is None or cursor.cursor.connection is not cursor.db.connection:
            self._cursor = cursor = connection.cursor()
        cursor.execute(self._statement, parameters)
        rows: list[Row] = cursor.cursor.fetchall()
        return rows


def execute(statement: str, parameters: Mapping[str, Any] | None = None) -> int:
    """Runs a statement and returns how many rows it changed."""
    with connection.cursor() as cursor:
        cursor.execute(statement, parameters)
        return int(cursor.rowcount)


def copy_rows(table: str, columns: str, rows: Iterable[Sequence[Any]]) -> None:
    with (
        connection.cursor() as cursor,
        connection.wrap_database_errors,
        cursor.copy(f"COPY {table} ({columns}) FROM STDIN") as copy,
    ):
        for row in rows:
            copy.write_row(row)


def id_array(ids: Iterable[int]) -> str:
    """A value for a `bigint[]` parameter. psycopg adapts a list several times more slowly."""
    return "{" + ",".join(map(str, ids)) + "}"


def forget_dropped_connection(**_signal: object) -> None:
    """Closes a kept connection that is dropped or was left mid-way, so the next query reconnects.

    An idle connection has something to read only if it was closed. Looking costs no round
    trip, unlike CONN_HEALTH_CHECKS.
    """
    database = connections[DEFAULT_DB_ALIAS]
    kept = database.connection
    if kept is None or database.in_atomic_block:
        return
    if not kept.closed and kept.autocommit and kept.pgconn.transaction_status == IDLE:
        poller = select.poll()
        poller.register(kept.fileno(), select.POLLIN)
        if not poller.poll(0):
            return
    database.close()
