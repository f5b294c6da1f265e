from datetime import timedelta
from unittest import mock

import pytest
from django.utils import timezone

from feedsite.database import query
from outbox.models import Event
from posts.models import Post
from tests.support.people import item_ids, number
from tests.support.workers import at_once

PICTURE = "https://example.org/a.png"
KEY = {"Idempotency-Key": "k1"}


@pytest.mark.parametrize("content", ["  spaced \n", "<b>'; --%s {x}</b>", "🦈" * 5000, "مرحبا"])
def test_text_comes_back_as_sent(author, reader, content):
    assert reader.get(f"/v1/posts/{author.post(content)}")["content"] == content


@pytest.mark.parametrize(
    ("fields", "code", "field"),
    [
        ({}, "empty_post", "content"),
        ({"content": " \n"}, "empty_post", "content"),
        ({"content": "x" * 5001}, "too_long", "content"),
        ({"content": "a\0b"}, "invalid", "content"),
        ({"content": 5}, "invalid", "content"),
        ({"content": None}, "invalid", "content"),
        ({"media_urls": [PICTURE] * 5}, "invalid", "media_urls"),
        ({"media_urls": [0] * 300_000}, "invalid", "media_urls"),
        ({"content": "x", "reply_to": 5}, "invalid", "reply_to"),
        ({"content": "x", "created_at": "0001-01-01T00:00:00+14:00"}, "invalid", "created_at"),
        ({"media_urls": PICTURE}, "invalid", "media_urls"),
        ({"media_urls": ["http://example.org/a"]}, "invalid", "media_urls"),
        ({"media_urls": ["https://"]}, "invalid", "media_urls"),
        ({"media_urls": ["https://[x"]}, "invalid", "media_urls"),
        ({"media_urls": ["https://a.example\\@b.example/"]}, "invalid", "media_urls"),
        ({"content": "x", "created_at": "soon"}, "invalid", "created_at"),
        ({"contents": "x"}, "unknown_field", "contents"),
    ],
)
def test_a_bad_post_is_refused_by_field(author, fields, code, field):
    assert author.refused("POST", "/v1/posts", fields) == (400, code, field)
    assert not Post.objects.exists()


def test_only_a_service_key_backdates(author, service):
    fields = {"content": "x", "created_at": "2020-02-03T04:05:06.789+01:00"}
    backend = service.acting_as(author)
    assert backend.ok("POST", "/v1/posts", fields)["created_at"] == "2020-02-03T03:05:06.789Z"
    assert author.ok("POST", "/v1/posts", fields)["created_at"] > "2026"
    for moment in ("1969-12-31T00:00:00Z", (timezone.now() + timedelta(hours=1)).isoformat()):
        assert (
            backend.refused("POST", "/v1/posts", {**fields, "created_at": moment})[2]
            == "created_at"
        )


def test_a_backdated_post_whose_id_is_taken_draws_another(author, service):
    backend = service.acting_as(author)
    first = backend.post(created_at="2020-01-01T00:00:00Z")
    query("SELECT setval('feed_id_sequence', %(at)s, false)", {"at": number(first) % 2**20})
    assert backend.post(created_at="2020-01-01T00:00:00Z") != first


def test_a_post_and_its_event_commit_together(author):
    with mock.patch("posts.writing.emit", side_effect=RuntimeError):
        author._client.raise_request_exception = False
        assert author.refused("POST", "/v1/posts", {"content": "x"}, KEY)[0] == 500
    assert not Post.objects.exists()
    post_id = author.ok("POST", "/v1/posts", {"content": "x"}, KEY)["post_id"]
    assert Event.objects.get().subject_id == number(post_id)


def test_ten_concurrent_retries_make_one_post(author):
    answers = at_once(10, lambda _: author.send("POST", "/v1/posts", {"content": "x"}, KEY))
    assert [answer.status_code for answer in answers] == [201] * 10
    assert len({answer.content for answer in answers}) == 1
    assert sum("Idempotent-Replayed" in answer for answer in answers) == 9
    assert (
        Post.objects.count() == Event.objects.count() == author.get(author.path)["post_count"] == 1
    )


def test_a_key_belongs_to_one_author_and_one_body(author, other):
    post_id = author.ok("POST", "/v1/posts", {"content": "x"}, KEY)["post_id"]
    assert other.ok("POST", "/v1/posts", {"content": "x"}, KEY)["post_id"] != post_id
    refusal = author.refused("POST", "/v1/posts", {"content": "y"}, KEY)
    assert refusal == (409, "idempotency_key_reused", "Idempotency-Key")
    author.edit(post_id, "edited")
    assert author.ok("POST", "/v1/posts", {"content": "x"}, KEY)["post_id"] == post_id


def test_a_retry_does_not_bring_back_a_deleted_post(author):
    author.delete(author.ok("POST", "/v1/posts", {"content": "x"}, KEY)["post_id"])
    assert author.refused("POST", "/v1/posts", {"content": "x"}, KEY)[:2] == (409, "post_deleted")
    assert author.walk() == []


def test_an_edit_changes_only_what_it_names(author):
    post_id = author.post("x", media_urls=[PICTURE])
    assert author.edit(post_id, "x")["edited_at"] is None
    edited = author.edit(post_id, "")
    assert (edited["media_urls"], bool(edited["edited_at"])) == ([PICTURE], True)
    assert author.refused("PATCH", f"/v1/posts/{post_id}", {"media_urls": []})[1] == "empty_post"


def test_only_the_author_or_the_backend_changes_a_post(author, other, service):
    path = f"/v1/posts/{author.post()}"
    for stranger in (other, service.acting_as(other)):
        assert stranger.refused("PATCH", path, {"content": "mine"})[:2] == (403, "not_yours")
        assert stranger.refused("DELETE", path)[0] == 403
    service.ok("DELETE", path)
    for method in ("GET", "PATCH", "DELETE"):
        assert author.refused(method, path)[0] == 404
    assert Post.objects.get().content == ""


def test_several_posts_load_in_the_order_asked(author, reader):
    third, second, first = author.post_many(3)
    author.delete(second)
    ids = f"{first},p_1,{second},{third},{first}"
    assert item_ids(reader.get("/v1/posts", ids=ids)["posts"]) == [first, third]
    for bad in (None, "1", ",".join([first] * 51)):
        assert reader.refused("GET", "/v1/posts", ids=bad) == (400, "invalid", "ids")


def test_an_author_page_walks_to_the_first_post(author, other, reader):
    posts = author.post_many(7)
    other.post()
    author.delete(posts.pop(2))
    assert item_ids(reader.collect(f"{author.path}/posts", limit=3)) == posts
