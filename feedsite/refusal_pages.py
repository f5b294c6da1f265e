"""Shows a refusal that a page or the admin did not handle itself."""

import sys

from django.http import HttpRequest, HttpResponse
from django.shortcuts import render
from django.template.loader import render_to_string
from django.utils.deprecation import MiddlewareMixin
from django.views.defaults import server_error

from feedsite.database import DATABASE_OUTAGES
from feedsite.errors import Refusal, database_unavailable


class RefusalPageMiddleware(MiddlewareMixin):
    def process_exception(self, request: HttpRequest, error: Exception) -> HttpResponse | None:
        return refusal_page(request, error) if isinstance(error, Refusal) else None


def refusal_page(request: HttpRequest, refusal: Refusal) -> HttpResponse:
    response = render(request, "refusal.html", {"refusal": refusal}, status=refusal.status)
    return refusal.with_headers(response)


def server_error_page(request: HttpRequest) -> HttpResponse:
    if not isinstance(sys.exception(), DATABASE_OUTAGES):
        return server_error(request)
    refusal = database_unavailable()
    # Without the request, whose user the template would try to load.
    page = render_to_string("refusal.html", {"refusal": refusal})
    return refusal.with_headers(HttpResponse(page, status=refusal.status))
