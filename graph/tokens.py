"""Issuing and revoking users' tokens and service keys."""

import hashlib
import math
import secrets
from collections.abc import Collection
from dataclasses import dataclass
from datetime import datetime, timedelta
from enum import StrEnum

from django.contrib.auth import authenticate
from django.db import transaction
from django.db.models import QuerySet
from django.db.models.functions import Now
from django.http import HttpRequest
from django.utils import timezone

from feedsite.database import query
from feedsite.errors import Forbidden, Invalid, Unauthenticated
from feedsite.text import check_text
from graph.models import Account, ServiceKey, Token
from graph.seals import void_passes

LOGIN_LIFETIME = timedelta(days=90)
DELEGATED_LIFETIME = timedelta(hours=1)
MAX_LIFETIME = timedelta(days=365)
MAX_NAME_LENGTH = 100
PRUNE_SIZE = 5000


class Scope(StrEnum):
    READ = "read"
    ENGAGE = "engage"
    POST = "post"
    ACCOUNT = "account"


DELEGATED_SCOPES = (Scope.READ, Scope.ENGAGE)


@dataclass(frozen=True)
class IssuedToken:
    """The only place where the secret exists in the clear."""

    secret: str
    account_id: int
    scopes: list[str]
    expires_at: datetime


def digest_of(secret: str) -> bytes:
    # A secret is 256 random bits, so a slow hash would add nothing.
    return hashlib.sha256(secret.encode()).digest()


def issue_token(
    account: Account, scopes: Collection[str], lifetime: timedelta, name: str = ""
) -> IssuedToken:
    check_text(name, "name", MAX_NAME_LENGTH)
    granted = [scope.value for scope in Scope if scope in scopes]
    issued = IssuedToken(new_secret("fsu"), account.id, granted, timezone.now() + lifetime)
    Token.objects.create(
        digest=digest_of(issued.secret),
        account=account,
        name=name,
        credential=account.credential,
        scopes=granted,
        expires_at=issued.expires_at,
    )
    return issued


def log_in(
    request: HttpRequest | None,
    handle: str,
    password: str,
    scopes: Collection[str],
    lifetime: timedelta,
) -> IssuedToken:
    account = authenticate(request, username=handle, password=password)
    if account is None:
        raise Unauthenticated("The handle or the password is wrong.", code="bad_credentials")
    return issue_token(account, scopes, lifetime)


def confirm_password(request: HttpRequest, account_id: int, password: str | None) -> None:
    """A token alone must not be enough to take an account over. Guesses count as logins."""
    field = "current_password"
    if password is None:
        raise Invalid(f"Changing the password needs {field}.", code="required", field=field)
    handle = Account.objects.get(id=account_id).handle
    if authenticate(request, username=handle, password=password) is None:
        raise Forbidden(f"{field} is wrong.", code="bad_credentials", field=field)


def live_tokens(account: Account) -> QuerySet[Token]:
    own = Token.objects.filter(account=account, credential=account.credential)
    return own.filter(expires_at__gt=Now()).order_by("-id")


def revoke_token(token_id: int) -> None:
    revoke(Token.objects.filter(id=token_id))


def revoke_all_tokens(account_id: int) -> None:
    revoke(Token.objects.filter(account_id=account_id))


def prune_expired_tokens() -> None:
    expired = Token.objects.filter(expires_at__lt=Now()).values("id")[:PRUNE_SIZE]
    Token.objects.filter(id__in=expired).delete()


def expiry_of(token_id: int) -> float:
    """A Unix time, which is infinite for a service key."""
    rows = query("SELECT expires_at FROM graph_token WHERE id = %(id)s", {"id": token_id})
    return next((moment.timestamp() if moment else math.inf for (moment,) in rows), 0)


@transaction.atomic
def revoke(tokens: QuerySet[Token] | QuerySet[ServiceKey]) -> int:
    void_passes(*{owner or 0 for owner in tokens.values_list("account_id", flat=True).distinct()})
    return tokens.delete()[0]


def new_secret(prefix: str) -> str:
    return f"{prefix}_{secrets.token_hex(32)}"
