"""PgBouncer, pooling by transaction."""

import pytest
from django.contrib.auth.models import Permission
from django.db import OperationalError, connection
from django.forms import ModelChoiceField

from chaos.faults import frozen
from chaos.scale.databases import POOL_SIZE
from feedsite.database import forget_dropped_connection, query
from feedsite.launcher.waiting import wait_until
from feedsite.postgres.connecting import BREAKER
from feedsite.postgres.patience import Deadline
from tests.support.people import item_ids
from tests.support.state import another_connection
from tests.support.workers import at_once, drain


def test_threads_that_share_connections_each_get_their_own_statements(site):
    def ask(index):
        statement = f"SELECT {index}, pg_backend_pid() FROM pg_sleep(%(seconds)s)"
        answers = [query(statement, {"seconds": 0.002})[0] for _ in range(10)]
        assert connection.connection.prepare_threshold is None
        return answers

    answers = at_once(3 * POOL_SIZE, ask)
    assert [{row[0] for row in its} for its in answers] == [{n} for n in range(3 * POOL_SIZE)]
    assert len({row[1] for its in answers for row in its}) <= POOL_SIZE


def test_a_hung_server_behind_it_is_noticed_and_does_not_take_it_down(scaled, reader, author):
    reader.follow(author)
    post = author.post()
    drain()
    reader.feed()
    with frozen(scaled.primary.postgres):
        for _ in ("on the open connection", "on a new one"):
            page = reader.feed()
            assert (item_ids(page["posts"]), page["degraded"]) == ([post], True)
        assert BREAKER.is_open
    assert wait_until(lambda: not BREAKER.is_open, 10)
    assert scaled.pooler.is_running()
    assert not reader.feed()["degraded"]


def test_statements_that_were_given_up_do_not_pile_up(reader):
    with another_connection() as holder:
        holder.execute("SELECT FROM graph_account FOR UPDATE")
        for _ in range(3 * POOL_SIZE):
            forget_dropped_connection()
            with pytest.raises(OperationalError), Deadline(0.05):
                query("UPDATE graph_account SET bio = 'late' RETURNING id")
        forget_dropped_connection()
        # A connection that the pool made before the first migration lacks the setting.
        assert wait_until(lambda: len(query("SELECT FROM pg_locks WHERE NOT granted")) <= 2, 5)


def test_forms_that_list_rows_work_while_connections_change_hands(site):
    def list_choices(index):
        return [len(list(ModelChoiceField(Permission.objects).choices)) for _ in range(10)]

    counts = {count for its in at_once(2 * POOL_SIZE, list_choices) for count in its}
    assert counts == {Permission.objects.count() + 1}
