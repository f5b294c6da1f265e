"""Looks into, and interferes with, what the servers hold."""

from contextlib import contextmanager
from unittest import mock

import psycopg
from django.apps import apps
from django.conf import settings
from django.db import connection, transaction
from django_redis import get_redis_connection

from feedsite import redis as redis_access
from feedsite.database import execute
from feedsite.launcher.ports import free_port
from feedsite.redis import link
from graph.gate import viewer_for
from graph.models import SharedState
from posts.models import Decision
from ranking.weights import active_weights
from timelines.signals import system_load
from timelines.store import TIMELINES, open_timeline


def redis():
    return get_redis_connection()


def redis_keys():
    return sorted(redis().scan_iter(f"{settings.FEED_REDIS_PREFIX}:*", count=5000))


def flush_redis():
    if keys := redis_keys():
        redis().delete(*keys)


def reset_everything():
    assert connection.settings_dict["NAME"].startswith("test_")
    ours = ("outbox", "graph", "posts", "ranking", "timelines", "sessions", "admin")
    if Decision.objects.exists():  # Its trigger refuses DELETE.
        execute("TRUNCATE posts_decision CASCADE")
    with transaction.atomic():
        for model in apps.get_models(include_auto_created=True):
            if model._meta.app_label in ours and model._meta.managed:
                execute(f"DELETE FROM {model._meta.db_table}")
        SharedState.objects.create()
    flush_redis()
    link.reset(), redis_access.BREAKER.reset()
    system_load.cache_clear()
    active_weights.cache_clear()


def stored_timeline(account_id):
    """The ids in a reader's valid timeline, newest first, or None if there is none."""
    value = redis().get(TIMELINES.of(account_id))
    run = open_timeline(value, link.stamp, viewer_for(account_id).timeline_version)
    return run and list(run.ascending)[::-1]


@contextmanager
def redis_at(port):
    """Aims new connections of the product at a loopback port of the test's choosing."""
    client = redis().from_url(f"redis://127.0.0.1:{port}", socket_timeout=0.2)
    link.reset(), redis_access.BREAKER.reset()
    try:
        with mock.patch.object(redis_access, "get_redis_connection", return_value=client):
            yield
    finally:
        link.reset(), redis_access.BREAKER.reset()


def redis_down():
    return redis_at(free_port())


@contextmanager
def another_connection():
    """A second connection to the test database, inside a transaction."""
    with psycopg.connect(**connection.get_connection_params()) as other:
        yield other


@contextmanager
def round_trips():
    """Records the SQL statements and Redis commands that this thread sends."""
    trips = mock.Mock(redis=[], sql=[])
    ask = link._ask

    def recording(connection, commands, now):
        trips.redis.append(commands[-1][0])
        return ask(connection, commands, now)

    def recording_sql(run, statement, *rest):
        trips.sql.append(statement)
        return run(statement, *rest)

    link._ask = recording
    try:
        with connection.execute_wrapper(recording_sql):
            yield trips
    finally:
        del link._ask


def everything_stored():
    rows = [
        list(model.objects.values())
        for model in apps.get_models()
        if hasattr(model, "objects") and model._meta.managed
    ]
    return repr([rows, redis().mget([key for key in redis_keys() if b"{" in key] or ["none"])])
