"""What every page for a logged-in person starts from."""

from collections.abc import Callable, Mapping
from functools import cached_property, wraps
from typing import Any, Concatenate, ParamSpec
from urllib.parse import quote

from django.conf import settings
from django.contrib import messages
from django.contrib.auth.views import redirect_to_login
from django.http import (
    HttpRequest,
    HttpResponse,
    HttpResponseBase,
    HttpResponseNotAllowed,
    HttpResponseRedirect,
)
from django.middleware.csrf import get_token
from django.shortcuts import render
from django.urls import reverse
from django.utils.http import url_has_allowed_host_and_scheme
from django.utils.safestring import SafeString
from django_htmx.http import HttpResponseClientRedirect

from feedsite.errors import Refusal, Unauthenticated
from feedsite.limits import Activity, Meter
from feedsite.paging import DEFAULT_LIMIT, Paging
from feedsite.refusal_pages import is_in_place, refusal_context, refusal_page
from graph.gate import Viewer, viewer_for
from graph.models import Account
from graph.people import Lists
from timelines.pages.frame import frame_of
from timelines.pages.links import LINKS
from timelines.pages.pictures import avatar

HOOD = "under_the_hood"

Context = Mapping[str, Any]
Arguments = ParamSpec("Arguments")


def way_back(request: HttpRequest) -> str:
    wanted = request.POST.get("next", "")
    is_ours = wanted.startswith("/") and url_has_allowed_host_and_scheme(wanted, None)
    return wanted if is_ours and wanted.isprintable() else reverse("home")


class Visit:
    def __init__(self, request: HttpRequest, account: Account, has_database: bool = True) -> None:
        self.request = request
        self.account = account
        self.has_database = has_database
        self.is_post = request.method == "POST"
        self.in_place = is_in_place(request)
        self.may_look_under_hood = has_database and (account.is_staff or settings.FEED_DEMO)
        self.hood_is_open = self.may_look_under_hood and HOOD in request.session

    @cached_property
    def viewer(self) -> Viewer:
        return viewer_for(self.account.id)

    @cached_property
    def csrf_token(self) -> str:
        return get_token(self.request)

    @property
    def avatar(self) -> SafeString:
        return avatar(self.account.handle, self.account.display_name, self.account.avatar_url)

    @property
    def here(self) -> str:
        """Where a button on this page leads back to. Some addresses only take a form."""
        return self.way_back if self.is_post else self.request.get_full_path()

    @property
    def lists(self) -> Lists:
        return Lists(self.viewer, shows_external_ids=False)

    def meter(self, activity: Activity) -> Meter:
        return Meter(activity, self.account.id)

    def sent(self, name: str) -> str:
        # Browsers send a line break as two characters, but count it as one.
        return self.request.POST.get(name, "").replace("\r\n", "\n")

    def paging(self, list_name: str) -> Paging:
        scope = f"{list_name} for {self.account.id}"
        return Paging(scope, self.request.GET.get("cursor"), DEFAULT_LIMIT)

    @property
    def way_back(self) -> str:
        """The page of this site that the button was on."""
        return way_back(self.request)

    def go(self, address: str, message: str = "") -> HttpResponse:
        if message:
            messages.success(self.request, message)
        return (HttpResponseClientRedirect if self.in_place else HttpResponseRedirect)(address)

    def go_back(self, message: str = "", anchor: str = "") -> HttpResponse:
        return self.go(self.way_back + (anchor and f"#{quote(anchor)}"), message)

    def part(self, template: str, context: Context) -> HttpResponse:
        return render(self.request, template, {**context, "visit": self, "links": LINKS})

    def show(self, template: str, context: Context, problem: Refusal | None = None) -> HttpResponse:
        frame = frame_of(self.request.path_info, self.account, self.avatar)
        response = self.part(template, {**context, "frame": frame, "problem": problem})
        if problem:
            response.status_code = problem.status
            problem.with_headers(response)
        return response

    def form(
        self,
        template: str,
        context: Context,
        submit: Callable[[], HttpResponse],
        activity: Activity = Activity.ENGAGE,
    ) -> HttpResponse:
        """Shows a form or submits it. A refused one comes back with all that was typed."""
        problem = None
        if self.is_post:
            try:
                self.meter(activity).charge()
                return submit()
            except Refusal as refusal:
                if self.in_place:
                    raise
                problem, context = refusal, {**context, "values": self.request.POST}
        else:
            self.meter(Activity.READ).charge()
        if self.in_place:
            return self.part(template, {**context, "layout": "parts/in_place.html"})
        return self.show(template, context, problem)


def page(
    *methods: str, activity: Activity | None = None
) -> Callable[
    [Callable[Concatenate[Visit, Arguments], HttpResponseBase]],
    Callable[Concatenate[HttpRequest, Arguments], HttpResponseBase],
]:
    """Without an activity, the view charges its own rate limit."""

    def decorate(
        view: Callable[Concatenate[Visit, Arguments], HttpResponseBase],
    ) -> Callable[Concatenate[HttpRequest, Arguments], HttpResponseBase]:
        @wraps(view)
        def serve(
            request: HttpRequest, /, *args: Arguments.args, **kwargs: Arguments.kwargs
        ) -> HttpResponseBase:
            if ("GET" if request.method == "HEAD" else request.method) not in methods:
                return HttpResponseNotAllowed(methods)
            if not isinstance(account := request.user, Account):
                return _to_login(request)
            visit = Visit(request, account)
            try:
                if activity:
                    visit.meter(activity).charge()
                response = view(visit, *args, **kwargs)
            except Refusal as refusal:
                if visit.in_place:
                    raise
                response = visit.show("refused.html", refusal_context(refusal), refusal)
            # Going back must not show what has been taken away since.
            response["Cache-Control"] = "no-store"
            return response

        return serve

    return decorate


def _to_login(request: HttpRequest) -> HttpResponse:
    if is_in_place(request):
        # Not a redirect, which would take what is being typed with it.
        advice = "Log in again in another tab, or reload this page."
        return refusal_page(request, Unauthenticated(advice))
    return redirect_to_login(
        request.get_full_path() if request.method == "GET" else reverse("home")
    )
