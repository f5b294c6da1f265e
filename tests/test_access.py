"""Every endpoint and page, tried by everyone who stands differently to one author."""

import re

import pytest
from django.conf import settings
from django.test import Client
from django.urls import get_resolver

from tests.support.people import Caller, join
from tests.support.workers import drain

ROLES = ("owner", "follower", "stranger", "blocked", "suspended", "anonymous")
SECRET = "the owner's own words"
TEXT, REASON = {"content": "x"}, {"reason": "spam"}

# The statuses for owner, follower, stranger and blocked: with a public owner, then a private one.
# Every call is a 403 for the suspended and a 401 for the anonymous.
SAME = None
API = [
    ("GET", "/v1/feed", None, "200 200 200 200", SAME),
    ("GET", "/v1/feed?mode=ranked&explain=true", None, "200 200 200 200", SAME),
    ("GET", "/v1/posts?ids={post}", None, "200 200 200 200", SAME),
    ("POST", "/v1/posts", {**TEXT, "reply_to": "{post}"}, "201 201 201 404", "201 201 404 404"),
    ("GET", "/v1/posts/{post}", None, "200 200 200 404", "200 200 404 404"),
    ("GET", "/v1/posts/{repost}", None, "200 200 200 404", "200 200 404 404"),
    ("GET", "/v1/posts/{reply}", None, "200 200 200 200", SAME),
    ("PATCH", "/v1/posts/{post}", {"media_urls": []}, "200 403 403 404", "200 403 404 404"),
    ("DELETE", "/v1/posts/{post}", None, "204 403 403 404", "204 403 404 404"),
    ("GET", "/v1/posts/{post}/replies", None, "200 200 200 404", "200 200 404 404"),
    ("PUT", "/v1/posts/{post}/like", None, "200 200 200 404", "200 200 404 404"),
    ("PUT", "/v1/posts/{repost}/like", None, "200 200 200 404", "200 200 404 404"),
    ("DELETE", "/v1/posts/{post}/like", None, "204 204 204 204", SAME),
    ("PUT", "/v1/posts/{post}/repost", None, "200 200 200 404", "403 403 404 404"),
    ("DELETE", "/v1/posts/{post}/repost", None, "204 204 204 204", SAME),
    ("PUT", "/v1/posts/{post}/takedown", REASON, "403 403 403 403", SAME),
    ("DELETE", "/v1/posts/{post}/takedown", None, "403 403 403 403", SAME),
    ("POST", "/v1/reports", {**REASON, "post_id": "{post}"}, "201 201 201 201", SAME),
    ("POST", "/v1/reports", {**REASON, "user_id": "@owner"}, "400 201 201 201", SAME),
    ("GET", "/v1/notices", None, "200 200 200 200", SAME),
    ("POST", "/v1/users", {"handle": "new"}, "403 403 403 403", SAME),
    ("GET", "/v1/users?q=owner", None, "200 200 200 200", SAME),
    ("GET", "/v1/users/@owner", None, "200 200 200 200", SAME),
    ("GET", "/v1/users/@suspended", None, "404 404 404 404", SAME),
    ("PATCH", "/v1/users/@owner", {"bio": "x"}, "200 403 403 403", SAME),
    ("DELETE", "/v1/users/@owner", None, "204 403 403 403", SAME),
    ("GET", "/v1/users/@owner/posts", None, "200 200 200 200", SAME),
    ("GET", "/v1/users/@bystander/posts", None, "200 200 200 200", SAME),
    ("GET", "/v1/users/@owner/followers", None, "200 200 200 200", SAME),
    ("GET", "/v1/users/@owner/following", None, "200 200 200 200", SAME),
    ("PUT", "/v1/users/@owner/follow", None, "400 200 200 403", SAME),
    ("DELETE", "/v1/users/@owner/follow", None, "204 204 204 204", SAME),
    ("PUT", "/v1/users/@owner/block", None, "400 200 200 200", SAME),
    ("DELETE", "/v1/users/@owner/block", None, "204 204 204 204", SAME),
    ("PUT", "/v1/users/@owner/mute", None, "400 200 200 200", SAME),
    ("DELETE", "/v1/users/@owner/mute", None, "204 204 204 204", SAME),
    ("DELETE", "/v1/users/@owner/tokens", None, "204 403 403 403", SAME),
    ("PUT", "/v1/users/@owner/suspension", REASON, "403 403 403 403", SAME),
    ("DELETE", "/v1/users/@suspended/suspension", None, "403 403 403 403", SAME),
    ("GET", "/v1/blocks", None, "200 200 200 200", SAME),
    ("GET", "/v1/mutes", None, "200 200 200 200", SAME),
    ("GET", "/v1/follow-requests", None, "200 200 200 200", SAME),
    ("PUT", "/v1/follow-requests/@owner", None, "404 404 404 404", SAME),
    ("DELETE", "/v1/follow-requests/@owner", None, "204 204 204 204", SAME),
    ("DELETE", "/v1/followers/@owner", None, "204 204 204 204", SAME),
    ("GET", "/v1/muted-words", None, "200 200 200 200", SAME),
    ("POST", "/v1/muted-words", {"phrase": "x"}, "201 201 201 201", SAME),
    ("DELETE", "/v1/muted-words/{word}", None, "204 404 404 404", SAME),
    ("POST", "/v1/tokens", {"handle": "owner", "password": "x"}, "401 401 401 401", SAME),
    ("DELETE", "/v1/tokens/current", None, "204 204 204 204", SAME),
    ("PUT", "/v1/users/ext:owner", {"bio": "x"}, "403 403 403 403", SAME),
    ("GET", "/v1/posts/ext:any", None, "403 403 403 403", SAME),
    ("POST", "/v1/batch/follows", {"follows": []}, "403 403 403 403", SAME),
    ("POST", "/v1/batch/posts", {"posts": []}, "403 403 403 403", SAME),
    ("GET", "/v1/export", None, "200 200 200 200", SAME),
    ("GET", "/v1/status", None, "403 403 403 403", SAME),
    ("GET", "/metrics", None, "403 403 403 403", SAME),
]

