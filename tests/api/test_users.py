import pytest

from graph import follows
from tests.support.people import Caller, join
from tests.support.workers import at_once

PASSWORD = "a long and odd phrase"


def test_a_service_key_creates_a_user(service):
    fields = {"handle": "Ada_1", "display_name": "Ada ✨", "external_id": "crm/7 é"}
    response = service.send("POST", "/v1/users", fields)
    user = response.json()
    assert response.status_code == 201
    assert {name: user[name] for name in fields} == {**fields, "handle": "ada_1"}
    for name in (user["user_id"], "@ADA_1", "ext:crm/7 é"):
        assert service.get(f"/v1/users/{name}") == user
        as_user = service.acting_as(name.encode().decode("latin-1"))
        assert as_user.get("/v1/users/me")["user_id"] == user["user_id"]
    assert service.get("/v1/users/ext:crm/7 é/posts")["posts"] == []


@pytest.mark.parametrize(
    ("fields", "error"),
    [
        ({}, (400, "required", "handle")),
        ({"handle": "a b"}, (400, "invalid", "handle")),
        ({"handle": "a" * 31}, (400, "invalid", "handle")),
        ({"handle": "ada\n"}, (400, "invalid", "handle")),
        ({"handle": "\u212aelvin"}, (400, "invalid", "handle")),
        ({"handle": "READER"}, (409, "handle_taken", "handle")),
        ({"handle": "a", "external_id": "reader"}, (409, "external_id_taken", "external_id")),
        ({"handle": "a", "external_id": "x" * 256}, (400, "too_long", "external_id")),
        ({"handle": "a", "password": "password"}, (400, "weak_password", "password")),
        ({"handle": "a", "avatar_url": "javascript:alert(1)"}, (400, "invalid", "avatar_url")),
        ({"handle": "a", "is_superuser": True}, (400, "unknown_field", "is_superuser")),
    ],
)
def test_a_bad_user_is_refused_by_field(service, reader, fields, error):
    assert service.refused("POST", "/v1/users", fields) == error


def test_sign_up_is_closed_until_opened(reader, settings):
    fields = {"handle": "new", "password": PASSWORD}
    assert Caller().refused("POST", "/v1/users", fields)[0] == 401
    assert reader.refused("POST", "/v1/users", fields)[:2] == (403, "service_key_required")
    settings.FEED_OPEN_SIGNUP = True
    assert Caller().refused("POST", "/v1/users", {**fields, "external_id": "x"})[0] == 401
    assert Caller().ok("POST", "/v1/users", fields)["handle"] == "new"


def test_external_ids_are_hidden_from_users_unless_a_setting_shows_them(reader, author, settings):
    assert "external_id" not in reader.get(author.path)
    assert reader.refused("GET", "/v1/users/ext:author")[:2] == (403, "service_key_required")
    settings.FEED_SHOW_EXTERNAL_IDS = True
    assert reader.get("/v1/users/ext:author")["external_id"] == "author"


@pytest.mark.parametrize(
    ("name", "status"),
    [
        ("@nobody", 404),
        ("u_1", 404),
        ("u_" + "9" * 30, 404),
        ("@%00", 404),
        ("ext:%00", 400),
        ("ada", 400),
    ],
)
def test_a_name_that_finds_no_one(service, name, status):
    assert service.refused("GET", f"/v1/users/{name}")[0] == status


def test_following_is_repeatable_and_counted(reader, author):
    reader.follow(author, author)
    seen, seeing = reader.get(author.path), author.get(reader.path)
    assert (seen["follower_count"], seen["following"], seen["followed_by"]) == (1, True, False)
    assert (seeing["following_count"], seeing["followed_by"]) == (1, True)
    reader.unfollow(author), reader.unfollow(author)
    assert (
        reader.get(author.path)["follower_count"] == author.get(reader.path)["following_count"] == 0
    )


def test_following_oneself_or_past_the_limit_is_refused(reader, author, other, monkeypatch):
    monkeypatch.setattr(follows, "MAX_FOLLOWING", 1)
    assert reader.refused("PUT", "/v1/users/me/follow")[:2] == (400, "self_follow")
    reader.follow(author, author)
    assert reader.refused("PUT", f"{other.path}/follow")[:2] == (400, "too_many_follows")
    assert reader.get(other.path)["following"] is False


def test_everyone_following_everyone_at_once_neither_deadlocks_nor_miscounts(site):
    people = [join(f"person_{index}") for index in range(6)]
    at_once(6, lambda me: people[me].follow(*people[me + 1 :], *people[:me]))
    for person in people:
        user = person.get("/v1/users/me")
        assert (user["follower_count"], user["following_count"]) == (5, 5)


def test_follower_lists_page_newest_first(author):
    people = [join(f"person_{index}") for index in range(5)]
    for person in reversed(people):
        person.follow(author)
        author.follow(person)
    for name in ("followers", "following"):
        listed = author.collect(f"{author.path}/{name}", "users", limit=2)
        assert [user["handle"] for user in listed] == [person.handle for person in people]
