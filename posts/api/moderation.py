from typing import Any

import msgspec
from django.http import HttpResponse
from rest_framework.request import Request

from feedsite.api.codec import answer
from feedsite.api.inputs import Body, Moment, Text
from feedsite.api.operations import PAGING, Operation
from feedsite.errors import Invalid
from feedsite.ids import Time, format_time
from feedsite.limits import Activity
from graph.api.endpoint import Endpoint
from graph.models import Account, Token
from graph.tokens import Scope
from posts.api.posts import post_id_in_body
from posts.moderation import decisions
from posts.moderation.notices import Notice, notice_page
from posts.moderation.reasons import FOR_GOOD, Grounds
from posts.moderation.reports import report_account, report_post
from posts.reading import post_id_named


class Received(msgspec.Struct):
    received: bool


class NoticePage(msgspec.Struct):
    notices: list[Notice]
    next_cursor: str | None
    has_more: bool


class Suspended(msgspec.Struct):
    suspended: bool
    until: Time | None


class TakenDown(msgspec.Struct):
    taken_down: bool


class NewReport(Body):
    post_id = Text(required=False)
    user_id = Text(required=False)
    reason = Text()
    comment = Text(required=False)


class Reports(Endpoint):
    scopes = {"POST": Scope.ENGAGE}
    activities = {"POST": Activity.REPORT}
    reaches_suspended = True

    @Operation(
        "report",
        "Report a post or a user",
        Received,
        [201],
        NewReport,
        {"user_id": "@writer", "reason": "spam"},
    )
    def post(self, request: Request) -> HttpResponse:
        reporter_id, fields = self.caller.user_id, NewReport.read(request)
        post_id, user = fields.pop("post_id", None), fields.pop("user_id", None)
        if (post_id is None) == (user is None):
            raise Invalid("A report names either post_id or user_id.", field="post_id")
        if post_id is not None:
            report_post(reporter_id, post_id_in_body(self.caller, post_id, "post_id"), **fields)
        else:
            report_account(reporter_id, self.account_id(user, field="user_id"), **fields)
        return answer(Received(True), status=201)


class Notices(Endpoint):
    scopes = {"GET": Scope.READ}

    @Operation(
        "list_notices", "Moderators' decisions about the caller", NoticePage, parameters=PAGING
    )
    def get(self, request: Request) -> HttpResponse:
        page = notice_page(self.caller.user_id, self.paging("notices"))
        return answer(NoticePage(page.items, page.next_cursor, page.has_more))


class Reasoned(Body):
    reason = Text()
    explanation = Text(required=False)


class Undoing(Reasoned):
    reason = Text(default="mistake")


class NewSuspension(Reasoned):
    until = Moment(required=False, allow_null=True)


class Sanction(Endpoint):
    scopes = {"PUT": Scope.ACCOUNT, "DELETE": Scope.ACCOUNT}
    reaches_suspended = True

    def check_permissions(self, request: Request) -> None:
        self.caller.require_service()
        super().check_permissions(request)

    def ruling(self, fields: dict[str, Any]) -> decisions.Ruling:
        key = Token.objects.get(id=self.caller.token_id)
        return decisions.Ruling(f"service key {key.name}", Grounds(**fields))


class Suspension(Sanction):
    @Operation(
        "suspend",
        "Suspend an account (service key)",
        Suspended,
        takes=NewSuspension,
        example={"reason": "spam"},
    )
    def put(self, request: Request, user: str) -> HttpResponse:
        account_id, fields = self.account_id(user), NewSuspension.read(request)
        asked = fields.pop("until", None) or FOR_GOOD
        decisions.suspend(self.ruling(fields), account_id, asked)
        until = Account.objects.get(id=account_id).suspended_until
        return answer(Suspended(True, format_time(until) if until and until < FOR_GOOD else None))

    @Operation("lift_suspension", "Lift a suspension (service key)")
    def delete(self, request: Request, user: str) -> HttpResponse:
        decisions.lift_suspension(self.ruling(Undoing.read(request)), self.account_id(user))
        return answer()


class Takedown(Sanction):
    @Operation(
        "take_down",
        "Take a post down (service key)",
        TakenDown,
        takes=Reasoned,
        example={"reason": "spam"},
    )
    def put(self, request: Request, post: str) -> HttpResponse:
        decisions.take_down(
            self.ruling(Reasoned.read(request)), post_id_named(self.caller.viewer, post)
        )
        return answer(TakenDown(True))

    @Operation("restore_post", "Withdraw a takedown (service key)")
    def delete(self, request: Request, post: str) -> HttpResponse:
        decisions.restore(
            self.ruling(Undoing.read(request)), post_id_named(self.caller.viewer, post)
        )
        return answer()
