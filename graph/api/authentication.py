"""Passes each API request through the gate."""

from typing import Any, cast

from rest_framework.authentication import BaseAuthentication
from rest_framework.request import Request

from feedsite.errors import Unauthenticated
from graph.gate import Caller, Viewer, admit
from graph.references import parse_reference
from graph.tokens import expiry_of

ACT_AS = "X-Act-As"


def bearer_secret(request: Request) -> str | None:
    header: str = request.META.get("HTTP_AUTHORIZATION", "")
    if not header:
        return None
    scheme, _, secret = header.partition(" ")
    if scheme.lower() != "bearer":
        raise Unauthenticated("Write the header as Authorization: Bearer TOKEN.")
    return secret.strip()


class BearerAuthentication(BaseAuthentication):
    def authenticate(self, request: Request) -> tuple[Any, Caller] | None:
        caller = admit_request(request)
        return (None, caller) if caller else None


def admit_request(request: Request) -> Caller | None:
    secret = bearer_secret(request)
    if secret is None:
        return None
    act_as: str | None = request.META.get("HTTP_X_ACT_AS")
    if act_as is None or act_as == "me":
        return admit(secret)
    # WSGI hands over a header's bytes as Latin-1.
    act_as = act_as.encode("latin-1", "replace").decode("utf-8", "replace")
    return admit(secret, parse_reference(act_as, ACT_AS))


def credential_of(request: Request) -> str:
    """All that decides whom a request is served as."""
    meta = request.META
    return f"token {meta.get('HTTP_AUTHORIZATION')}\n{meta.get('HTTP_X_ACT_AS')}"


def readmit(request: Request) -> tuple[Viewer, float]:
    if (caller := admit_request(request)) is None:
        raise Unauthenticated("The request has no token.")
    return caller.viewer, expiry_of(caller.token_id)


def caller_of(request: Request) -> Caller | None:
    return cast("Caller | None", request.auth)
