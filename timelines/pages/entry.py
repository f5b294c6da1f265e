"""Logging in and signing up."""

from typing import Any

from django.conf import settings
from django.contrib.auth import login
from django.contrib.auth.forms import AuthenticationForm
from django.contrib.auth.views import LoginView
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.views.decorators.cache import never_cache
from django.views.decorators.http import require_http_methods

from feedsite.errors import NotFound, Refusal
from feedsite.limits import Activity, client_network
from graph.accounts import create_account
from graph.attempts import AttemptMeter
from timelines.demo.personas import personas


class LoginForm(AuthenticationForm):
    def clean_username(self) -> str:
        return str(self.cleaned_data["username"]).removeprefix("@")


class LoginPage(LoginView):
    template_name = "entry/login.html"
    form_class = LoginForm

    def get_context_data(self, **kwargs: Any) -> dict[str, Any]:
        offers = {"may_sign_up": settings.FEED_OPEN_SIGNUP, "personas": personas()}
        return super().get_context_data(**kwargs, **offers)


@never_cache
@require_http_methods(["GET", "HEAD", "POST"])
def sign_up(request: HttpRequest) -> HttpResponse:
    if not settings.FEED_OPEN_SIGNUP:
        raise NotFound("Sign-up is closed on this site.")
    if request.method != "POST":
        return render(request, "entry/sign_up.html")
    sent = request.POST
    try:
        AttemptMeter(Activity.SIGNUP, client_network(request)).charge()
        account = create_account(
            sent.get("handle", "").strip().removeprefix("@"),
            password=sent.get("password", ""),
            display_name=sent.get("display_name", "").strip(),
        )
    except Refusal as problem:
        context = {"problem": problem, "values": sent}
        return problem.with_headers(
            render(request, "entry/sign_up.html", context, status=problem.status)
        )
    login(request, account)
    return redirect("home")
