"""A stampede on PostgreSQL, and a Redis with no room."""

from contextlib import contextmanager
from itertools import count, product
from unittest import mock

import pytest
from redis import exceptions as redis_errors

from feedsite.launcher.waiting import wait_until
from feedsite.redis import link
from feedsite.redis.links import BREAKER
from feedsite.redis.node import Node
from posts.loading import Reader
from tests.support.state import another_connection, flush_redis, redis, stored_timeline
from tests.support.workers import drain
from timelines.history import PLACE_CLASS


@contextmanager
def dying_after(answered):
    ask, asked = Node._ask, count()

    def failing(*arguments):
        if next(asked) >= answered:
            raise redis_errors.TimeoutError
        return ask(*arguments)

    with (
        mock.patch.object(Node, "_ask", failing),
        mock.patch.object(Node, "_answers", return_value=False),
    ):
        yield
    BREAKER.reset()


def test_past_the_limit_a_cold_feed_gets_503_and_a_warm_one_is_served(
    reader, author, other, settings
):
    settings.FEED_SQL_FEED_LIMIT = 2
    reader.follow(author), other.follow(author)
    post = author.post()
    with another_connection() as busy:
        busy.execute("SELECT pg_advisory_xact_lock(%s::int, 1)", [PLACE_CLASS])
        assert reader.walk() == [post]
        busy.execute("SELECT pg_advisory_xact_lock(%s::int, 2)", [PLACE_CLASS])
        refused = other.send("GET", "/v1/feed")
        assert (refused.status_code, refused["Retry-After"], reader.walk()) == (503, "2", [post])
    assert other.walk() == [post]


@pytest.fixture
def fill(stack):
    if stack.redis not in stack.servers:
        pytest.skip("only the run's own Redis may be reconfigured")
    before = redis().config_get("maxmemory*")
    yield lambda policy: redis().config_set("maxmemory-policy", policy, "maxmemory", 1)
    redis().config_set(
        "maxmemory", before["maxmemory"], "maxmemory-policy", before["maxmemory-policy"]
    )


@pytest.mark.parametrize("policy", ["noeviction", "volatile-lru"])
@pytest.mark.parametrize("is_limited", [True, False])
def test_a_full_redis_gives_no_wrong_feed(reader, author, fill, settings, policy, is_limited):
    settings.FEED_RATE_LIMITS = is_limited
    reader.follow(author)
    doomed, edited = author.post_many(2)
    drain()
    reader.feed()
    fill(policy)
    author.delete(doomed), author.edit(edited, "after"), reader.like(edited)
    new = author.post("new")
    drain()
    posts = [(p["item_id"], p["content"], p["like_count"]) for p in reader.feed()["posts"]]
    assert posts == [(new, "new", 0), (edited, "after", 1)]
    assert stored_timeline(reader.id) is None


def test_the_breaker_closes_by_itself(reader):
    answers = []
    flush_redis()
    BREAKER.trip(OSError(), lambda: bool(answers))
    assert (reader.walk(), redis().keys("*{*"), BREAKER.is_open) == ([], [], True)
    answers.append(True)
    assert wait_until(lambda: not BREAKER.is_open, 5)


@pytest.mark.parametrize("mode", ["chronological", "ranked"])
def test_redis_may_fail_at_any_point_of_a_read(reader, author, other, mode):
    reader.follow(author)
    post = author.repost(other.post())
    drain()
    for is_warm, answered in product((True, False), range(12)):
        link.reset(), BREAKER.reset()
        reader.feed()
        if not is_warm:
            redis().delete(*Reader.keys(reader.id))
        with dying_after(answered):
            assert reader.walk(mode=mode) == [post]
