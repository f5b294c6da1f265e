"""Serves the API, and keeps its requests out of the middleware that only pages need."""

import time
from functools import cache, lru_cache

from django.conf import settings
from django.http import HttpRequest, HttpResponse, HttpResponseBase
from django.urls import Resolver404, ResolverMatch, get_resolver
from prometheus_client import Histogram

from feedsite.api.failures import failure_response
from feedsite.errors import NotFound
from feedsite.proxies import Handler

METHODS = frozenset({"GET", "HEAD", "POST", "PUT", "PATCH", "DELETE"})
# The objectives for reading and for posting are among these.
LATENCY_BUCKETS = (0.001, 0.0025, 0.005, 0.01, 0.025, 0.05, 0.1, 0.2, 0.35, 1, 5)

LATENCY = Histogram(
    "feed_api_request_seconds",
    "Time to answer an API request.",
    ["route", "method", "status"],
    buckets=LATENCY_BUCKETS,
)
_latency_of = cache(LATENCY.labels)


def api_middleware(get_response: Handler) -> Handler:
    def middleware(request: HttpRequest) -> HttpResponseBase:
        if not request.path_info.startswith(("/v1/", "/metrics")):
            return get_response(request)
        started = time.perf_counter()
        try:
            response = _dispatch(request)
        except Exception as error:
            response = failure_response(error)
        response["Cache-Control"] = "no-store"
        route = request.resolver_match.route if request.resolver_match else "unknown"
        method = request.method if request.method in METHODS else "other"
        _latency_of(route, method, response.status_code).observe(time.perf_counter() - started)
        return response

    return middleware


def _dispatch(request: HttpRequest) -> HttpResponse:
    request.get_host()  # Applies ALLOWED_HOSTS.
    request.resolver_match = match = _resolve(request.path_info)
    response: HttpResponse = match.func(request, **match.kwargs)
    return response


@lru_cache(maxsize=256)
def _resolve(path: str) -> ResolverMatch:
    try:
        return get_resolver(settings.API_URLCONF).resolve(path)
    except Resolver404:
        hint = " Addresses have no trailing slash." if path.endswith("/") else ""
        raise NotFound(f"The API has no such address.{hint}", code="unknown_address") from None
