"""With no worker running: taking away is immediate, and people see their own actions."""

import pytest

from outbox.invalidation import MAX_REPORTED
from outbox.models import Invalidation
from tests.support.people import item_ids
from tests.support.state import redis_down
from tests.support.workers import drain


@pytest.fixture(params=[1, 100], ids=["pulled", "pushed"])
def warm_post(request, reader, author, settings):
    settings.FEED_PULL_THRESHOLD = request.param
    reader.follow(author)
    reader.feed()
    post_id = author.post("first words")
    drain()
    assert texts_everywhere(reader, author, post_id) == ["first words"] * 4
    return post_id


def texts_everywhere(reader, author, post_id):
    lists = [
        reader.feed(),
        reader.get(f"{author.path}/posts"),
        reader.get("/v1/posts", ids=post_id),
    ]
    permalink = reader.send("GET", f"/v1/posts/{post_id}")
    posts = [post for page in lists for post in page["posts"] if post["post_id"] == post_id]
    return [post["content"] for post in posts + [permalink.json()] * (permalink.status_code == 200)]


def test_a_delete(reader, author, warm_post):
    author.delete(warm_post)
    assert texts_everywhere(reader, author, warm_post) == []


def test_an_edit(reader, author, warm_post):
    author.edit(warm_post, "second thoughts")
    assert texts_everywhere(reader, author, warm_post) == ["second thoughts"] * 4


@pytest.mark.parametrize("others_waiting", [0, MAX_REPORTED + 5])
def test_an_edit_that_redis_never_heard_of(reader, author, warm_post, others_waiting):
    Invalidation.objects.bulk_create(Invalidation(key=f"k{n}") for n in range(others_waiting))
    with redis_down():
        author.edit(warm_post, "second thoughts")
    assert texts_everywhere(reader, author, warm_post) == ["second thoughts"] * 4
    drain()
    assert texts_everywhere(reader, author, warm_post) == ["second thoughts"] * 4


def test_an_unfollow(reader, author, warm_post):
    with redis_down():
        reader.unfollow(author)
    assert reader.walk() == []


def test_an_unfollow_reaches_a_walk_under_way(reader, author, warm_post):
    reader.post()
    cursor = reader.feed(limit=1)["next_cursor"]
    reader.unfollow(author)
    assert reader.feed(cursor=cursor)["posts"] == []


def test_ones_own_post(reader, warm_post):
    with redis_down():
        own = reader.post()
    assert item_ids(reader.feed()["posts"]) == [own, warm_post]


def test_ones_own_follow(reader, other, warm_post):
    theirs = other.post()
    with redis_down():
        reader.follow(other)
    assert reader.walk() == [theirs, warm_post]
