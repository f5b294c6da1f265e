"""What a team's own backend does with a service key."""

import io
import json
import re
import runpy
from urllib.parse import quote

import pytest
from django.core.management import call_command
from django.db.models.functions import Now
from django.test import Client

from feedsite import settings as product_settings
from graph.models import ServiceKey
from graph.service_keys import create_service_key
from tests.moderation.conftest import Staff
from tests.support.people import Caller, join
from tests.support.workers import at_once, drain

KEYS = "/admin/graph/servicekey/"


def test_putting_a_user_is_repeatable_and_changes_only_what_it_names(service):
    path, password = f"/v1/users/ext:{quote('a/b@example.org')}", "a long and odd phrase"
    answers = at_once(6, lambda _: Caller(service.token).send("PUT", path, {"bio": "one"}))
    assert sorted(answer.status_code for answer in answers) == [200] * 5 + [201]
    assert re.fullmatch("user_[0-9a-f]{6}", answers[0].json()["handle"])
    state = {"handle": "ada", "password": password}
    service.ok("PUT", path, state)
    login = Caller(Caller().ok("POST", "/v1/tokens", state)["token"])
    assert service.ok("PUT", path, state)["bio"] == login.get("/v1/users/me")["bio"] == "one"
    assert service.refused("PUT", "/v1/users/ext:2", {"handle": "ada"})[:2] == (409, "handle_taken")
    assert service.refused("PUT", "/v1/users/@ada", {})[0] == 400
    assert service.acting_as(join("other")).refused("PUT", path, {})[0] == 403


def test_a_post_is_found_edited_and_deleted_by_its_external_id(service, author, reader):
    backend, body = service.acting_as(author), {"content": "one", "external_id": "blog/1"}
    post_id = backend.post(**body)
    assert backend.post(**body) == post_id
    assert (
        backend.refused("POST", "/v1/posts", {**body, "content": "two"})[1] == "external_id_taken"
    )
    assert service.acting_as(reader).refused("POST", "/v1/posts", body)[0] == 409
    assert reader.view(backend.reply("ext:blog/1"))["reply_to"] == post_id
    assert (
        service.ok("PATCH", "/v1/posts/ext:blog/1", {"content": "two"})["external_id"] == "blog/1"
    )
    assert "external_id" not in reader.view(post_id)
    assert author.refused("POST", "/v1/posts", {**body, "external_id": "2"})[0] == 403
    service.delete("ext:blog/1")
    assert (service.view("ext:blog/1"), backend.refused("POST", "/v1/posts", body)[1]) == (
        None,
        "post_deleted",
    )


def test_data_comes_back_untouched(service, author, reader):
    data = '{"z":1.10,"a":[123456789012345678901234567890,null,"\\u0000é"],"":{}}'
    backend = service.acting_as(author)
    reader.follow(author)
    post_id = backend.ok("POST", "/v1/posts", f'{{"content":"x","data":{data}}}'.encode())[
        "post_id"
    ]
    drain()
    assert f'"data":{data}' in reader.send("GET", "/v1/feed").text
    assert author.refused("PATCH", f"/v1/posts/{post_id}", {"data": {}})[0] == 403
    assert author.edit(post_id, "x")["data"] == json.loads(data)
    cleared = service.ok("PATCH", f"/v1/posts/{post_id}", {"data": None})
    assert (cleared["data"], cleared["edited_at"], reader.view(post_id)["data"]) == (None,) * 3


@pytest.mark.parametrize(
    "data", [[1], {"a": "x" * 4096}, {"a": json.loads("[" * 16 + "]" * 16)}], ids=len
)
def test_data_that_is_refused(service, author, data):
    refusal = service.acting_as(author).refused("POST", "/v1/posts", {"content": "x", "data": data})
    assert (refusal[0], refusal[2]) == (400, "data")