READABLE = ("/top", "/@owner", "/@bystander", "/posts/{post}", "/posts/{reply}", "/posts/{repost}")


class Scene:
    def __init__(self, service, is_private):
        self.cast = {role: join(role) for role in ROLES[:-1]} | {"anonymous": Caller()}
        owner, bystander = self.cast["owner"], join("bystander")
        for role in ("follower", "blocked", "suspended"):
            self.cast[role].follow(owner)
        for role in ROLES[:-1]:
            self.cast[role].follow(bystander)
        post = owner.post(SECRET)
        self.ids = {"post": post, "repost": bystander.repost(post), "reply": bystander.reply(post)}
        self.ids["word"] = owner.mute_word("unrelated")
        drain()
        for role in ROLES[:-1]:
            assert SECRET in self.cast[role].send("GET", "/v1/feed").text  # Warms every cache.
        owner.block(self.cast["blocked"]), owner.edit_profile(is_private=is_private)
        service.suspend(self.cast["suspended"])
        self.outsiders = {"blocked", "suspended", "anonymous", *["stranger"] * is_private}

    def call(self, role, method, path, body, **instead):
        ids = self.ids | instead
        body = body and {k: v.format(**ids) if isinstance(v, str) else v for k, v in body.items()}
        return self.cast[role].send(method, path.format(**ids), body)


@pytest.fixture(params=[False, True], ids=["public", "private"])
def scene(request, service):
    return Scene(service, request.param)


@pytest.mark.parametrize("row", API, ids=lambda row: f"{row[0]} {row[1]}")
def test_the_api(scene, row):
    *call, public, private = row
    statuses = (private or public) if "stranger" in scene.outsiders else public
    expected = dict(zip(ROLES, [*map(int, statuses.split()), 403, 401], strict=True))
    for role in reversed(ROLES):  # The owner goes last, since their call may destroy something.
        response = scene.call(role, *call)
        assert response.status_code == expected[role], role
        if role in scene.outsiders:
            text = response.getvalue().decode()
            assert SECRET not in text
            assert scene.ids["repost"] not in text
            if re.search("{(re)?post}", str(call)):
                absent = scene.call(role, *call, post="p_1", repost="p_1")
                assert (absent.status_code, absent.text) == (response.status_code, response.text)
            if call[1].endswith(("/followers", "/following", "@owner/posts")):
                assert "handle" not in response.text


def test_the_table_has_every_endpoint():
    resolver = get_resolver(settings.API_URLCONF)
    tried = {
        (resolver.resolve(path.partition("?")[0]).func.cls, method) for method, path, *_ in API
    }
    views = [route.callback.cls for app in resolver.url_patterns for route in app.url_patterns]
    assert tried == {(view, method) for view in views for method in view.scopes}


def test_the_pages(scene):
    post = scene.ids["post"][2:]
    closed = ["/admin/", f"/admin/posts/post/{post}/change/", "/admin/posts/case/"]
    closed += ["/admin/graph/account/", f"/admin/posts/decision/decide/post/?ids={post}"]
    for role, person in scene.cast.items():
        browser = Client()
        if role != "anonymous":
            browser.force_login(person.account)
        home = browser.get("/")
        assert home.status_code == {"suspended": 403, "anonymous": 302}.get(role, 200)
        assert ("own words" in home.text) == (role not in scene.outsiders)
        posted = browser.post("/compose", TEXT)
        assert posted.get("Location") == {"suspended": None, "anonymous": "/login?next=/"}.get(
            role, "/"
        )
        for path in READABLE:
            text = browser.get(path.format(**scene.ids)).text
            assert ("own words" in text) == (role not in scene.outsiders), (role, path)
        for action in ("like", "repost", "reply", "edit", "report") * (role != "owner"):
            for fields in ({}, {"on": 1}, {"content": "x"}):
                address = f"/posts/p_{post}/{action}"
                text = browser.post(address, fields, headers={"HX-Request": "true"}).text
                text += browser.post(address, fields).text + browser.get(address).text
                assert role not in scene.outsiders or "own words" not in text, (role, action)
        if role != "owner":
            browser.post(f"/posts/p_{post}/delete")
            assert scene.cast["owner"].view(scene.ids["post"])["content"] == SECRET
        for path in closed:
            assert browser.get(path).status_code == (403 if role == "suspended" else 302)
        assert browser.post("/logout").url == "/login"
        assert browser.get("/login").status_code == 200
