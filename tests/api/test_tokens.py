import io
from datetime import datetime, timedelta

import pytest
from django.core.management import call_command
from django.db.models.functions import Now
from django.utils import timezone

from graph.accounts import create_account
from graph.models import Token
from graph.tokens import prune_expired_tokens
from tests.support.people import Caller, Person

PASSWORD = "a long and odd phrase"


def test_a_login_gets_every_scope_and_only_its_hash_is_stored(site):
    create_account("ada", password=PASSWORD)
    response = Caller().send("POST", "/v1/tokens", {"handle": "ADA", "password": PASSWORD})
    issued = response.json()
    assert (response.status_code, issued["scopes"]) == (201, ["read", "engage", "post", "account"])
    assert Caller(issued["token"]).get("/v1/users/me")["handle"] == "ada"
    assert issued["token"][4:] not in repr(list(Token.objects.values()))


@pytest.mark.parametrize(
    ("handle", "password"), [("ada", "wrong"), ("nobody", PASSWORD), ("reader", ""), ("é", "x")]
)
def test_a_failed_login_does_not_say_why(reader, handle, password):
    create_account("ada", password=PASSWORD)
    refusal = Caller().refused("POST", "/v1/tokens", {"handle": handle, "password": password})
    assert refusal == (401, "bad_credentials", None)


def test_a_delegated_token_reads_and_engages_for_an_hour(service, reader, author):
    issued = service.acting_as(reader).ok("POST", "/v1/tokens")
    left = datetime.fromisoformat(issued["expires_at"]) - timezone.now()
    assert timedelta(minutes=59) < left <= timedelta(hours=1)
    browser = Caller(issued["token"])
    browser.follow(author)
    assert browser.refused("POST", "/v1/posts", {"content": "x"})[:2] == (403, "missing_scope")
    assert browser.refused("POST", "/v1/tokens", {"scopes": ["post"]})[0] == 403


@pytest.mark.parametrize(
    ("terms", "field"),
    [
        ({"scopes": ["root"]}, "scopes"),
        ({"scopes": []}, "scopes"),
        ({"expires_in": 0}, "expires_in"),
        ({"expires_in": 10**30}, "expires_in"),
    ],
)
def test_bad_terms_are_named(service, reader, terms, field):
    assert service.acting_as(reader).refused("POST", "/v1/tokens", terms) == (400, "invalid", field)


@pytest.mark.parametrize(
    ("method", "path", "scope"),
    [
        ("GET", "/v1/feed", "read"),
        ("HEAD", "/v1/feed", "read"),
        ("DELETE", "/v1/users/@author/follow", "engage"),
        ("POST", "/v1/posts", "post"),
        ("DELETE", "/v1/users/me/tokens", "account"),
    ],
)
def test_each_scope_opens_its_own_calls(reader, author, method, path, scope):
    rest = {"read", "engage", "post", "account"} - {scope}
    assert Person(reader.account, rest).send(method, path, {"content": "x"}).status_code == 403
    assert Person(reader.account, [scope]).send(method, path, {"content": "x"}).status_code < 300


def test_revoking_is_immediate(reader, other, service):
    second, third = Person(reader.account), Person(reader.account)
    reader.ok("DELETE", "/v1/tokens/current")
    assert reader.refused("GET", "/v1/feed")[:2] == (401, "invalid_token")
    assert other.refused("DELETE", f"{reader.path}/tokens")[0] == 403
    second.feed()
    service.ok("DELETE", f"{reader.path}/tokens")
    assert second.refused("GET", "/v1/feed")[0] == third.refused("GET", "/v1/feed")[0] == 401


def test_a_key_acting_as_a_user_does_not_revoke_itself_by_mistake(service, reader):
    assert service.acting_as(reader).refused("DELETE", "/v1/tokens/current")[0] == 400
    service.ok("DELETE", "/v1/tokens/current")
    assert service.refused("GET", "/v1/status")[0] == 401


def test_an_expired_token_is_refused_and_then_pruned(reader, other):
    Token.objects.filter(account=reader.account).update(expires_at=Now())
    assert reader.refused("GET", "/v1/feed")[:2] == (401, "invalid_token")
    prune_expired_tokens()
    assert [token.account_id for token in Token.objects.all()] == [other.id]


def test_only_a_service_key_acts_as_someone(service, reader, other):
    impostor = Caller(reader.token, **{"X-Act-As": other.user_id})
    assert impostor.refused("GET", "/v1/feed")[:2] == (403, "service_key_required")
    assert service.refused("GET", "/v1/feed") == (400, "act_as_required", "X-Act-As")
    assert service.acting_as("@nobody").refused("GET", "/v1/feed") == (404, "not_found", "X-Act-As")
    assert service.acting_as("").refused("GET", "/v1/status") == (400, "invalid", "X-Act-As")


def test_the_command_prints_only_a_working_key(site):
    output = io.StringIO()
    call_command("service_key", "backend", stdout=output)
    (key,) = output.getvalue().splitlines()
    assert Caller(key).get("/v1/status")["outbox"]["pending"] == 0


def test_the_command_lists_and_revokes_keys(service):
    output = io.StringIO()
    call_command("service_key", "--list", stdout=output)
    assert output.getvalue().split()[1:] == ["full", "last", "used", "never", "tests"]
    call_command("service_key", "tests", "--revoke", stdout=output)
    assert service.refused("GET", "/v1/status")[0] == 401
