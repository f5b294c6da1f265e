from unittest import mock

import pytest

from posts.loading import Reader
from ranking import snapshots
from tests.oracle import expected_feed
from tests.support.people import item_ids, join
from tests.support.state import flush_redis, redis, redis_down, redis_keys, round_trips
from tests.support.workers import drain
from timelines import ranked, trace
from timelines.candidates import Candidates


@pytest.fixture
def posts(reader, author, other):
    reader.follow(author, other)
    made = other.post_many(3) + author.post_many(9)
    drain()
    return made


def rest_of(reader, page, between=lambda: None, limit=3):
    pages = []
    while page["has_more"]:
        between()
        pages.append(page := reader.feed(cursor=page["next_cursor"], limit=limit))
        assert len(pages) < 50
    return [post["item_id"] for page in pages for post in page["posts"]], pages


def test_likes_and_posts_between_pages_change_nothing_until_a_refresh(reader, author, posts):
    order, fresh = reader.walk(mode="ranked"), []

    def meanwhile():
        join(f"fan_{len(fresh)}").like(order[-1])
        fresh.append(author.post())
        drain()

    first = reader.feed(mode="ranked", limit=3)
    assert (
        item_ids(first["posts"]) + rest_of(reader, first, meanwhile)[0]
        == order
        != sorted(order)[::-1]
    )
    assert set(reader.walk(mode="ranked")) == {*order, *fresh}
    assert reader.poll(first["poll_cursor"])[0] == fresh[::-1]


def test_a_warm_cursor_drops_what_was_taken_away_with_workers_stopped(reader, author, other, posts):
    order, first = reader.walk(mode="ranked"), reader.feed(mode="ranked", limit=1)
    author.delete(posts[5]), reader.mute(other)
    assert rest_of(reader, first)[0] == [
        id_ for id_ in order[1:] if id_ not in (*posts[:3], posts[5])
    ]


@pytest.mark.parametrize("limit", [1, 4, 5, 20])
def test_past_the_candidates_the_walk_goes_on_to_the_true_end(reader, posts, monkeypatch, limit):
    monkeypatch.setattr(ranked, "MAX_CANDIDATES", 5)
    first = reader.feed(mode="ranked", limit=limit)
    later, pages = rest_of(reader, first, limit=limit)
    walked, expected = item_ids(first["posts"]) + later, expected_feed(reader.id)
    assert (set(walked[:5]), walked[5:]) == (set(expected[:5]), expected[5:])
    modes = [(page["mode"], page["degraded"]) for page in (first, *pages)]
    assert modes[-1] == ("ranked" if limit > len(posts) else "chronological", False)


def test_a_lost_snapshot_starts_again_chronologically_and_skips_nothing(reader, posts):
    first, expected = reader.feed(mode="ranked", limit=3), expected_feed(reader.id)
    reader.post("after the snapshot")
    with redis_down():
        assert rest_of(reader, first)[0] == expected
    flush_redis()
    later, pages = rest_of(reader, first)
    assert (later, pages[0]["mode"], pages[0]["degraded"]) == (expected, "chronological", True)


def test_refreshing_in_a_loop_does_not_fill_redis(reader, posts):
    pages = [reader.feed(mode="ranked", limit=1)]
    keys, key = len(redis_keys()), snapshots.SNAPSHOTS.of(reader.id)
    pages += [reader.feed(mode="ranked", limit=1) for _ in range(20)]
    assert (len(redis_keys()), redis().llen(key)) == (keys, snapshots.MAX_KEPT)
    assert 0 < redis().ttl(key) <= snapshots.TTL_SECONDS
    assert reader.feed(cursor=pages[-snapshots.MAX_KEPT]["next_cursor"])["mode"] == "ranked"


def test_a_later_page_keeps_the_round_trip_budget(reader, posts):
    cursor = reader.feed(mode="ranked", limit=3)["next_cursor"]
    with round_trips() as trips:
        reader.feed(cursor=cursor, limit=3)
    assert (len(trips.sql), len(trips.redis)) == (1, 3)
    assert reader.refused("GET", "/v1/feed", cursor=cursor, explain="true") == (
        400,
        "invalid",
        "explain",
    )


def test_an_undelivered_post_is_not_lost_between_a_cold_ranking_and_its_poll(reader, author, posts):
    reader.feed()
    late = author.post()
    with mock.patch.object(
        trace, "gather_candidates", lambda viewer, *_: Candidates(Reader.of(viewer), [])
    ):
        own = reader.post()
        first = reader.feed(mode="ranked", limit=1)
    redis().delete(snapshots.SNAPSHOTS.of(reader.id))
    assert item_ids(first["posts"]) == [own]
    assert late not in rest_of(reader, first)[0]
    drain()
    assert late in reader.poll(first["poll_cursor"])[0]


def test_a_full_timeline_gives_its_candidates_without_sql(reader, author, settings, monkeypatch):
    settings.FEED_TIMELINE_SIZE = 40
    monkeypatch.setattr(ranked, "MAX_CANDIDATES", 40)
    reader.follow(author)
    author.post_many(45)
    drain()
    assert sorted(reader.walk(mode="ranked")) == sorted(expected_feed(reader.id))
    with round_trips() as trips:
        reader.feed(mode="ranked")
    # The gate and the relationships; the timeline, posts, authors and snapshot.
    assert (len([sql for sql in trips.sql if "weightset" not in sql]), len(trips.redis)) == (2, 4)


@pytest.mark.parametrize(("most", "mode"), [(5, "chronological"), (10, "ranked")])
def test_a_first_page_that_the_rule_leaves_short_is_filled(
    reader, author, posts, monkeypatch, most, mode
):
    monkeypatch.setattr(ranked, "MAX_CANDIDATES", most)
    reader.mute(author)
    page = reader.feed(mode="ranked")
    assert (item_ids(page["posts"]), page["mode"], page["has_more"]) == (posts[:3], mode, False)
