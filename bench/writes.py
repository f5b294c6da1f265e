"""Acknowledging a post, and fanning one out."""

import time
from collections.abc import Sequence
from functools import partial
from statistics import median, quantiles

from django.conf import settings
from django.db import transaction
from django_redis import get_redis_connection

from bench.baselines.data import pipelined_push
from bench.baselines.views import sorted_set_key
from bench.client import Client, User, wait_until_drained
from bench.report import Mismatch, figure, heading, seconds_for, target
from feedsite.database import execute, id_array, query
from feedsite.ids import MAX_ID
from feedsite.launcher.services import running_services
from graph.accounts import create_account
from graph.follows import count_follows
from graph.models import Account
from timelines import store

CROWD = 1_000_000
LIVE_TIMELINES = 100_000
# A timeline is rewritten whole on every 17th push, so this many posts pay for exactly one.
FANOUT_POSTS = 17
ACKNOWLEDGEMENTS = 1000
FRESHNESS_POSTS = 200


def measure_writes() -> None:
    crowd = _crowd()
    small, large, huge = (_author(crowd[:count]) for count in (10, LIVE_TIMELINES, CROWD))
    execute("VACUUM (ANALYZE) graph_account, graph_follow")
    execute("CHECKPOINT")
    with running_services({}) as services:
        _measure_acknowledgement(Client(services.url), small, huge)
        _measure_freshness(Client(services.url), small, User.of(crowd[0]))
    with running_services({"FEED_PULL_THRESHOLD": str(10 * CROWD)}) as services:
        _measure_fanout(Client(services.url), large, crowd[:LIVE_TIMELINES])


def _measure_acknowledgement(client: Client, small: User, huge: User) -> None:
    heading("Acknowledging a post, with workers running")
    times: dict[User, list[float]] = {small: [], huge: []}
    for _ in range(ACKNOWLEDGEMENTS):
        for author, measured in times.items():
            measured.append(seconds_for(partial(client.post, author, "hello")))
            wait_until_drained()  # Or each would be timed against the other's delivery.
    figure("10 followers", _spread(times[small]))
    figure(f"{CROWD:,} followers", _spread(times[huge]))
    target("the second, in firsts", median(times[huge]) / median(times[small]), most=1.1)


def _measure_freshness(client: Client, author: User, reader: User) -> None:
    def post_and_see() -> None:
        wanted, deadline = f"p_{client.post(author, 'news')}", time.monotonic() + 30
        while client.call(reader, "GET", "/v1/feed?limit=1")["posts"][0]["item_id"] != wanted:
            if time.monotonic() > deadline:
                raise Mismatch(f"{wanted} never arrived.")
            time.sleep(0.001)

    client.call(reader, "GET", "/v1/feed")
    times = [seconds_for(post_and_see) for _ in range(FRESHNESS_POSTS)]
    figure("from sending a post to a follower reading it", _spread(times))


def _measure_fanout(client: Client, author: User, readers: Sequence[int]) -> None:
    heading(f"Fan-out to {len(readers):,} live timelines, inserts a second")
    redis, full = get_redis_connection(), list(range(settings.FEED_TIMELINE_SIZE, 0, -1))
    redis.delete(*store.TIMELINES.of_each(readers), *map(sorted_set_key, readers))
    for reader_id in readers:
        store.rebuild(reader_id, 0, lambda count: full)

    def post_and_deliver() -> None:
        post_ids.append(client.post(author, "to everyone"))
        wait_until_drained()

    post_ids: list[int] = []
    post_and_deliver()  # Neither side is timed on its first go.
    pipelined_push(MAX_ID, readers)
    ours = theirs = 0.0
    for _ in range(FANOUT_POSTS):
        ours += seconds_for(post_and_deliver)
        theirs += seconds_for(partial(pipelined_push, post_ids[-1], readers))
    for post_id in post_ids:
        if store.push(post_id, readers).duplicates != len(readers):
            raise Mismatch(f"p_{post_id} did not reach every timeline.")
    inserts = FANOUT_POSTS * len(readers)
    figure("Feedsite, from the request to an empty outbox", f"{inserts / ours:,.0f}")
    figure("a bare pipelined loop of ZADD and trim", f"{inserts / theirs:,.0f}")
    target("Feedsite, in bare loops", theirs / ours, least=1)
    redis.delete(*store.TIMELINES.of_each(readers), *map(sorted_set_key, readers))


def _spread(seconds: Sequence[float]) -> str:
    p99 = quantiles(seconds, n=100)[-1]
    return f"median {median(seconds) * 1000:.2f} ms, p99 {p99 * 1000:.2f} ms"


def _crowd() -> list[int]:
    if not Account.objects.filter(handle="crowd_1").exists():
        execute(
            "INSERT INTO graph_account (handle, password, is_superuser)"
            " SELECT 'crowd_' || generate_series(1, %(count)s::int), '!', false",
            {"count": CROWD},
        )
        execute("ANALYZE graph_account")
    return [
        id_ for (id_,) in query("SELECT id FROM graph_account WHERE handle ~ '^crowd_' ORDER BY 1")
    ]


@transaction.atomic
def _author(followers: Sequence[int]) -> User:
    handle = f"followed_by_{len(followers)}"
    author = Account.objects.filter(handle=handle).first()
    if author is None:
        author = create_account(handle)
        execute(
            "INSERT INTO graph_follow (follower_id, followee_id)"
            " SELECT unnest(%(followers)s::bigint[]), %(author)s",
            {"followers": id_array(followers), "author": author.id},
        )
        count_follows([(follower, author.id) for follower in followers], +1)
    return User.of(author.id)
