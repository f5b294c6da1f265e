import msgspec
from django.conf import settings
from django.db import transaction
from django.http import HttpResponse
from rest_framework import serializers
from rest_framework.request import Request

from feedsite.api.codec import answer
from feedsite.api.inputs import Body, Text, read_limit
from feedsite.api.operations import LIMIT, Operation, Parameter
from feedsite.errors import Invalid
from feedsite.limits import Activity, client_network
from feedsite.paging import Page
from graph.accounts import create_account, no_such_user
from graph.api.authentication import caller_of
from graph.api.endpoint import Endpoint
from graph.attempts import AttemptMeter
from graph.editing import change_password, update_profile
from graph.erasure import delete_account
from graph.gate import NOBODY
from graph.people import Lists, Person, describe
from graph.syncing import put_account
from graph.tokens import Scope, confirm_password


class PersonList(msgspec.Struct):
    users: list[Person]


class PersonPage(PersonList):
    next_cursor: str | None
    has_more: bool

    @classmethod
    def of(cls, page: Page[Person]) -> "PersonPage":
        return cls(page.items, page.next_cursor, page.has_more)


class PeopleEndpoint(Endpoint):
    @property
    def shows_external_ids(self) -> bool:
        caller = caller_of(self.request)
        return caller is not None and caller.viewer.sees_external_ids

    def person_response(self, account_id: int, status: int = 200) -> HttpResponse:
        caller = caller_of(self.request)
        viewer_id = caller.viewer.account_id if caller else NOBODY
        for person in describe([account_id], viewer_id, self.shows_external_ids):
            return answer(person, status=status)
        raise no_such_user()


class Profile(Body):
    handle = Text(required=False)
    display_name = Text(required=False)
    bio = Text(required=False)
    avatar_url = Text(required=False, allow_null=True)
    is_private = serializers.BooleanField(required=False)


class NewUser(Profile):
    handle = Text()
    password = Text(required=False, allow_null=True)
    external_id = Text(required=False, allow_null=True)


class UserState(Profile):
    password = Text(required=False)


class UserEdit(UserState):
    current_password = Text(required=False)


class Users(PeopleEndpoint):
    scopes = {"GET": Scope.READ, "POST": Scope.ACCOUNT}
    open_methods = ("POST",)

    @Operation(
        "search_users",
        "Find users by the beginnings of words in a handle or name",
        PersonList,
        parameters=[Parameter("q", "What to look for.", required=True), LIMIT],
    )
    def get(self, request: Request) -> HttpResponse:
        if not (text := request.query_params.get("q", "").strip()):
            raise Invalid(
                "q, a handle or a name to look for, is required.", code="required", field="q"
            )
        lists = Lists(self.caller.viewer, self.shows_external_ids)
        return answer(PersonList(lists.named_like(text, read_limit(request))))

    @Operation(
        "create_user",
        "Create a user (service key, or open sign-up)",
        Person,
        [201],
        NewUser,
        {"handle": "writer", "display_name": "The Writer"},
    )
    def post(self, request: Request) -> HttpResponse:
        if not settings.FEED_OPEN_SIGNUP:
            self.caller.require_service("Sign-up is closed, so creating a user")
        fields = NewUser.read(request)
        if fields.get("external_id") is not None:
            self.caller.require_service("Setting external_id")
        if self.is_limited:
            AttemptMeter(Activity.SIGNUP, client_network(request)).charge()
        return self.person_response(create_account(**fields).id, status=201)


class User(PeopleEndpoint):
    scopes = {
        "GET": Scope.READ,
        "PUT": Scope.ACCOUNT,
        "PATCH": Scope.ACCOUNT,
        "DELETE": Scope.ACCOUNT,
    }

    @Operation("get_user", "Read a profile", Person)
    def get(self, request: Request, user: str) -> HttpResponse:
        return self.person_response(self.account_id(user))

    @Operation(
        "put_user",
        "Create or update the user ext:EXTERNAL_ID (service key)",
        Person,
        [200, 201],
        UserState,
        {"handle": "writer", "display_name": "The Writer"},
    )
    def put(self, request: Request, user: str) -> HttpResponse:
        self.caller.require_service()
        if not user.startswith("ext:"):
            raise Invalid("This call names its user as ext:EXTERNAL_ID.", field="user")
        if self.caller.viewer.account_id != NOBODY:
            self.controlled_account_id(user)
        account_id, is_new = put_account(user.removeprefix("ext:"), **UserState.read(request))
        return self.person_response(account_id, status=201 if is_new else 200)

    @Operation(
        "edit_user",
        "Change a profile or a password",
        Person,
        takes=UserEdit,
        example={"bio": "Mostly gardening."},
    )
    def patch(self, request: Request, user: str) -> HttpResponse:
        account_id = self.controlled_account_id(user)
        changes = UserEdit.read(request)
        password, current = changes.pop("password", None), changes.pop("current_password", None)
        if password is not None and not self.caller.is_service:
            confirm_password(request, account_id, current)
        with transaction.atomic():
            if password is not None:
                change_password(account_id, password, keep_token_id=self.caller.token_id)
            if changes:
                update_profile(account_id, **changes)
        return self.person_response(account_id)

    @Operation("delete_user", "Delete an account")
    def delete(self, request: Request, user: str) -> HttpResponse:
        delete_account(self.controlled_account_id(user))
        return answer()
