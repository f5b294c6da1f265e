from dataclasses import replace
from datetime import timedelta

import pytest
from django.db.models import F

from outbox.models import Event
from posts.models import Post
from tests.support.factories import add_followers
from tests.support.people import number
from tests.support.state import redis, redis_down, stored_timeline
from tests.support.workers import drain, work_once
from timelines import store
from timelines.models import PulledAuthor
from timelines.pull_list import LISTED_FOR, prune_pull_list
from timelines.routing import Signals, choose_route
from timelines.signals import system_load

CALM = Signals(5000, 5000, posts_in_last_hour=1, outbox_lag_seconds=0, redis_memory_share=0.2)
STRAINED = {"posts_in_last_hour": 1000, "outbox_lag_seconds": 60, "redis_memory_share": 1}


@pytest.mark.parametrize(
    ("changes", "route", "reason"),
    [
        ({}, "push", "within_budget"),
        ({"followers": 9999}, "push", "within_budget"),
        ({"followers": 10_000, "active_followers": 0}, "pull", "follower_threshold"),
        ({"posts_in_last_hour": 20}, "push", "within_budget"),
        ({"posts_in_last_hour": 21}, "pull", "posting_rate"),
        ({"posts_in_last_hour": 21, "active_followers": 1000}, "push", "within_budget"),
        ({"outbox_lag_seconds": 3}, "pull", "outbox_lag"),
        ({"redis_memory_share": 0.95}, "pull", "redis_memory"),
        ({"active_followers": 500, **STRAINED}, "push", "small_audience"),
    ],
)
def test_the_decision(changes, route, reason):
    decision = choose_route(replace(CALM, **changes), 10_000)
    assert (decision.route, decision.reason) == (route, reason)


def route_of(post_id):
    drain()
    return Post.objects.values_list("route", "route_reason").get(id=number(post_id))


@pytest.fixture
def crowd(author):
    return add_followers(author.id, 800)


def make_active(reader_ids):
    for reader_id in reader_ids:
        store.rebuild(reader_id, 0, lambda count: [])


def test_only_active_followers_count_against_a_frequent_poster(author, crowd, settings):
    settings.FEED_PULL_THRESHOLD = 1000
    make_active(crowd[:300])
    assert route_of(author.post_many(15)[0]) == ("push", "small_audience")
    make_active(crowd[300:])
    assert route_of(author.post()) == ("pull", "posting_rate")


def test_a_backlog_sheds_a_large_audience(author, crowd):
    make_active(crowd)
    assert route_of(author.post()) == ("push", "within_budget")
    post_id = author.post()
    Event.objects.update(created_at=F("created_at") - timedelta(seconds=10))
    system_load.cache_clear()
    assert route_of(post_id) == ("pull", "outbox_lag")


def test_a_nearly_full_redis_sheds_a_large_audience(author, crowd, stack):
    if stack.redis not in stack.servers:
        pytest.skip("only the run's own Redis may be reconfigured")
    make_active(crowd)
    usual = redis().config_get("maxmemory")["maxmemory"]
    redis().config_set("maxmemory", int(redis().info("memory")["used_memory"] * 1.07))
    try:
        assert route_of(author.post()) == ("pull", "redis_memory")
    finally:
        redis().config_set("maxmemory", usual)


def test_crossing_the_threshold_either_way_loses_nothing(reader, author, other, settings):
    settings.FEED_PULL_THRESHOLD = 2
    reader.follow(author)
    reader.feed()
    assert route_of(below := author.post()) == ("push", "small_audience")
    other.follow(author)
    assert route_of(above := author.post()) == ("pull", "follower_threshold")
    other.unfollow(author)
    assert route_of(below_again := author.post()) == ("push", "small_audience")
    assert stored_timeline(reader.id) == [number(below_again), number(below)]
    assert reader.walk() == [below_again, above, below]


def test_an_author_stays_listed_for_longer_than_a_timeline_lives(author, settings):
    settings.FEED_PULL_THRESHOLD = 0
    route_of(author.post())
    for age, listed in [(store.MAX_AGE, True), (LISTED_FOR, False)]:
        PulledAuthor.objects.update(pulled_at=F("pulled_at") - age)
        prune_pull_list()
        assert PulledAuthor.objects.exists() == listed


def test_an_outage_is_not_taken_for_an_idle_audience(author):
    for reader_id in add_followers(author.id, 600):
        store.rebuild(reader_id, 0, lambda count: [])
    author.post()
    with redis_down():
        work_once()
    assert Post.objects.get().route is None
    drain()
    assert Post.objects.get().route_reason == "within_budget"
