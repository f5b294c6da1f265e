import time
from datetime import timedelta

import pytest
from django.db import transaction
from django.utils import timezone

from graph.gate import viewer_for
from outbox.models import Event
from posts.writing import Draft, create_post
from tests.support.people import item_ids, number
from tests.support.state import flush_redis, redis_down, round_trips
from tests.support.workers import at_once, drain, work_once
from timelines import places, settling


@pytest.fixture(params=[0, 5], ids=["settling at once", "settling late"])
def since(request, reader, author, monkeypatch):
    monkeypatch.setattr(settling, "GRACE", timedelta(seconds=request.param))
    reader.follow(author)
    drain()
    return reader.feed()["poll_cursor"]


def test_an_empty_poll_keeps_the_place(reader, author, since):
    nothing, since = reader.poll(since)
    post_id = author.post()
    drain()
    arrived, since = reader.poll(since)
    assert (nothing, arrived, reader.poll(since)[0]) == ([], [post_id], [])


def test_a_post_delivered_behind_a_newer_one_is_not_missed(reader, author, since):
    held, newer = author.post(), author.post()
    Event.objects.filter(subject_id=number(held)).update(due_at=timezone.now() + timedelta(hours=1))
    work_once()
    settling.record_settled_mark()
    first, since = reader.poll(since)
    drain()
    assert (first, reader.poll(since)[0]) == ([newer], [held])


def test_a_post_committed_behind_a_newer_one_is_not_missed(reader, author, other, since):
    reader.follow(other)

    def meanwhile(_):
        newer = other.post()
        drain()
        ids, cursor = reader.poll(since)
        assert ids == [newer]
        return cursor

    with transaction.atomic():
        slow = create_post(viewer_for(author.id), Draft("slow")).post_id
        time.sleep(0.01)
        (cursor,) = at_once(1, meanwhile)
    drain()
    assert reader.poll(cursor)[0] == [f"p_{slow}"]


def test_many_arrivals_come_once_each_over_several_pages(reader, author, since):
    posts = author.post_many(45)
    drain()
    first = reader.feed(since=since, limit=7)
    late = author.post()
    drain()
    rest, since = reader.poll(first["poll_cursor"], limit=7)
    assert first["has_more"]
    assert item_ids(first["posts"]) + rest == posts
    assert reader.poll(since)[0] == [late]


def test_what_the_walk_has_is_not_an_arrival(reader, author, since):
    author.post_many(30)
    drain()
    first = reader.feed(limit=5)
    late = author.post()
    drain()
    second = reader.feed(cursor=first["next_cursor"])
    assert reader.poll(first["poll_cursor"])[0] == reader.poll(second["poll_cursor"])[0] == [late]


def test_backfills_and_rebuilds_are_not_arrivals(reader, author, other, service, since):
    service.acting_as(other).post(created_at="2024-01-01T00:00:00Z")
    service.acting_as(author).post(created_at="2024-01-02T00:00:00Z")
    reader.follow(other)
    drain()
    flush_redis()
    assert reader.poll(since)[0] == []
    assert len(reader.walk()) == 2


def test_an_empty_poll_is_one_statement_and_one_round_trip(reader, since):
    with round_trips() as trips:
        reader.feed(since=since)
    assert (len(trips.sql), trips.redis) == (1, ["MGET"])


def test_a_post_dated_by_a_slightly_slow_clock_arrives(reader, author, service):
    reader.follow(author)
    drain()
    since = reader.feed()["poll_cursor"]
    just_now = (timezone.now() - timedelta(seconds=2)).isoformat()
    post_id = service.acting_as(author).post(created_at=just_now)
    drain()
    assert reader.poll(since)[0] == [post_id]


def test_history_is_not_an_arrival_when_beat_has_never_run(reader, service, monkeypatch):
    monkeypatch.setattr(places, "MAX_SERVED", 2)
    service.acting_as(reader).post_many(10, created_at="2024-01-01T00:00:00Z")
    work_once()
    assert reader.poll(reader.feed(limit=1)["poll_cursor"])[0] == []


def test_a_long_backlog_may_repeat_items_but_misses_none(reader, since, monkeypatch):
    monkeypatch.setattr(places, "MAX_SERVED", 5)
    posts = reader.post_many(20)
    arrived, since = reader.poll(since, limit=3)
    assert arrived == posts
    late = reader.post()
    assert late in reader.poll(since, limit=3)[0]


def test_a_walk_begun_without_redis_and_its_poll_miss_nothing_between_them(reader, author, since):
    posts = author.post_many(5)
    with redis_down():
        first = reader.feed(limit=2)
    second = reader.feed(cursor=first["next_cursor"])
    drain()
    assert (
        item_ids(first["posts"] + second["posts"]) + reader.poll(first["poll_cursor"])[0] == posts
    )
