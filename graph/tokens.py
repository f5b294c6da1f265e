"""Issuing and revoking users' tokens and service keys."""

import hashlib
import secrets
from collections.abc import Collection
from dataclasses import dataclass
from datetime import datetime, timedelta
from enum import StrEnum

from django.contrib.auth import authenticate
from django.db.models.functions import Now
from django.utils import timezone

from feedsite.errors import Invalid, Unauthenticated
from feedsite.text import check_text
from graph.models import Token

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


def issue_token(account_id: int, scopes: Collection[str], lifetime: timedelta) -> IssuedToken:
    granted = [scope.value for scope in Scope if scope in scopes]
    issued = IssuedToken(_new_secret("fsu"), account_id, granted, timezone.now() + lifetime)
    Token.objects.create(
        digest=digest_of(issued.secret),
        account_id=account_id,
        scopes=granted,
        expires_at=issued.expires_at,
    )
    return issued


def log_in(handle: str, password: str, scopes: Collection[str], lifetime: timedelta) -> IssuedToken:
    account = authenticate(username=handle, password=password)
    if account is None:
        raise Unauthenticated("The handle or the password is wrong.", code="bad_credentials")
    return issue_token(account.id, scopes, lifetime)


def create_service_key(name: str) -> str:
    if not check_text(name, "name", MAX_NAME_LENGTH).strip():
        raise Invalid("A service key needs a name.", field="name")
    secret = _new_secret("fsk")
    Token.objects.create(digest=digest_of(secret), name=name, scopes=[s.value for s in Scope])
    return secret


def revoke_token(token_id: int) -> None:
    Token.objects.filter(id=token_id).delete()


def revoke_all_tokens(account_id: int) -> None:
    Token.objects.filter(account_id=account_id).delete()


def prune_expired_tokens() -> None:
    expired = Token.objects.filter(expires_at__lt=Now()).values("id")[:PRUNE_SIZE]
    Token.objects.filter(id__in=expired).delete()


def _new_secret(prefix: str) -> str:
    return f"{prefix}_{secrets.token_hex(32)}"
