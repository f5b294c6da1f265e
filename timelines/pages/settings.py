"""The visitor's own settings."""

from datetime import timedelta

from django.conf import settings
from django.contrib.auth import logout, update_session_auth_hash
from django.http import FileResponse, HttpResponse
from django.urls import reverse
from django.utils import timezone

from feedsite.errors import Invalid
from feedsite.ids import parse_number
from feedsite.limits import Activity
from graph.editing import change_password, update_profile
from graph.erasure import delete_account
from graph.muted_words import mute_phrase, muted_phrases, unmute_phrase
from graph.tokens import (
    Scope,
    confirm_password,
    issue_token,
    live_tokens,
    revoke_all_tokens,
    revoke_token,
)
from timelines.exporting.files import own_data
from timelines.pages.people import show_people
from timelines.pages.visit import Visit, page

THEMES = ("system", "light", "dark")
DAYS = {"1": "1 day", "7": "7 days", "30": "30 days", "90": "90 days", "365": "1 year"}
SCOPES = {
    Scope.READ: "Read feeds, posts and profiles",
    Scope.ENGAGE: "Like, repost, follow, block, mute and report",
    Scope.POST: "Write, edit and delete posts",
    Scope.ACCOUNT: "Change or delete the account",
}
MAX_TOKENS_SHOWN = 100


@page("GET", "POST")
def profile(visit: Visit) -> HttpResponse:
    def submit() -> HttpResponse:
        update_profile(
            visit.account.id,
            handle=visit.sent("handle").strip().removeprefix("@"),
            display_name=visit.sent("display_name").strip(),
            bio=visit.sent("bio").strip(),
            avatar_url=visit.sent("avatar_url").strip() or None,
        )
        return _saved(visit, "Your profile is saved.")

    context = {"values": visit.account, "media_hosts": settings.FEED_MEDIA_HOSTS}
    return visit.form("settings/profile.html", context, submit)


@page("GET", "POST")
def privacy(visit: Visit) -> HttpResponse:
    def submit() -> HttpResponse:
        is_private = bool(visit.sent("is_private"))
        update_profile(visit.account.id, is_private=is_private)
        return _saved(visit, f"Your account is {'private' if is_private else 'public'}.")

    return visit.form("settings/privacy.html", {"values": visit.account}, submit)


@page("GET", "POST")
def appearance(visit: Visit) -> HttpResponse:
    def submit() -> HttpResponse:
        response = _saved(visit, "Saved for this browser.")
        theme = visit.sent("theme") if visit.sent("theme") in THEMES else THEMES[0]
        response.set_cookie(
            "theme", theme, timedelta(days=365), secure=settings.FEED_HTTPS, samesite="Lax"
        )
        return response

    chosen = visit.request.COOKIES.get("theme", THEMES[0])
    return visit.form("settings/appearance.html", {"themes": THEMES, "chosen": chosen}, submit)


@page("GET", "POST")
def password(visit: Visit) -> HttpResponse:
    def submit() -> HttpResponse:
        account = visit.account
        confirm_password(visit.request, account.id, visit.sent("current_password"))
        change_password(account.id, visit.sent("password"))
        account.refresh_from_db()
        update_session_auth_hash(visit.request, account)
        return _saved(visit, "Your password is changed. Every other login and token has ended.")

    return visit.form("settings/password.html", {}, submit)


@page("GET", activity=Activity.READ)
def avoided(visit: Visit, name: str) -> HttpResponse:
    read = visit.lists.blocks if name == "blocks" else visit.lists.mutes
    offer = "unblock" if name == "blocks" else "unmute"
    return show_people(visit, "settings/avoided.html", read(visit.paging(name)), {"offer": offer})


@page("GET", "POST")
def muted_words(visit: Visit) -> HttpResponse:
    def submit() -> HttpResponse:
        if word := visit.sent("remove"):
            unmute_phrase(visit.account.id, parse_number(word) or 0)
            return _saved(visit, "It is no longer muted.")
        expires_at = timezone.now() + _lifetime(visit) if visit.sent("days") else None
        mute_phrase(visit.account.id, visit.sent("phrase"), expires_at)
        return _saved(visit, "It is muted.")

    context = {"words": muted_phrases(visit.account.id), "days": DAYS}
    return visit.form("settings/muted_words.html", context, submit)


@page("GET", "POST")
def tokens(visit: Visit) -> HttpResponse:
    own = live_tokens(visit.account)
    context: dict[str, object] = {"tokens": own[:MAX_TOKENS_SHOWN], "scopes": SCOPES, "days": DAYS}
    context["chosen"] = visit.request.POST.getlist("scopes") or [Scope.READ]

    def submit() -> HttpResponse:
        if visit.sent("revoke") == "all":
            revoke_all_tokens(visit.account.id)
            return _saved(visit, "All your tokens are revoked.")
        if token := visit.sent("revoke"):
            for mine in own.filter(id=parse_number(token) or 0):
                revoke_token(mine.id)
            return _saved(visit, "The token is revoked.")
        scopes = [scope for scope in Scope if scope in visit.request.POST.getlist("scopes")]
        if not scopes:
            raise Invalid("Choose at least one thing that the token may do.", field="scopes")
        issued = issue_token(visit.account, scopes, _lifetime(visit), visit.sent("name").strip())
        # No redirect: the secret would have to wait in a cookie or the session.
        return visit.show("settings/tokens.html", {**context, "secret": issued.secret})

    return visit.form("settings/tokens.html", context, submit)


@page("GET", "POST")
def leave(visit: Visit) -> HttpResponse:
    def submit() -> HttpResponse:
        confirm_password(visit.request, visit.account.id, visit.sent("current_password"))
        delete_account(visit.account.id)
        logout(visit.request)
        return visit.go(reverse("login"), "Your account is deleted.")

    return visit.form("settings/leave.html", {}, submit)


@page("POST", activity=Activity.EXPORT)
def download(visit: Visit) -> FileResponse:
    return own_data(visit.account.id)


def _lifetime(visit: Visit) -> timedelta:
    if visit.sent("days") not in DAYS:
        raise Invalid("Choose how long from the list.", field="days")
    return timedelta(days=int(visit.sent("days")))


def _saved(visit: Visit, message: str) -> HttpResponse:
    return visit.go(visit.request.path, message)
