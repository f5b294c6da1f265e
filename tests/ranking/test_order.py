from datetime import timedelta

import pytest
from django.utils import timezone

from outbox.models import Event
from posts.outlines import Outlines, table_of
from posts.records import PostRecord
from ranking.decay import NO_STRENGTH, relationship_at, strength_of
from ranking.features import IDS_AN_HOUR, Shortlist, features_of
from ranking.models import Affinity, Interaction
from ranking.scoring import Weights, score
from tests.support.factories import add_followers
from tests.support.people import item_ids, join
from tests.support.workers import drain, run_handler


def top(reader, **query):
    drain()
    page = reader.feed(mode="ranked", **query)
    assert (page["mode"], page["degraded"]) == ("ranked", False)
    return page["posts"]


def parts_of(reader, post_id):
    return next(p["score_parts"] for p in top(reader, explain="true") if p["item_id"] == post_id)


def ago(**amount):
    return (timezone.now() - timedelta(**amount)).isoformat()


def test_a_new_reader_gets_the_newest_first(reader, service):
    assert top(reader) == []
    posts = []
    for hours in (1, 5, 30):
        reader.follow(person := join(f"person_{hours}"))
        posts.append(service.acting_as(person).post(created_at=ago(hours=hours)))
    assert item_ids(top(reader)) == posts


def test_a_loud_author_does_not_bury_a_quiet_one(reader, author, other, service):
    reader.follow(author, other)
    quiet = service.acting_as(other).post(created_at=ago(days=1))
    for post_id in author.post_many(50)[:10]:
        reader.like(post_id)
    assert quiet in item_ids(top(reader))


@pytest.mark.parametrize("action", ["like", "reply", "repost"])
@pytest.mark.parametrize("direction", ["outgoing", "incoming"])
def test_an_interaction_either_way_lifts_an_author(reader, author, other, action, direction):
    reader.follow(author, other)
    actor, target = (reader, author) if direction == "outgoing" else (author, reader)
    getattr(actor, action)(target.post())
    friend, stranger = author.post(), other.post()
    assert (
        parts_of(reader, friend)["relationship"] > parts_of(reader, stranger)["relationship"] == 0
    )


def test_events_count_once_in_any_order_and_undoing_takes_them_back(reader, author):
    reader.like(post_id := author.post())
    reply = reader.reply(post_id)
    events = list(Event.objects.filter(consumer="affinity").order_by("-id"))
    for event in events * 2:
        run_handler(event)
    assert Affinity.objects.get().overall == pytest.approx(4, abs=0.01)
    reader.unlike(post_id), reader.delete(reply)
    drain()
    run_handler(events[0])
    assert not Affinity.objects.exists()


def test_a_deleted_accounts_relationships_are_erased(reader, author):
    reader.like(author.post()), author.like(reader.post())
    drain()
    author.ok("DELETE", "/v1/users/me")
    drain()
    assert (Affinity.objects.count(), Interaction.objects.count()) == (0, 0)


def test_engagement_is_relative_to_the_audience(reader, author, other):
    reader.follow(author, other)
    add_followers(other.id, 500)
    modest, famous = author.post(), other.post()
    for fan in [join(f"fan_{index}") for index in range(3)]:
        fan.like(modest), fan.like(famous)
    assert parts_of(reader, modest)["engagement"] > parts_of(reader, famous)["engagement"] > 0


def test_ones_own_new_post_comes_first_and_an_older_one_does_not(reader, author, service):
    reader.follow(author)
    reader.like(author.post())
    own = reader.post()
    service.acting_as(reader).post(created_at=ago(hours=2))
    assert [post["author_id"] for post in top(reader)] == [
        reader.user_id,
        author.user_id,
        reader.user_id,
    ]
    assert top(reader)[0]["item_id"] == own


def test_relationships_fade():
    strength = strength_of([("like", 0.0), ("reply", 1.0)])
    now, in_a_year = (relationship_at(hours, strength, NO_STRENGTH) for hours in (1, 365 * 24))
    assert now[0] > 0.5
    assert in_a_year[0] < 0.01


def test_no_signal_keeps_an_old_post_on_top():
    now = 500_000
    most = dict.fromkeys(["like_count", "reply_count", "repost_count"], 10**9)
    adored = PostRecord((now - 365 * 24) * IDS_AN_HOUR, 1, False, media_urls=("a",), **most)
    posts = Outlines(*table_of([PostRecord(now * IDS_AN_HOUR, 2, False), adored]))
    items = features_of(3, Shortlist(posts, posts, list), {1: (1, 1, 1)}, now)
    new, old = sum(score(items, Weights()).values())
    assert (items.lately.tolist(), new > old) == ([0, 1], True)


def test_the_parts_reproduce_each_score_and_the_scores_the_order(reader, author, other):
    reader.follow(author, other)
    reader.like(author.post_many(6)[3])
    other.post(media_urls=["https://example.org/a.png"]), other.repost(join("third").post())
    drain()
    posts = reader.collect("/v1/feed", mode="ranked", explain="true", limit=3)
    scores = [post["score"] for post in posts]
    assert (len(posts), scores) == (8, sorted(scores, reverse=True))
    for post in posts:
        assert list(post["score_parts"]) == [
            "recency",
            "relationship",
            "engagement",
            "content",
            "own",
            "diversity",
        ]
        assert post["score"] == pytest.approx(sum(post["score_parts"].values()))
    assert "score" not in top(reader)[0]


def test_a_reply_that_is_taken_down_stops_counting(reader, author, service):
    reply = author.reply(reader.post())
    for decide, count in ((service.take_down, 0), (service.restore, 1)):
        decide(reply)
        drain()
        assert Affinity.objects.count() == count
