"""Gives each request its correlation id, its deadline for PostgreSQL and its span."""

import re

from django.conf import settings
from django.http import HttpRequest, HttpResponseBase

from feedsite.correlation import Correlated, new_correlation_id
from feedsite.postgres.patience import Deadline
from feedsite.proxies import Handler
from feedsite.tracing import root_span

_CALLERS_ID = re.compile(r"[0-9a-fA-F-]{8,64}")


def request_scope_middleware(get_response: Handler) -> Handler:
    seconds, handle = settings.FEED_DATABASE_TIMEOUT, get_response

    def traced(request: HttpRequest) -> HttpResponseBase:
        with root_span("request", request.META.get("HTTP_TRACEPARENT", "")) as span:
            response = get_response(request)
            # The route and not the path, which can hold a user's external id.
            route = request.resolver_match.route if request.resolver_match else ""
            span.update_name(f"{request.method} /{route}")
            span.set_attribute("http.response.status_code", response.status_code)
            return response

    if settings.FEED_TRACING:
        handle = traced

    def middleware(request: HttpRequest) -> HttpResponseBase:
        identifier = request.META.get("HTTP_X_REQUEST_ID")
        if not (identifier and _CALLERS_ID.fullmatch(identifier)):
            identifier = new_correlation_id()
        with Correlated(identifier), Deadline(seconds):
            response = handle(request)
        response["X-Request-ID"] = identifier
        return response

    return middleware