def test_each_entry_of_a_batch_has_its_own_result(service, reader, author, other):
    other.edit_profile(is_private=True)
    pairs = [
        ("@reader", "ext:author"),
        ("@reader", "@other"),
        ("@reader", "@nobody"),
        ("@other",) * 2,
    ]
    entries = [{"follower": one, "followee": two} for one, two in pairs] + [
        7,
        {"follower": "@reader"},
    ]
    results = service.ok("POST", "/v1/batch/follows", {"follows": entries})["results"]
    assert [result["status"] for result in results] == [200, 200, 404, 400, 400, 400]
    assert ([r["requested"] for r in results[:2]], results[2]["error"]["field"]) == (
        [False, True],
        "followee",
    )
    first = {"author": "@author", "content": "one", "external_id": "1"}
    entries = [
        first,
        first,
        {"author": "@author", "content": "\0"},
        {"author": "@author", "content": "two", "reply_to": "ext:1"},
    ]
    results = service.ok("POST", "/v1/batch/posts", {"posts": entries})["results"]
    assert [result["status"] for result in results] == [201, 201, 400, 201]
    drain()
    assert reader.walk() == [results[3]["post"]["post_id"], results[0]["post"]["post_id"]]
    assert service.refused("POST", "/v1/batch/posts", {"posts": [first] * 101})[2] == "posts"


def test_a_read_only_key_reads_as_anyone_and_changes_nothing(service, author):
    post_id = author.post()
    key = Caller(create_service_key("search", read_only=True), **{"X-Act-As": "@author"})
    assert key.walk() == [post_id]
    for call in [
        ("POST", "/v1/posts", {"content": "x"}),
        ("POST", "/v1/tokens", {}),
        ("PUT", "/v1/users/ext:author", {}),
        ("POST", "/v1/batch/follows", {"follows": []}),
        ("PUT", f"/v1/posts/{post_id}/takedown", {"reason": "spam"}),
    ]:
        assert key.refused(*call)[:2] == (403, "missing_scope")


def test_an_admin_makes_rotates_and_revokes_keys(site):
    admin = Staff("superuser", is_superuser=True)

    def key_on(page):
        return Caller(re.search(r"fsk_\w+", page.text)[0])

    def act(action):
        return admin.post(
            KEYS, {"action": action, "_selected_action": ServiceKey.objects.latest("id").id}
        )

    old = key_on(admin.post(f"{KEYS}add/", {"name": "backend", "read_only": "on"}))
    assert ServiceKey.objects.get().last_used_at is None
    old.get("/v1/status")
    assert ServiceKey.objects.get().last_used_at is not None
    new = key_on(act("rotate"))
    assert [key.send("GET", "/v1/status").status_code for key in (old, new)] == [200, 200]
    assert [key.is_read_only for key in ServiceKey.objects.all()] == [True, True]
    assert ServiceKey.objects.exclude(expires_at=None).update(expires_at=Now()) == 1
    assert "fsk_" not in admin.get(KEYS).text
    act("revoke_keys")
    assert [key.send("GET", "/v1/status").status_code for key in (old, new)] == [401, 401]
    assert Staff("moderator").post(f"{KEYS}add/", {"name": "mine"}).status_code == 403


def test_the_command_rotates_a_key(service):
    call_command("service_key", "tests", "--rotate", stdout=(output := io.StringIO()))
    assert Caller(output.getvalue().strip()).get("/v1/status") == service.get("/v1/status")


def test_only_the_named_origins_may_call_from_a_browser(reader, settings, monkeypatch):
    def allowed(origin):
        headers = {"Origin": origin, "Access-Control-Request-Method": "POST"}
        answers = (
            Client().options("/v1/posts", headers=headers),
            Client().get("/v1/feed", headers=headers),
        )
        return [answer.get("Access-Control-Allow-Origin") for answer in answers]

    assert allowed("https://app.example") == [None, None]
    monkeypatch.setenv("FEED_CORS_ORIGINS", "https://app.example/")
    changed = runpy.run_path(product_settings.__file__)
    settings.MIDDLEWARE, settings.CORS_ALLOWED_ORIGINS = (
        changed["MIDDLEWARE"],
        changed["CORS_ALLOWED_ORIGINS"],
    )
    assert allowed("https://app.example") == ["https://app.example"] * 2
    assert allowed("https://else.example") == [None, None]
