"""Looks into, and interferes with, what the servers hold."""

from contextlib import contextmanager
from functools import cache
from unittest import mock

import psycopg
from django.apps import apps
from django.conf import settings
from django.db import connection, transaction
from django_redis import get_redis_connection
from redis import Connection, RedisCluster
from redis.cluster import ClusterNode

from feedsite.database import execute
from feedsite.launcher.ports import free_port
from feedsite.redis import delete, link, node, read_values
from feedsite.redis.links import BREAKER
from feedsite.replica import replica
from graph.gate import viewer_for
from graph.models import SharedState
from posts.models import Decision
from ranking.weights import active_weights
from timelines.signals import system_load
from timelines.store import TIMELINES, open_timeline


def redis():
    return _cluster_client() if link.is_cluster else get_redis_connection()


@cache
def _cluster_client():
    password = get_redis_connection().connection_pool.connection_kwargs["password"]
    nodes = [ClusterNode(*seed) for seed in settings.REDIS_SEEDS]
    return RedisCluster(startup_nodes=nodes, password=password)


def forget_redis():
    link.reset(), BREAKER.reset()
    if link.is_cluster:
        link.slots.reset()


def redis_keys():
    return sorted(set(link.scan(f"{settings.FEED_REDIS_PREFIX}:*")))


def flush_redis():
    delete(redis_keys())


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
    forget_redis()
    flush_redis()
    replica.rests_until = 0
    system_load.cache_clear()
    active_weights.cache_clear()


def stored_timeline(account_id):
    """The ids in a reader's valid timeline, newest first, or None if there is none."""
    (value,) = link.call("MGET", key := TIMELINES.of(account_id))
    run = open_timeline(value, link.stamp_of(key), viewer_for(account_id).timeline_version)
    return run and list(run.ascending)[::-1]


@contextmanager
def redis_at(port):
    """Aims new connections of the product at a loopback port of the test's choosing."""
    forget_redis()
    try:
        with mock.patch.object(
            node, "open_connection", lambda _: Connection("127.0.0.1", port, socket_timeout=0.2)
        ):
            yield
    finally:
        forget_redis()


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
    ask = link._attempt

    def recording(commands):
        trips.redis.append(commands[-1][0])
        return ask(commands)

    def recording_sql(run, statement, *rest):
        trips.sql.append(statement)
        return run(statement, *rest)

    link._attempt = recording
    try:
        with connection.execute_wrapper(recording_sql):
            yield trips
    finally:
        del link._attempt


def everything_stored():
    rows = [
        list(model.objects.values())
        for model in apps.get_models()
        if hasattr(model, "objects") and model._meta.managed
    ]
    return repr([rows, read_values([key for key in redis_keys() if b"{" in key])])
