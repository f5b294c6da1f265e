import pytest
from django.test import Client

from feedsite.errors import NotFound
from graph import erasure
from graph.accounts import create_account
from graph.editing import update_profile
from graph.follows import follow
from graph.gate import viewer_for
from graph.models import Account
from posts import removal
from posts.likes import like
from posts.writing import Draft, create_post
from tests.support.people import Caller, Person, join, number
from tests.support.state import everything_stored, redis_keys
from tests.support.workers import drain, work_once

OLD, NEW = "a long and odd phrase", "another long odd phrase"


@pytest.fixture
def ada(site):
    return Person(create_account("ada", password=OLD))


def test_a_profile_edit_shows_at_once_beside_cached_posts(reader, author):
    reader.follow(author)
    author.post()
    reader.feed()
    assert author.edit_profile(handle="Writer", display_name="A. Writer", bio="x")["bio"] == "x"
    shown = reader.feed()["posts"][0]["author"]
    assert (shown["handle"], shown["display_name"]) == ("writer", "A. Writer")
    assert author.refused("PATCH", author.path, {"handle": "READER"}) == (
        409,
        "handle_taken",
        "handle",
    )


def test_a_password_change_ends_other_tokens_and_logins(ada):
    phone, browser = Person(ada.account), Client()
    browser.login(username="ada", password=OLD)
    for current, status in (({}, 400), ({"current_password": "wrong"}, 403)):
        refusal = ada.refused("PATCH", ada.path, {"password": NEW, **current})
        assert refusal[::2] == (status, "current_password")
    assert (phone.walk(), browser.get("/").status_code) == ([], 200)
    ada.edit_profile(password=NEW, current_password=OLD)
    assert (ada.walk(), phone.refused("GET", "/v1/feed")[0]) == ([], 401)
    assert browser.get("/").status_code == 302
    assert Caller().refused("POST", "/v1/tokens", {"handle": "ada", "password": OLD})[0] == 401
    Caller(Caller().ok("POST", "/v1/tokens", {"handle": "ada", "password": NEW})["token"]).feed()


def test_a_refused_edit_leaves_the_password_alone(ada, reader):
    ada.refused("PATCH", ada.path, {"password": NEW, "current_password": OLD, "handle": "reader"})
    assert Account.objects.get(id=ada.id).check_password(OLD)


def test_djangos_own_password_forms_end_tokens_and_overwrite_nothing(ada, reader):
    loaded_earlier = Account.objects.get(id=ada.id)
    reader.follow(ada)
    loaded_earlier.set_password(NEW)
    loaded_earlier.save()
    assert ada.refused("GET", "/v1/feed")[0] == 401
    assert reader.get(ada.path)["follower_count"] == 1


def test_a_deleted_account_is_hidden_at_once_and_then_erased(reader, other, service, monkeypatch):
    monkeypatch.setattr(removal, "BATCH_SIZE", 2)
    monkeypatch.setattr(erasure, "BATCH_SIZE", 1)
    leaver = join("telltale", bio="telltale bio")
    reader.follow(leaver), leaver.follow(reader, other), leaver.mute(other), other.mute(leaver)
    leaver.mute_word("telltale word")
    kept = reader.post()
    posts = [leaver.post("telltale text") for _ in range(5)] + [leaver.reply(kept, "telltale")]
    leaver.like(kept), leaver.repost(kept), leaver.feed()
    drain()
    assert len(reader.walk()) == 7
    assert "telltale" in everything_stored()

    leaver.ok("DELETE", "/v1/users/me")
    assert (reader.walk(), reader.view(posts[0])) == ([kept], None)
    assert reader.get(f"{reader.path}/followers")["users"] == other.get("/v1/mutes")["users"] == []
    assert leaver.refused("GET", "/v1/feed")[0] == 401
    assert service.refused("GET", leaver.path)[0] == 404
    assert service.acting_as(leaver).refused("GET", "/v1/feed")[0] == 404

    assert sum(1 for _ in range(20) if work_once()) > 3
    other.post()
    drain()
    assert "telltale" not in everything_stored()
    assert [key for key in redis_keys() if key.endswith(b"%d" % leaver.id)] == []
    post, user = reader.view(kept), reader.get(reader.path)
    assert (post["like_count"], post["reply_count"], post["repost_count"]) == (0, 0, 0)
    assert (user["follower_count"], user["following_count"]) == (0, 0)
    service.ok("POST", "/v1/users", {"handle": "telltale", "external_id": "telltale"})


def test_a_write_that_loses_the_race_with_a_deletion_is_refused(author, reader):
    viewer, post_id = viewer_for(author.id), number(reader.post())
    author.ok("DELETE", "/v1/users/me")
    for write in (
        lambda: create_post(viewer, Draft("late")),
        lambda: like(viewer, post_id),
        lambda: follow(author.id, reader.id),
        lambda: update_profile(author.id, bio="late"),
    ):
        with pytest.raises(NotFound):
            write()
