from django.conf import settings
from django.http import HttpResponse
from rest_framework.request import Request

from feedsite.api.codec import answer
from feedsite.api.inputs import Body, Text
from graph.accounts import create_account
from graph.api.authentication import caller_of
from graph.api.endpoint import Endpoint
from graph.gate import NOBODY
from graph.people import Directory
from graph.tokens import Scope


class PeopleEndpoint(Endpoint):
    @property
    def directory(self) -> Directory:
        caller = caller_of(self.request)
        if caller is None:
            return Directory(NOBODY)
        return Directory(
            caller.viewer.account_id, caller.is_service or settings.FEED_SHOW_EXTERNAL_IDS
        )

    def person_response(self, account_id: int, status: int = 200) -> HttpResponse:
        return answer(self.directory.describe([account_id])[0], status=status)


class NewUser(Body):
    handle = Text()
    password = Text(required=False, allow_null=True)
    external_id = Text(required=False, allow_null=True)
    display_name = Text(required=False)
    bio = Text(required=False)
    avatar_url = Text(required=False, allow_null=True)


class Users(PeopleEndpoint):
    scopes = {"POST": Scope.ACCOUNT}
    open_methods = ("POST",)

    def post(self, request: Request) -> HttpResponse:
        if not settings.FEED_OPEN_SIGNUP:
            self.caller.require_service("Sign-up is closed, so creating a user")
        fields = NewUser.read(request)
        if fields.get("external_id") is not None:
            self.caller.require_service("Setting external_id")
        return self.person_response(create_account(**fields).id, status=201)


class User(PeopleEndpoint):
    scopes = {"GET": Scope.READ}

    def get(self, request: Request, user: str) -> HttpResponse:
        return self.person_response(self.account_id(user))
