"""Checking a password. The API, the login page and the admin all come through here."""

from typing import Any

from django.contrib.auth.backends import ModelBackend
from django.contrib.sessions.models import Session
from django.db import DEFAULT_DB_ALIAS
from django.db.models.functions import Now
from django.http import HttpRequest, HttpResponse
from django.utils.deprecation import MiddlewareMixin

from feedsite.database import DATABASE_OUTAGES, query
from feedsite.errors import Forbidden, database_unavailable
from feedsite.limits import Activity, client_network
from feedsite.refusal_pages import refusal_page
from graph.attempts import AttemptMeter
from graph.handles import fold_handle
from graph.models import Account
from graph.tokens import PRUNE_SIZE

# In the model's order. Any other field is loaded when it is first used.
_PAGE_FIELDS = (
    *("password", "is_superuser", "id", "handle", "display_name", "avatar_url", "is_private"),
    *("is_staff", "credential", "suspended_until", "deleted_at"),
)
_LOGGED_IN = (
    f"SELECT {', '.join(_PAGE_FIELDS)} FROM graph_account WHERE id = %(id)s AND deleted_at IS NULL"
)


def suspended(notice: str) -> Forbidden:
    return Forbidden(notice, code="suspended")


class LimitedBackend(ModelBackend):
    def authenticate(
        self,
        request: HttpRequest | None,
        username: str | None = None,
        password: str | None = None,
        **kwargs: Any,
    ) -> Account | None:
        """With no request, as for a team's backend that logs many people in, no address counts."""
        handle, network = fold_handle(username or ""), request and client_network(request)
        failures = AttemptMeter(Activity.LOGIN, f"{handle} {network}")
        meters = [failures, AttemptMeter(Activity.LOGIN_HANDLE, handle)]
        if network is not None:
            meters.insert(1, AttemptMeter(Activity.LOGIN_ADDRESS, str(network)))
        for meter in meters:  # Before the check, so that guesses sent together all count.
            meter.charge()
        account = super().authenticate(request, username, password)
        if account is not None:
            failures.reset()
            if account.is_suspended:
                raise suspended(account.suspension_notice)
        return account

    def get_user(self, user_id: int) -> Account | None:
        """Runs for every page, where the ORM's query would cost as much as the feed."""
        for row in query(_LOGGED_IN, {"id": user_id}):
            return Account.from_db(DEFAULT_DB_ALIAS, _PAGE_FIELDS, row)
        return None


class SuspensionMiddleware(MiddlewareMixin):
    """Closes the pages and the admin to someone who was suspended after logging in."""

    def process_view(self, request: HttpRequest, *view: object) -> HttpResponse | None:
        account, match = request.user, request.resolver_match
        is_leaving = match is not None and match.url_name == "logout"
        try:
            if isinstance(account, Account) and account.is_suspended and not is_leaving:
                return refusal_page(request, suspended(account.suspension_notice))
        except DATABASE_OUTAGES:
            return refusal_page(request, database_unavailable())
        return None


def prune_expired_sessions() -> None:
    expired = Session.objects.filter(expire_date__lt=Now()).values("pk")[:PRUNE_SIZE]
    Session.objects.filter(pk__in=expired).delete()
