from base64 import urlsafe_b64decode

import pytest

from graph.follows import follow
from posts import filling
from tests.oracle import expected_feed
from tests.support.people import item_ids, join, number
from tests.support.state import flush_redis, redis_down, round_trips, stored_timeline
from tests.support.workers import drain


def test_a_page_has_the_documented_shape(reader, author):
    reader.follow(author)
    post_id = author.post("hello", media_urls=["https://example.org/a.png"])
    page = reader.feed()
    assert page.pop("poll_cursor")
    assert page["posts"][0].pop("created_at").endswith("Z")
    assert page == {
        "posts": [
            {
                "item_id": post_id,
                "post_id": post_id,
                "author_id": author.user_id,
                "content": "hello",
                "media_urls": ["https://example.org/a.png"],
                "edited_at": None,
                "author": {
                    "user_id": author.user_id,
                    "handle": "author",
                    "display_name": "",
                    "avatar_url": None,
                    "is_private": False,
                },
                "like_count": 0,
                "reply_count": 0,
                "repost_count": 0,
                "liked": False,
                "reposted": False,
                "reply_to": None,
                "reposted_by": None,
                "reposted_at": None,
                "data": None,
            }
        ],
        "next_cursor": None,
        "has_more": False,
        "mode": "chronological",
        "degraded": False,
    }


@pytest.mark.parametrize("threshold", [1, 100], ids=["pulled", "pushed"])
def test_the_walk_goes_on_past_the_bound(reader, author, settings, threshold):
    settings.FEED_TIMELINE_SIZE, settings.FEED_PULL_THRESHOLD = 40, threshold
    reader.follow(author)
    reader.feed()
    posts = author.post_many(90)
    drain()
    assert len(stored_timeline(reader.id)) <= 40
    assert reader.walk(7) == posts


@pytest.mark.parametrize("limit", [1, 7])
def test_ties_keep_one_order_warm_and_cold(reader, author, other, service, limit):
    reader.follow(author, other)
    reader.feed()
    for person in (author, other):
        service.acting_as(person).post_many(50, created_at="2024-05-01T12:00:00Z")
    drain()
    warm = reader.walk(limit)
    flush_redis()
    assert len(set(warm)) == 100
    assert warm == reader.walk(limit) == expected_feed(reader.id)


def test_a_shallow_stream_does_not_hide_older_posts(reader, author, other, settings):
    settings.FEED_TIMELINE_SIZE, settings.FEED_PULL_THRESHOLD = 5, 2
    reader.follow(author, other)
    other.follow(author)
    reader.feed()
    quiet = other.post_many(2)
    loud = author.post_many(12)
    drain()
    assert stored_timeline(reader.id) == [int(post[2:]) for post in quiet]
    assert reader.walk(4) == loud + quiet


@pytest.mark.parametrize("limit", [1, 20])
def test_a_long_run_of_dropped_items_is_not_the_end(reader, author, monkeypatch, limit):
    monkeypatch.setattr(filling, "REFILLS", (5,))
    reader.follow(author)
    kept, dropped = author.post_many(5), author.post_many(60)
    reader.feed()
    for post_id in dropped:
        author.delete(post_id)
    first = reader.feed(limit=limit)
    assert (first["posts"], first["has_more"]) == ([], True)
    assert reader.walk(limit) == kept


def test_a_full_last_page_says_it_is_the_last(reader):
    reader.post_many(4)
    assert reader.feed(limit=4)["has_more"] is False


def test_new_posts_do_not_shift_later_pages(reader):
    older = reader.post_many(4)
    first = reader.feed(limit=2)
    reader.post_many(3)
    assert item_ids(reader.feed(cursor=first["next_cursor"])["posts"]) == older[2:]


def test_limit_defaults_to_20_and_is_capped_at_50(reader):
    reader.post_many(51)
    assert len(reader.feed()["posts"]) == 20
    assert len(reader.feed(limit=1000)["posts"]) == 50


@pytest.mark.parametrize(
    "query",
    [{"limit": "0"}, {"limit": "-1"}, {"limit": "²"}, {"limit": "9" * 5000}, {"mode": "best"}],
)
def test_a_bad_parameter_is_named(reader, query):
    assert reader.refused("GET", "/v1/feed", **query) == (400, "invalid", *query)


def test_a_cursor_opens_only_for_its_reader_and_purpose(reader, other):
    reader.post_many(2)
    page = reader.feed(limit=1)
    cursor = page["next_cursor"]
    altered = cursor[:20] + ("A" if cursor[20] != "A" else "B") + cursor[21:]
    for caller, bad in [
        (other, cursor),
        (reader, page["poll_cursor"]),
        (reader, altered),
        (reader, "é\0"),
        (reader, "a"),
    ]:
        assert caller.refused("GET", "/v1/feed", cursor=bad) == (400, "invalid_cursor", "cursor")
    assert reader.refused("GET", "/v1/feed", since=cursor) == (400, "invalid_cursor", "since")
    assert reader.refused("GET", f"{reader.path}/posts", cursor=cursor)[1] == "invalid_cursor"


def test_feeds_and_posting_work_without_redis(reader, author):
    reader.follow(author)
    with redis_down():
        posts = author.post_many(3)
        assert reader.walk(2) == posts


@pytest.mark.parametrize("celebrities", [0, 12])
def test_a_warm_page_is_one_statement_and_three_round_trips(reader, author, settings, celebrities):
    settings.FEED_PULL_THRESHOLD = 2
    reader.follow(author)
    stars = [join(f"star_{index}") for index in range(celebrities)]
    for star in stars:
        reader.follow(star)
        follow(author.id, star.id)
    reader.feed()
    for person in (author, *stars):
        person.post_many(3)
    drain()
    reader.feed()
    with round_trips() as trips:
        page = reader.feed(limit=50)
    assert len(page["posts"]) == 3 * (celebrities + 1)
    assert (len(trips.sql), trips.redis) == (1, ["MGET"] * 3)


def test_a_cold_page_takes_a_fixed_number_of_statements(reader):
    for index in range(8):
        person = join(f"person_{index}")
        reader.follow(person)
        person.post_many(2)
    drain()
    flush_redis()
    with round_trips() as trips:
        assert len(reader.feed()["posts"]) == 16
    # The gate, relationships, marks, the timeline, the reader's stream, posts and profiles.
    assert len(trips.sql) == 9  # Two of them are for the pass.


def test_a_cursor_does_not_spell_out_the_ids_it_holds(reader):
    newest, _ = reader.post_many(2)
    raw = urlsafe_b64decode(reader.feed(limit=1)["next_cursor"] + "==")
    assert number(newest).to_bytes(8) not in raw
