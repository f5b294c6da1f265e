"""The replica takes deep history and paging through followers, and its lag shows nowhere."""

import pytest

from chaos.faults import frozen
from chaos.scale.databases import delayed
from feedsite.launcher.waiting import wait_until
from feedsite.postgres.connecting import BREAKER, REPLICA_BREAKER
from feedsite.replica import READS, replica
from tests.oracle import expected_feed
from tests.support.people import number
from tests.support.state import stored_timeline
from tests.support.workers import drain
from timelines import fanout


@pytest.fixture(autouse=True)
def short_timelines_and_small_chunks(settings, monkeypatch):
    settings.FEED_TIMELINE_SIZE = 4
    monkeypatch.setattr(fanout, "INLINE_AUDIENCE", 0)


def count(outcome):
    return READS.labels(outcome)._value.get()


def comes_to(outcome, read):
    """Whether the read is offered to the replica, with that outcome."""
    replica.rests_until, before = 0, count(outcome)
    read()
    return count(outcome) > before


def followers(viewer, person):
    return [
        user["user_id"] for user in viewer.get(f"/v1/users/{person.user_id}/followers")["users"]
    ]


def test_it_takes_deep_pages_followers_and_chunks_but_fills_no_cache(
    reader, author, other, settings
):
    reader.follow(author)
    posts = author.post_many(10)
    drain()

    def deliver():
        posts.insert(0, author.post())
        drain()

    for read in (reader.walk, lambda: followers(reader, author), deliver):
        assert wait_until(lambda read=read: comes_to("served", read), 10)
    assert reader.walk() == posts
    settings.FEED_TIMELINE_SIZE = 500
    other.follow(author)
    assert not comes_to("served", other.feed)
    assert len(stored_timeline(other.id)) == len(posts)


def test_what_a_delayed_replica_lacks_is_in_every_read(scaled, reader, author, other, service):
    reader.follow(author)
    author.post_many(10)
    drain()
    assert wait_until(lambda: comes_to("served", reader.walk), 10)
    with delayed(scaled.replica, seconds=60):
        entry = {"author": author.user_id, "content": "old", "created_at": "2020-01-01T00:00:00Z"}
        service.send("POST", "/v1/batch/posts", {"posts": [entry]})
        other.follow(author), other.feed()
        post = author.post()
        assert comes_to("behind", drain)
        assert stored_timeline(other.id)[0] == number(post)
        replica.rests_until = 0
        assert len(walked := reader.walk()) == 12
        assert walked == expected_feed(reader.id)
        reader.unfollow(author)
        replica.rests_until = 0
        assert followers(reader, author) == [other.user_id]


def test_a_hung_replica_is_waited_for_once_and_the_primary_is_not_blamed(scaled, reader, author):
    reader.follow(author)
    assert wait_until(lambda: comes_to("served", lambda: followers(reader, author)), 10)
    with frozen(scaled.replica.postgres):
        assert comes_to("failed", lambda: followers(reader, author))
        assert (REPLICA_BREAKER.is_open, BREAKER.is_open) == (True, False)
        assert followers(reader, author) == [reader.user_id]
    assert wait_until(lambda: comes_to("served", lambda: followers(reader, author)), 10)
