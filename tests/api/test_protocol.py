"""What holds for every request."""

from ipaddress import ip_network

import pytest
from django.db import connection
from django.test import Client

from tests.support.people import Caller
from tests.support.state import redis_down
from tests.support.workers import at_once, drain


@pytest.mark.parametrize(
    "body",
    [b"{", b"[]", b"null", b"\xff", b'{"content": "\\ud800"}', b'{"content":' + b"[" * 100_000],
    ids=["cut short", "a list", "null", "not UTF-8", "a lone surrogate", "deeply nested"],
)
def test_a_body_that_is_not_a_json_object(author, body):
    assert author.refused("POST", "/v1/posts", body) == (400, "invalid_json", None)


def test_an_oversized_body(author):
    assert author.refused("POST", "/v1/posts", {"content": "x" * 2**20})[:2] == (413, "too_large")


def test_unknown_addresses_methods_and_hosts_get_json(reader):
    assert reader.refused("GET", "/v1/feed/")[:2] == (404, "unknown_address")
    assert reader.refused("PUT", "/v1/feed")[:2] == (405, "method_not_allowed")
    assert reader.send("OPTIONS", "/v1/feed")["Allow"] == "GET"
    assert reader.refused("GET", "/v1/feed", headers={"Host": "elsewhere"})[1] == "unknown_host"


@pytest.mark.parametrize("header", [None, "Basic abc", "Bearer", "Bearer é", "Bearer fsu_0"])
def test_a_missing_or_bad_token(site, header):
    response = Caller().send("GET", "/v1/feed", headers=header and {"Authorization": header})
    assert (response.status_code, response["WWW-Authenticate"]) == (401, "Bearer")


def test_status_counts_what_has_not_happened_yet(service, author):
    assert author.refused("GET", "/v1/status")[0] == 403
    post_id = author.post()
    with redis_down():
        author.edit(post_id, "edited")
    outbox = service.get("/v1/status")["outbox"]
    assert (outbox["pending"], outbox["dead"]) == (2, 0)
    assert outbox["oldest_age_seconds"] > 0
    drain()
    assert service.get("/v1/status")["outbox"] == {"pending": 0, "dead": 0, "oldest_age_seconds": 0}


def test_metrics_need_a_service_key_or_the_metrics_token(service, reader, settings):
    assert Caller().refused("GET", "/metrics")[0] == 401
    assert reader.refused("GET", "/metrics")[0] == 403
    settings.FEED_METRICS_TOKEN = "scrape"
    for caller in (service, Caller("scrape")):
        assert b"feed_api_request_seconds_count" in caller.send("GET", "/metrics").content
    assert Caller("scrape").refused("GET", "/v1/status")[0] == 401


def test_probes_skip_the_host_check_and_the_redirect(site, settings):
    settings.SECURE_SSL_REDIRECT = True
    assert Client().get("/v1/feed").status_code == 301
    with redis_down():
        for path in ("/healthz", "/readyz"):
            assert Client(headers={"Host": "10.0.0.7"}).get(path).status_code == 200


def test_only_a_trusted_proxy_is_believed(site, settings):
    settings.SECURE_SSL_REDIRECT = True
    settings.FEED_TRUSTED_PROXIES = [ip_network("192.0.2.0/24")]
    headers = {"X-Forwarded-Proto": "https", "X-Forwarded-For": "forged, 203.0.113.9, 192.0.2.5"}
    proxied = Client(REMOTE_ADDR="192.0.2.1").get("/v1/feed", headers=headers)
    assert (proxied.status_code, proxied.wsgi_request.META["REMOTE_ADDR"]) == (401, "203.0.113.9")
    assert Client(REMOTE_ADDR="203.0.113.9").get("/v1/feed", headers=headers).status_code == 301


def test_a_connection_that_the_database_dropped_costs_no_request(reader):
    pid = connection.connection.info.backend_pid
    at_once(
        1, lambda _: connection.cursor().execute("SELECT pg_terminate_backend(%s, 5000)", [pid])
    )
    assert reader.walk() == []
