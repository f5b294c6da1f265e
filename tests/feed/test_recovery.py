"""Whatever happens to Redis, the next read is right with no one's help."""

import socket
import time

import pytest

from feedsite.redis import link
from tests.support.people import number
from tests.support.state import (
    flush_redis,
    redis,
    redis_at,
    redis_down,
    redis_keys,
    stored_timeline,
)
from tests.support.workers import drain, work_once
from timelines import candidates
from timelines.store import MAX_AGE, TIMELINES


def test_a_push_does_not_pass_a_lost_timeline_off_as_whole(reader, author, other):
    reader.follow(author)
    earlier = author.post()
    reader.feed()
    flush_redis()
    reader.follow(other)
    later = other.post()
    drain()
    assert stored_timeline(reader.id) is None
    assert reader.walk() == [later, earlier]


def test_a_reader_who_was_away_needs_no_worker(reader, author):
    reader.follow(author)
    posts = author.post_many(3)
    assert reader.walk() == posts
    assert stored_timeline(reader.id) == [number(post) for post in posts]


def test_a_post_delivered_during_a_rebuild_is_kept(reader, author, monkeypatch):
    reader.follow(author)
    posts = [author.post()]
    drain()
    newest = candidates.newest_by_authors

    def overtaken(*arguments):
        ids = newest(*arguments)
        posts.insert(0, author.post())
        drain()
        return ids

    with monkeypatch.context() as patch:
        patch.setattr(candidates, "newest_by_authors", overtaken)
        reader.feed()
    assert stored_timeline(reader.id) == [number(post) for post in posts]


def test_deliveries_wait_out_a_redis_outage(reader, author):
    reader.follow(author)
    reader.feed()
    with redis_down():
        post_id = author.post()
        work_once()
    drain()
    assert stored_timeline(reader.id) == [number(post_id)]


def test_a_hung_redis_does_not_stop_reads_or_writes(reader):
    with socket.create_server(("127.0.0.1", 0)) as silent, redis_at(silent.getsockname()[1]):
        post_id = reader.post()
        reader.edit(post_id, "edited")
        assert [post["content"] for post in reader.feed()["posts"]] == ["edited"]


def test_a_redis_restored_from_an_old_snapshot(reader, author, other, stack):
    if stack.redis not in stack.servers:
        pytest.skip("only the run's own Redis may be restarted")
    reader.follow(author, other)
    kept, doomed, edited = author.post(), author.post(), author.post("before")
    other.post()
    drain()
    reader.walk()
    snapshot = {key: redis().get(key) for key in redis_keys() if b"{" in key}
    author.delete(doomed)
    author.edit(edited, "after")
    added = author.post("new")
    drain()
    stack.redis.stop()
    stack.redis.start()
    redis().mset(snapshot)
    posts = [post for post in reader.feed()["posts"] if post["author_id"] == author.user_id]
    assert [(post["item_id"], post["content"]) for post in posts] == [
        (added, "new"),
        (edited, "after"),
        (kept, "hello"),
    ]


def test_every_key_expires_and_pushes_do_not_prolong_a_timeline(reader, author, settings):
    settings.FEED_TIMELINE_SIZE = 4
    reader.follow(author)
    reader.feed()
    key = TIMELINES.of(reader.id)
    assert 0 < redis().ttl(key) <= MAX_AGE.total_seconds()
    redis().expire(key, 100)
    posts = author.post_many(10)
    drain()
    author.delete(posts[0])
    drain()
    assert 0 < redis().ttl(key) <= 100
    assert all(redis().ttl(key) != -1 for key in redis_keys())
    link.call("PEXPIRE", key, 1)
    time.sleep(0.01)
    author.post()
    drain()
    assert not redis().exists(key)
