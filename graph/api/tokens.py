from datetime import timedelta

import msgspec
from django.http import HttpResponse
from rest_framework import serializers
from rest_framework.request import Request

from feedsite.api.codec import answer
from feedsite.api.inputs import Body, ShortList, Text
from feedsite.api.operations import Operation
from feedsite.errors import Invalid
from feedsite.ids import USER, Time, UserId, format_time
from graph import tokens
from graph.api.authentication import caller_of
from graph.api.endpoint import Endpoint
from graph.models import Account
from graph.tokens import Scope


class TokenTerms(Body):
    scopes = ShortList(
        child=serializers.ChoiceField([scope.value for scope in Scope]),
        required=False,
        allow_empty=False,
        max_length=len(Scope),
    )
    expires_in = serializers.IntegerField(
        required=False, min_value=1, max_value=int(tokens.MAX_LIFETIME.total_seconds())
    )


class Login(TokenTerms):
    handle = Text()
    password = Text()


class TokenRequest(TokenTerms):
    """A handle and a password or, from a service key with X-Act-As, neither."""

    handle = Text(required=False)
    password = Text(required=False)


class NewToken(msgspec.Struct):
    token: str
    user_id: UserId
    scopes: list[str]
    expires_at: Time


class Tokens(Endpoint):
    scopes = {"POST": None}
    open_methods = ("POST",)

    @Operation(
        "create_token",
        "Log in, or issue a token for a user",
        NewToken,
        [201],
        TokenRequest,
        {"scopes": ["read", "engage"], "expires_in": 3600},
    )
    def post(self, request: Request) -> HttpResponse:
        if caller_of(request) is None or "handle" in request.data:
            body = Login.read(request)
            lifetime = timedelta(seconds=body.get("expires_in", 0)) or tokens.LOGIN_LIFETIME
            scopes = body.get("scopes", list(Scope))
            issued = tokens.log_in(
                request if self.is_limited else None,
                body["handle"],
                body["password"],
                scopes,
                lifetime,
            )
        else:
            self.caller.require_service("Issuing a token without a password")
            self.caller.require_scope(Scope.ACCOUNT)
            body = TokenTerms.read(request)
            lifetime = timedelta(seconds=body.get("expires_in", 0)) or tokens.DELEGATED_LIFETIME
            scopes = body.get("scopes", tokens.DELEGATED_SCOPES)
            issued = tokens.issue_token(
                Account.objects.get(id=self.caller.user_id), scopes, lifetime
            )
        owner, expiry = f"{USER}{issued.account_id}", format_time(issued.expires_at)
        return answer(NewToken(issued.secret, owner, issued.scopes, expiry), status=201)


class CurrentToken(Endpoint):
    scopes = {"DELETE": None}

    @Operation("revoke_current_token", "Revoke the calling token")
    def delete(self, request: Request) -> HttpResponse:
        if self.caller.is_service and self.caller.viewer.account_id:
            # A backend that logs a user out this way would otherwise lock itself out.
            raise Invalid(
                "This would revoke the service key itself; to do that, leave out X-Act-As."
                " To end a user's tokens, call DELETE /v1/users/me/tokens.",
                field="X-Act-As",
            )
        tokens.revoke_token(self.caller.token_id)
        return answer()


class UserTokens(Endpoint):
    scopes = {"DELETE": Scope.ACCOUNT}

    @Operation("revoke_user_tokens", "Revoke all of a user's tokens")
    def delete(self, request: Request, user: str) -> HttpResponse:
        tokens.revoke_all_tokens(self.controlled_account_id(user))
        return answer()
