"""The feed rule's corners, each with the caches warm."""

from datetime import timedelta

import pytest
from django.utils import timezone

from posts import marks
from posts.reposters import MAX_REPOSTERS
from tests.oracle import expected_feed
from tests.support.people import join
from tests.support.state import round_trips
from tests.support.workers import drain
from timelines.rule import window_start


@pytest.fixture
def third(site):
    return join("third")


def feed(person, limit=20):
    drain()
    walked = person.walk(limit)
    assert walked == expected_feed(person.id)
    return walked


@pytest.mark.parametrize("limit", [1, 20])
def test_a_muted_flood_does_not_look_like_the_end(reader, author, other, limit):
    reader.follow(author, other)
    quiet, loud = author.post_many(5), other.post_many(200)
    assert feed(reader)[:200] == loud
    reader.mute(other)
    assert feed(reader, limit) == quiet


@pytest.mark.parametrize("avoid", ["mute", "block"])
def test_a_repost_does_not_get_round_a_mute_or_a_block(reader, author, other, avoid):
    reader.follow(other)
    earlier, later = author.post(), author.post()
    repost = other.repost(earlier)
    assert feed(reader) == [repost]
    getattr(reader, avoid)(author)
    other.repost(later)
    assert reader.walk() == feed(reader) == []


def test_a_repost_is_shown_as_its_original(reader, author, other):
    reader.follow(other)
    post_id = author.post("original")
    repost = other.repost(post_id)
    drain()
    (shown,) = reader.feed()["posts"]
    assert (shown["item_id"], shown["post_id"], shown["content"]) == (repost, post_id, "original")
    assert (shown["author"]["handle"], shown["reposted_by"]["handle"]) == ("author", "other")
    assert shown["reposted_at"] >= shown["created_at"]
    assert reader.view(repost) == shown


@pytest.mark.parametrize("strangers", [0, 5, MAX_REPOSTERS])
def test_undoing_reposts_one_by_one(reader, author, other, third, strangers):
    reader.follow(other, third)
    post_id = author.post()
    for index in range(strangers):
        join(f"stranger_{index}").repost(post_id)
    first = other.repost(post_id)
    assert feed(reader) == [first]
    second = third.repost(post_id)
    assert feed(reader) == [first]
    other.undo_repost(post_id)
    assert reader.walk() == feed(reader) == [second]
    third.undo_repost(post_id)
    assert reader.walk() == feed(reader) == []
    assert reader.view(post_id)["repost_count"] == strangers


def test_an_earlier_repost_that_is_muted_or_suspended_hides_nothing(
    reader, author, other, third, service
):
    reader.follow(other, third)
    post_id = author.post()
    first, second = other.repost(post_id), third.repost(post_id)
    service.suspend(other)
    assert feed(reader) == [second]
    service.unsuspend(other)
    assert feed(reader) == [first]
    reader.mute(other)
    assert feed(reader) == [second]


@pytest.mark.parametrize(("minutes", "repeated"), [(-1, False), (1, True)])
def test_a_post_comes_round_again_after_a_week(reader, author, other, service, minutes, repeated):
    reader.follow(author, other)
    moment = timezone.now() - timedelta(hours=168, minutes=minutes)
    post_id = service.acting_as(author).post(created_at=moment.isoformat())
    repost = other.repost(post_id)
    assert feed(reader) == [repost] * repeated + [post_id]


def test_exactly_a_week_older_is_outside_the_window():
    class Item:
        id = (168 * 3600 * 1000 + 5) << 20 | 7

    assert window_start(Item) == 6 << 20


def test_which_replies_belong(reader, author, other, third):
    reader.follow(author, other)
    roots = {person: person.post() for person in (reader, author, other, third)}
    replies = {person: author.reply(root) for person, root in roots.items()}
    own = reader.reply(roots[third])

    def answered():
        return {person for person, reply in replies.items() if reply in feed(reader)}

    assert own in feed(reader)
    assert answered() == {reader, author, other}
    other.delete(roots[other])
    assert answered() == {reader, author, other}
    reader.mute(other)
    assert answered() == {reader, author}


def test_replies_to_an_erased_account_are_no_longer_in_its_followers_feeds(reader, author, other):
    reader.follow(author, other)
    reply = author.reply(other.post())
    assert reply in feed(reader)
    other.ok("DELETE", "/v1/users/me")
    assert feed(reader) == []
    assert reader.view(reply)


def test_a_repost_of_a_reply_is_not_judged_as_a_reply(reader, author, other, third):
    reader.follow(author, other)
    repost = other.repost(author.reply(third.post()))
    assert feed(reader) == [repost]


def test_muted_words_spare_ones_own_posts_and_permalinks(reader, author, other):
    reader.follow(author)
    own, theirs = reader.post("Tea!"), author.post("more TEA")
    author.repost(other.post("tea, too"))
    drain()
    word = reader.mute_word("tea")
    assert reader.walk() == [own]
    assert reader.view(theirs)
    reader.ok("DELETE", f"/v1/muted-words/{word}")
    assert len(reader.walk()) == 3


def test_going_private_hides_earlier_reposts_from_strangers(reader, author, other):
    reader.follow(other)
    other.follow(author)
    other.repost(post_id := author.post())
    assert feed(reader)
    author.edit_profile(is_private=True)
    assert reader.walk() == reader.collect(f"{other.path}/posts") == []
    assert reader.view(post_id) is None
    assert other.view(post_id)


def test_marks_on_posts_older_than_those_cached(reader, author, monkeypatch):
    monkeypatch.setattr(marks, "MAX_CACHED", 2)
    reader.follow(author)
    posts = author.post_many(8)
    for post_id in posts[::2]:
        reader.like(post_id)
    reader.repost(posts[-1])
    walked = reader.collect("/v1/feed", limit=1)
    assert [post["liked"] for post in walked] == [True, False] * 4
    assert [post["reposted"] for post in walked] == [False] * 7 + [True]


def test_a_rich_warm_page_keeps_its_budget(reader, author, other, third):
    stranger = join("stranger")
    reader.follow(author, other, third)
    reader.mute(third), reader.block(join("pest")), reader.mute_word("spoiler")
    for index in range(12):
        reader.like(post_id := author.post())
        other.reply(post_id)
        other.repost(elsewhere := stranger.post())
        if index % 2:
            third.post(), author.post("a spoiler")
    for statements in (1, 2):
        drain()
        reader.feed()
        with round_trips() as trips:
            assert len(reader.feed()["posts"]) == 20
        assert (len(trips.sql), trips.redis) == (statements, ["MGET"] * 3)
        author.repost(elsewhere)
