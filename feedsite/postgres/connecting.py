"""Opens connections, unless the server is known to be away, and notices a pooler in between."""

from functools import partial
from typing import Any

import psycopg
from django.conf import settings

from feedsite.breaker import Breaker
from feedsite.postgres.patience import Connection, Deadline, has_deadline

BREAKER, REPLICA_BREAKER = Breaker("PostgreSQL"), Breaker("The replica")
# A pooler accepts connections even when its server is away, so only an answer shows that it is up.
GREETING_SECONDS = 2


def connect(breaker: Breaker, **parameters: Any) -> Connection:
    """Only new connections are refused, so a server that is merely full keeps its old ones."""
    if not has_deadline():
        return _open(breaker, parameters)
    if breaker.is_open:
        raise psycopg.OperationalError("PostgreSQL has not come back yet.")
    try:
        with Deadline(GREETING_SECONDS):
            return _open(breaker, parameters)
    except psycopg.OperationalError as error:
        breaker.trip(error, partial(_answers, breaker, parameters))
        raise


def _open(breaker: Breaker, parameters: dict[str, Any]) -> Connection:
    connection = Connection.connect(**parameters, autocommit=True)
    connection.on_silence = partial(breaker.trip, answers=partial(_answers, breaker, parameters))
    try:
        served_by = connection.execute("SELECT pg_backend_pid()", prepare=False).fetchall()
    except psycopg.Error:
        connection.close()
        raise
    # A pooler makes up the pid that it greets with. Unless it keeps track of prepared statements,
    # one client's would run under another's name.
    connection.is_pooled = served_by != [(connection.info.backend_pid,)]
    if connection.is_pooled and not settings.FEED_POOLER_PREPARES:
        connection.prepare_threshold = None
    return connection


def _answers(breaker: Breaker, parameters: dict[str, Any]) -> bool:
    try:
        with Deadline(GREETING_SECONDS):
            _open(breaker, parameters).close()
    except psycopg.OperationalError:
        return False
    return True
