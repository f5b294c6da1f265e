"""PgBouncer, pooling by transaction."""

from django.db import connection

from chaos.scale.databases import POOL_SIZE
from feedsite.database import query
from tests.support.workers import at_once


def test_threads_that_share_connections_each_get_their_own_statements(site):
    def ask(index):
        statement = f"SELECT {index}, pg_backend_pid() FROM pg_sleep(%(seconds)s)"
        answers = [query(statement, {"seconds": 0.002})[0] for _ in range(10)]
        assert connection.connection.prepare_threshold is None
        return answers

    answers = at_once(3 * POOL_SIZE, ask)
    assert [{row[0] for row in its} for its in answers] == [{n} for n in range(3 * POOL_SIZE)]
    assert len({row[1] for its in answers for row in its}) <= POOL_SIZE
