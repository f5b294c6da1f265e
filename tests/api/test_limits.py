import time

import pytest
from django.test import Client

from graph.accounts import create_account
from tests.support.people import Caller
from tests.support.state import flush_redis, redis_down
from tests.support.workers import at_once

PASSWORD = "a long and odd phrase"


@pytest.fixture
def limit(site, settings):
    def limit(activity, count, seconds=60):
        settings.FEED_RATES = {**settings.FEED_RATES, activity: (count, seconds)}

    return limit


@pytest.mark.parametrize(
    ("activity", "method", "path", "body"),
    [
        ("read", "GET", "/v1/feed", None),
        ("read", "GET", "/v1/users/me/posts", None),
        ("post", "POST", "/v1/posts", {"content": "x"}),
        ("follow", "PUT", "/v1/users/@author/follow", None),
        ("engage", "PUT", "/v1/users/@author/mute", None),
        ("report", "POST", "/v1/reports", {"user_id": "@author", "reason": "spam"}),
    ],
)
def test_exactly_the_allowance_of_a_burst_gets_through(
    limit, reader, author, other, service, activity, method, path, body
):
    limit(activity, 5)
    answers = at_once(20, lambda _: reader.send(method, path, body))
    refused = [answer for answer in answers if answer.status_code >= 300]
    assert [answer.status_code for answer in refused] == [429] * 15
    assert all(0 < int(answer["Retry-After"]) <= 60 for answer in refused)
    other.ok(method, path, body)
    for _ in range(7):
        service.acting_as(reader).ok(method, path, body)


def test_waiting_as_told_works(limit, reader):
    limit("read", 1, seconds=1)
    reader.feed()
    time.sleep(int(reader.send("GET", "/v1/feed")["Retry-After"]) + 0.01)
    reader.feed()


def test_limits_can_be_turned_off(limit, reader, settings):
    limit("read", 1)
    settings.FEED_RATE_LIMITS = False
    assert reader.walk() == reader.walk() == []


def log_in(door, password, handle="ada", address="192.0.2.1"):
    client, headers = Client(REMOTE_ADDR=address), {"X-Forwarded-For": str(time.time())}
    if door == "/v1/tokens":
        return client.post(
            door, {"handle": handle, "password": password}, "application/json", headers=headers
        )
    return client.post(door, {"username": handle, "password": password}, headers=headers)


@pytest.mark.parametrize("door", ["/v1/tokens", "/login", "/admin/login/"])
def test_every_login_shares_one_allowance_of_failures(limit, door):
    create_account("ada", password=PASSWORD)
    limit("login", 3)
    for password in ("x", "x", PASSWORD, "x", "x", "x"):
        assert log_in("/v1/tokens", password, "ADA").status_code != 429
    locked = log_in(door, PASSWORD)
    assert (locked.status_code, "Retry-After" in locked) == (429, True)
    assert log_in("/v1/tokens", PASSWORD, address="192.0.2.2").status_code == 201


def test_guesses_spread_over_handles_or_addresses_are_limited(limit, service):
    limit("login_address", 2), limit("login_handle", 2)
    by_handle = [log_in("/login", "x", f"h{n}", f"2001:db8::{n}").status_code for n in range(3)]
    by_address = [log_in("/login", "x", address=f"192.0.2.{n}").status_code for n in range(3)]
    assert by_handle == by_address == [200, 200, 429]
    for index in range(3):
        assert (
            service.refused("POST", "/v1/tokens", {"handle": f"b{index}", "password": "x"})[0]
            == 401
        )


def test_without_redis_logins_are_still_limited_and_the_rest_goes_on(limit, reader):
    create_account("ada", password=PASSWORD)
    limit("post", 1), limit("login", 2)
    with redis_down():
        statuses = [log_in("/v1/tokens", word).status_code for word in (PASSWORD, "x", "x", "x")]
        assert statuses == [201, 401, 401, 429]
        assert len(reader.post_many(2)) == 2
    flush_redis()
    assert log_in("/login", PASSWORD).status_code == 429


def test_pages_and_sign_up_are_limited(limit, reader, settings):
    limit("read", 1), limit("post", 1), limit("signup", 1)
    settings.FEED_OPEN_SIGNUP = True
    browser = Client()
    browser.force_login(reader.account)
    assert [browser.post("/compose", {"content": "x"}).status_code for _ in range(2)] == [302, 429]
    assert [browser.get("/").status_code for _ in range(2)] == [200, 429]
    assert [Caller().send("POST", "/v1/users", {"handle": h}).status_code for h in "ab"] == [
        201,
        429,
    ]
