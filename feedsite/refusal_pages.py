"""Shows a refusal that a page or the admin did not handle itself."""

import sys

from django.http import HttpRequest, HttpResponse
from django.middleware.csrf import get_token
from django.template.loader import render_to_string
from django.utils.deprecation import MiddlewareMixin
from django_htmx.http import reswap, retarget

from feedsite.database import DATABASE_OUTAGES
from feedsite.errors import Forbidden, NotFound, Refusal, database_unavailable, server_failed

TITLES = {
    401: "You are logged out",
    403: "That is not allowed",
    404: "Nothing here",
    429: "Slow down a little",
    500: "Something went wrong",
    503: "Back in a moment",
}


class RefusalPageMiddleware(MiddlewareMixin):
    def process_exception(self, request: HttpRequest, error: Exception) -> HttpResponse | None:
        if isinstance(error, DATABASE_OUTAGES):
            error = database_unavailable()
        return refusal_page(request, error) if isinstance(error, Refusal) else None


def is_in_place(request: HttpRequest) -> bool:
    """Whether htmx asked, for a part of the page that the visitor is on."""
    return "HTTP_HX_REQUEST" in request.META


def refusal_context(refusal: Refusal) -> dict[str, object]:
    return {"refusal": refusal, "title": TITLES.get(refusal.status, "That did not work")}


def refusal_page(request: HttpRequest, refusal: Refusal) -> HttpResponse:
    """It does not look at who is asking, because that takes the database."""
    template = "parts/toast.html" if is_in_place(request) else "refusal.html"
    context = {**refusal_context(refusal), "request": request, "csrf_token": get_token(request)}
    response = HttpResponse(render_to_string(template, context), status=refusal.status)
    if is_in_place(request):
        # What was being read or typed stays as it is.
        reswap(retarget(response, "#toasts"), "innerHTML")
    return refusal.with_headers(response)


def not_found_page(request: HttpRequest, exception: Exception) -> HttpResponse:
    return refusal_page(request, NotFound("There is no such page."))


def stale_form_page(request: HttpRequest, reason: str = "") -> HttpResponse:
    advice = "Reload the page and try again."
    return refusal_page(request, Forbidden(f"The form was not accepted ({reason}) {advice}"))


def server_error_page(request: HttpRequest) -> HttpResponse:
    is_outage = isinstance(sys.exception(), DATABASE_OUTAGES)
    return refusal_page(request, database_unavailable() if is_outage else server_failed())
