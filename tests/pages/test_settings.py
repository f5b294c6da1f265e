import re

import pytest
from django.test import Client

from graph.models import Account, MutedWord, Token
from tests.pages.conftest import PASSWORD
from tests.support.people import Caller, join

PROFILE = {"handle": "ada", "display_name": "Ada", "bio": "one\r\ntwo", "avatar_url": ""}


def test_the_profile_is_saved_or_comes_back_as_typed(browser, author):
    assert browser.post("/settings", PROFILE).url == "/settings"
    assert author.get("/v1/users/@ada")["bio"] == "one\ntwo"
    taken = browser.post("/settings", {**PROFILE, "handle": "author", "bio": "kept"})
    assert (taken.status_code, ">kept<" in taken.text) == (409, True)
    assert (
        "The display name has 101"
        in browser.post("/settings", {**PROFILE, "display_name": "x" * 101}).text
    )


def test_a_new_password_keeps_this_login_and_ends_the_others(browser):
    elsewhere, new = Client(), {"password": "another odd phrase"}
    elsewhere.login(username="ada", password=PASSWORD)
    assert browser.post("/settings/password", {**new, "current_password": "x"}).status_code == 403
    browser.post("/settings/password", {**new, "current_password": PASSWORD})
    assert (browser.get("/").status_code, elsewhere.get("/").status_code) == (200, 302)


def test_a_token_is_shown_once_and_only_its_owner_revokes_it(browser, author):
    made = browser.post("/settings/tokens", {"name": "script", "scopes": "read", "days": 7}).text
    script = Caller(re.search(r"fsu_\w+", made)[0])
    assert script.get("/v1/users/me")["handle"] == "ada"
    assert script.refused("POST", "/v1/posts", {"content": "x"})[1] == "missing_scope"
    assert script.token not in browser.get("/settings/tokens").text
    for token in Token.objects.all():
        browser.post("/settings/tokens", {"revoke": token.id})
    assert (script.refused("GET", "/v1/feed")[0], author.feed()["posts"]) == (401, [])


@pytest.mark.parametrize("verb", ["block", "mute"])
def test_blocks_and_mutes_are_listed_and_undone(browser, verb):
    browser.post(f"/@author/{verb}")
    assert f"/@author/un{verb}" in browser.get(f"/settings/{verb}s").text
    browser.post(f"/@author/un{verb}")
    assert f"/@author/un{verb}" not in browser.get(f"/settings/{verb}s").text


def test_muted_words(browser, author):
    author.post("A spoiler")
    browser.post("/settings/muted-words", {"phrase": "SPOILER", "days": 1})
    assert "A spoiler" not in browser.get("/").text
    browser.post("/settings/muted-words", {"remove": MutedWord.objects.get().id})
    assert "A spoiler" in browser.get("/").text


def test_deleting_the_account_needs_the_password(browser):
    assert browser.post("/settings/leave", {"current_password": "x"}).status_code == 403
    assert browser.post("/settings/leave", {"current_password": PASSWORD}).url == "/login"
    assert not Account.objects.filter(handle="ada").exists()


def test_sign_up_exists_only_while_it_is_open(site, settings):
    fields = {"handle": "bo", "password": PASSWORD}
    assert Client().post("/signup", fields).status_code == 404
    settings.FEED_OPEN_SIGNUP = True
    assert Client().post("/signup", {**fields, "password": ""}).status_code == 400
    assert [Client().post("/signup", fields).status_code for _ in range(2)] == [302, 409]


@pytest.mark.parametrize("odd", ["\0", "9" * 5000, "", "BLANKnameBLANK"], ids=len)
def test_odd_input_is_never_a_server_error(browser, author, odd):
    names = "content media key reason comment handle bio avatar_url phrase days name theme q since"
    fields = dict.fromkeys([*names.split(), "cursor", "item", "next", "current_password"], odd)
    post = f"/posts/{author.post()}"
    paths = [
        "/",
        "/new",
        "/compose",
        "/people",
        "/@author",
        "/@author/report",
        "/@%00",
        "/posts/%00",
    ]
    paths += [f"{post}{end}" for end in ("", "/like", "/reply", "/report")]
    paths += [
        f"/settings{end}" for end in ("", "/tokens", "/muted-words", "/password", "/appearance")
    ]
    for path in paths:
        assert browser.get(path, fields).status_code < 500
        assert browser.post(path, {**fields, "scopes": "read"}).status_code < 500


def test_search_and_suggestions_leave_out_whom_one_may_not_know_of(browser, reader, service):
    def found(text):
        return [user["handle"] for user in reader.get("/v1/users", q=text)["users"]]

    people = [join(f"em_{n}", display_name="Émile J.R. O'Hara") for n in range(4)]
    join("em"), reader.follow(people[3])
    people[0].block(reader), service.suspend(people[1])
    assert found("@em") == ["em", "em_3", "em_2"]
    assert found("ÉMI o'h") == found("j.r") == found("em_ hara") == ["em_3", "em_2"]
    assert found("!&|:*(") == found("mile") == []
    browser.post("/@em_2/block")
    suggested = re.findall(r"/@(\w+)/follow\" hx", browser.get("/people").text)
    assert set(suggested) == {"em", "em_0", "em_3", "reader"}
