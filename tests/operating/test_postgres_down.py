"""Promise 5 without PostgreSQL, and its limits."""

import socket
from contextlib import contextmanager
from unittest import mock

import pytest
from django.db import OperationalError, connection
from django.test import Client

from feedsite.database import forget_dropped_connection, query
from feedsite.launcher.ports import free_port
from feedsite.launcher.waiting import wait_until
from feedsite.postgres.connecting import BREAKER
from feedsite.postgres.patience import Deadline
from graph import passes
from graph.models import Token
from graph.service_keys import revoke_service_keys
from graph.tokens import revoke_token
from outbox.models import Event
from tests.support.people import Caller, Person, item_ids, number
from tests.support.state import another_connection, flush_redis
from tests.support.workers import drain, work_once


@contextmanager
def postgres_at(port):
    connection.close()
    try:
        with mock.patch.dict(connection.settings_dict, HOST="127.0.0.1", PORT=port):
            yield
    finally:
        BREAKER.reset()
        connection.close()


def postgres_down():
    return postgres_at(free_port())


@pytest.fixture
def posts(reader, author, other, settings):
    settings.FEED_PULL_THRESHOLD = 2
    reader.follow(author, other), author.follow(other)
    made = other.post_many(2) + author.post_many(3)
    drain()
    reader.feed()
    return sorted(made, reverse=True)


def test_a_recent_reader_gets_the_cached_feed_and_writes_get_503(reader, author, posts):
    reader.like(posts[0])
    poll = reader.feed()["poll_cursor"]
    with postgres_down():
        first = reader.feed(limit=3, mode="ranked")
        rest = reader.feed(cursor=first["next_cursor"])
        assert item_ids(first["posts"] + rest["posts"]) == posts
        assert (first["degraded"], first["mode"], first["posts"][0]["liked"]) == (
            True,
            "chronological",
            True,
        )
        assert reader.refused("GET", "/v1/feed", cursor=rest["next_cursor"])[0] == 503
        assert reader.poll(poll) == ([], poll)
        refused = reader.send("POST", "/v1/posts", {"content": "x"})
        assert (refused.status_code, refused["Retry-After"]) == (503, "2")
        assert [caller.refused("GET", "/v1/feed")[0] for caller in (author, Caller("x"))] == [
            503
        ] * 2
        assert Client().get("/readyz").json() == {"ready": True, "postgres": False, "redis": True}
    new = author.post()
    drain()
    assert (reader.poll(first["poll_cursor"])[0][0], reader.feed()["degraded"]) == (new, False)


REMOVALS = {
    "delete": lambda reader, author, service, post: author.delete(post),
    "edit": lambda reader, author, service, post: author.edit(post, "changed"),
    "takedown": lambda reader, author, service, post: service.take_down(post),
    "suspend the author": lambda reader, author, service, post: service.suspend(author),
    "suspend the reader": lambda reader, author, service, post: service.suspend(reader),
    "unfollow": lambda reader, author, service, post: reader.unfollow(author),
    "remove": lambda reader, author, service, post: author.ok("DELETE", "/v1/followers/@reader"),
    "mute": lambda reader, author, service, post: reader.mute(author),
    "mute a word": lambda reader, author, service, post: reader.mute_word("secret"),
    "be blocked": lambda reader, author, service, post: author.block(reader),
    "log out": lambda reader, author, service, post: reader.ok("DELETE", "/v1/tokens/current"),
    "revoke all": lambda reader, author, service, post: service.ok(
        "DELETE", f"{reader.path}/tokens"
    ),
    "new password": lambda reader, author, service, post: service.ok(
        "PATCH", reader.path, {"password": "a long and odd phrase"}
    ),
    "leave": lambda reader, author, service, post: reader.ok("DELETE", "/v1/users/me"),
}


