"""Keeps the feed page readable while PostgreSQL is down."""

from contextlib import suppress
from functools import partial

from django.conf import settings
from django.contrib.auth import get_user
from django.http import HttpRequest, HttpResponse, HttpResponseBase

from feedsite.errors import Refusal, Unauthenticated
from feedsite.paging import DEFAULT_LIMIT
from feedsite.proxies import Handler
from feedsite.redis import RedisUnavailable
from graph.gate import Viewer, viewer_for
from graph.models import Account
from graph.passes import Keeper
from graph.profiles import PROFILES
from graph.sessions import SessionStore
from timelines.cached_feed import read_cached_feed
from timelines.pages.cards import cards
from timelines.pages.frame import frame_of
from timelines.pages.visit import Visit


def keeper_for(visit: Visit) -> Keeper:
    readmit = partial(_readmit, visit.request.session.session_key)
    return Keeper(_credential(visit.request), visit.account.id, False, readmit)


def cached_page_middleware(get_response: Handler) -> Handler:
    """Outside the session's middleware, since finding out who is asking is what has failed."""

    def middleware(request: HttpRequest) -> HttpResponseBase:
        response, match = get_response(request), request.resolver_match
        if response.status_code == 503 and match and match.url_name in ("home", "top"):
            with suppress(Refusal, RedisUnavailable, KeyError):
                return _cached_page(request)
        return response

    return middleware


def _credential(request: HttpRequest) -> str:
    return f"session {request.COOKIES.get(settings.SESSION_COOKIE_NAME)}"


def _readmit(session_key: str | None) -> tuple[Viewer, float]:
    fresh = HttpRequest()
    fresh.session = SessionStore(session_key)
    account = get_user(fresh)
    if not isinstance(account, Account) or account.is_suspended:
        raise Unauthenticated("This login has ended.")
    PROFILES.warm([account.id])
    return viewer_for(account.id), fresh.session.expires_at


def _cached_page(request: HttpRequest) -> HttpResponse:
    cursor = request.GET.get("cursor")
    account_id, feed = read_cached_feed(_credential(request), DEFAULT_LIMIT, cursor)
    profile = PROFILES.peek([account_id])[account_id].profile
    account = Account(
        id=account_id,
        handle=profile.handle,
        display_name=profile.display_name,
        avatar_url=profile.avatar_url,
    )
    visit = Visit(request, account, has_database=False)
    context = {
        "feed": feed,
        "cards": cards(feed.posts, account_id),
        "next_cursor": feed.next_cursor,
        "frame": frame_of(request.path_info, account, visit.avatar, has_database=False),
    }
    response = visit.part("feed/items.html" if visit.in_place else "feed/home.html", context)
    response["Cache-Control"] = "no-store"
    return response
