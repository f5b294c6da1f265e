from datetime import timedelta

from django.http import HttpResponse
from rest_framework import serializers
from rest_framework.request import Request

from feedsite.api.codec import answer
from feedsite.api.inputs import Body, ShortList, Text
from feedsite.errors import Invalid
from feedsite.ids import USER, format_time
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


class Tokens(Endpoint):
    scopes = {"POST": None}
    open_methods = ("POST",)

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
        token = {
            "token": issued.secret,
            "user_id": f"{USER}{issued.account_id}",
            "scopes": issued.scopes,
            "expires_at": format_time(issued.expires_at),
        }
        return answer(token, status=201)


class CurrentToken(Endpoint):
    scopes = {"DELETE": None}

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

    def delete(self, request: Request, user: str) -> HttpResponse:
        tokens.revoke_all_tokens(self.controlled_account_id(user))
        return answer()
