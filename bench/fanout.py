"""Fan-out: one post to a large audience, and a stream of ordinary posts."""

import random
from collections.abc import Sequence
from functools import partial

from django_redis import get_redis_connection

from bench.baselines import tasks
from bench.baselines.data import pipelined_push
from bench.baselines.views import sorted_set_key
from bench.chart import OURS, add_to_chart
from bench.client import Client, User, wait_until_drained
from bench.crowd import account_with, followed_by, followers_of, give_full_timelines
from bench.report import Mismatch, figure, heading, seconds_for, target
from bench.writes import ALWAYS_PUSH
from feedsite.ids import MAX_ID
from feedsite.launcher.services import running_services
from feedsite.launcher.waiting import wait_until
from feedsite.packing import ID_BYTES
from outbox.pausing import pause, resume
from timelines import store
from timelines.signals import CONSUMER

LIVE_TIMELINES = 100_000
# A timeline is rewritten whole on every 17th push, so this many posts pay for exactly one.
FANOUT_POSTS = 17
AUTHORS, FOLLOWERS_EACH, POSTS_A_ROUND, ROUNDS = 100, 350, 1000, 3


def ordinary_authors(chance: random.Random) -> tuple[list[User], list[int]]:
    """Also returns the accounts that their followers are drawn from."""
    readers = followers_of(followed_by(LIVE_TIMELINES))
    authors = [
        account_with(f"ordinary_{number}", followers=chance.sample(readers, FOLLOWERS_EACH))
        for number in range(AUTHORS)
    ]
    return authors, readers


def measure_fanout(chance: random.Random) -> None:
    large, redis = followed_by(LIVE_TIMELINES), get_redis_connection()
    authors, readers = ordinary_authors(chance)
    keys = [*store.TIMELINES.of_each(readers), *map(sorted_set_key, readers)]
    redis.delete(*keys)
    give_full_timelines(readers)
    with running_services(ALWAYS_PUSH) as services:
        _measure_one_audience(Client(services.url), large, readers)
        _measure_stream(Client(services.url), authors)
    sample = store.TIMELINES.of_each(chance.sample(readers, 1000))
    # Between 484 and 500 ids, with the spare slots making up the rest.
    references = (
        sum(len(redis.get(key)) - 33 - ID_BYTES * redis.get(key)[32] for key in sample) / ID_BYTES
    )
    target(
        "bytes a reference after all that pushing",
        sum(map(redis.memory_usage, sample)) / references,
        most=12,
    )
    redis.delete(*keys)


def _measure_one_audience(client: Client, author: User, readers: Sequence[int]) -> None:
    heading(f"Fan-out to {len(readers):,} live timelines, inserts a second")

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
        _check_delivered(post_id, readers)
    inserts = FANOUT_POSTS * len(readers)
    figure("Feedsite, from the request to an empty outbox", f"{inserts / ours:,.0f}")
    figure("a bare pipelined loop of ZADD and trim", f"{inserts / theirs:,.0f}")
    rates = {OURS: inserts / ours, "pipelined ZADD loop": inserts / theirs}
    add_to_chart(f"Fan-out to {len(readers):,} timelines: inserts a second", rates)
    target("Feedsite, in bare loops", theirs / ours, least=2.5)


def _measure_stream(client: Client, authors: Sequence[User]) -> None:
    """Both are timed from when the posts, already stored, are released to the same workers."""
    heading(f"A stream of posts with {FOLLOWERS_EACH} live followers each, posts a second")
    redis, ours, theirs = get_redis_connection(), 0.0, 0.0
    followers = followers_of(authors[-1])

    def release() -> None:
        resume(CONSUMER)
        wait_until_drained(0.02)

    def queue_tasks() -> None:
        for post_id, author_id in posts:
            tasks.fan_out.delay(post_id, author_id)
        key = sorted_set_key(followers[-1])
        if not wait_until(lambda: redis.zscore(key, posts[-1][0]) is not None, 120):
            raise Mismatch("The conventional task did not finish.")

    for _ in range(ROUNDS):
        pause(CONSUMER)
        writers = list(authors) * (POSTS_A_ROUND // AUTHORS)
        posts = [(client.post(author, "ordinary"), author.id) for author in writers]
        ours += seconds_for(release)
        _check_delivered(posts[-1][0], followers)
        theirs += seconds_for(queue_tasks)
    figure("Feedsite", f"{ROUNDS * POSTS_A_ROUND / ours:,.0f}")
    figure("a Celery task that pipelines ZADDs", f"{ROUNDS * POSTS_A_ROUND / theirs:,.0f}")
    rates = {OURS: 1 / ours, "Celery task with pipelined ZADDs": 1 / theirs}
    add_to_chart(f"Posts to {FOLLOWERS_EACH} followers each: posts a second", rates)
    target("Feedsite, in conventional tasks", theirs / ours, least=3)


def _check_delivered(post_id: int, readers: Sequence[int]) -> None:
    if store.push(post_id, readers).duplicates != len(readers):
        raise Mismatch(f"p_{post_id} did not reach every timeline.")