@pytest.mark.parametrize("removal", REMOVALS)
def test_what_was_taken_away_before_the_outage_stays_away(reader, author, service, removal):
    reader.follow(author)
    post = author.post("a secret")
    drain()
    reader.feed()
    with postgres_down():
        assert "secret" in reader.send("GET", "/v1/feed").text
    REMOVALS[removal](reader, author, service, post)
    with postgres_down():
        assert "secret" not in reader.send("GET", "/v1/feed").text


def test_a_revocation_that_races_with_a_new_pass_wins(reader, posts):
    flush_redis()
    seal, token_id = passes._SEAL, Token.objects.get(account=reader.id).id

    def revoked_meanwhile(*arguments):
        revoke_token(token_id)
        return seal(*arguments)

    with mock.patch.object(passes, "_SEAL", revoked_meanwhile):
        reader.feed()
    Person(reader.account).feed()
    with postgres_down():
        assert reader.refused("GET", "/v1/feed")[0] == 503


def test_a_service_key_has_a_pass_for_each_user_it_read_as(reader, service, posts):
    backend = service.acting_as("@reader")
    backend.feed()
    with postgres_down():
        assert item_ids(backend.feed()["posts"]) == posts
        assert service.acting_as("@author").refused("GET", "/v1/feed")[0] == 503
    reader.edit_profile(handle="renamed")
    with postgres_down():
        assert backend.refused("GET", "/v1/feed")[0] == 503
    service.acting_as(reader).feed()
    revoke_service_keys("tests")
    with postgres_down():
        assert [c.refused("GET", "/v1/feed")[0] for c in (backend, service.acting_as(reader))] == [
            503
        ] * 2


def test_the_page_outlives_postgres_until_the_reader_logs_out(reader, posts):
    browser, copy = Client(), Client()
    browser.force_login(reader.account)
    browser.get("/")
    copy.cookies.load({"sessionid": browser.cookies["sessionid"].value})
    with postgres_down():
        page = copy.get("/").text
        assert ("having trouble" in page, posts[0] in page) == (True, True)
        assert copy.get("/settings").status_code == 503
    browser.post("/logout")
    with postgres_down():
        assert copy.get("/").status_code == 503


def test_a_hung_server_is_waited_for_once(reader, posts):
    with socket.create_server(("127.0.0.1", 0)) as silent, postgres_at(silent.getsockname()[1]):
        assert reader.feed()["degraded"]
        with mock.patch("psycopg.Connection.connect") as connect:
            assert reader.feed()["degraded"]
        assert (BREAKER.is_open, connect.called) == (True, False)


def test_a_statement_that_waits_for_a_lock_is_cancelled_and_others_go_on(reader, settings):
    with another_connection() as other:
        other.execute("LOCK TABLE posts_like")
        with pytest.raises(OperationalError), Deadline(0.2):
            query("SELECT FROM posts_like")
        forget_dropped_connection()
        assert wait_until(lambda: not query("SELECT FROM pg_locks WHERE NOT granted"), 5)
        assert wait_until(lambda: not BREAKER.is_open, 5)
        reader.get("/v1/users/me")


def test_a_readers_own_delivered_post_is_in_the_cached_feed(reader, posts):
    mine = reader.post()
    drain()
    with postgres_down():
        assert item_ids(reader.feed()["posts"]) == [mine, *posts]


def test_a_row_that_runs_out_of_time_holds_up_no_other(reader, author, other):
    reader.follow(author, other), reader.feed()
    drain()
    stuck, free = author.post(), other.post()
    with another_connection() as blocker, Deadline(0.2):
        blocker.execute("SELECT FROM posts_post WHERE id = %s FOR UPDATE", [number(stuck)])
        work_once()
    (row,) = Event.objects.filter(consumer="timelines")
    assert (row.subject_id, row.attempts, row.outages) == (number(stuck), 0, 1)
    assert "did not answer within 0.2 seconds" in row.last_error
    assert item_ids(reader.feed()["posts"]) == [free]
