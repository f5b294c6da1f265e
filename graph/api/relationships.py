from collections.abc import Callable
from typing import Any, ClassVar

from django.http import HttpResponse
from rest_framework.request import Request

from feedsite.api.codec import answer
from feedsite.api.operations import PAGING, Operation
from feedsite.limits import Activity
from graph import avoiding, follows
from graph.api.users import PeopleEndpoint, PersonPage
from graph.people import Lists, Person
from graph.tokens import Scope

Change = Callable[[int, int], object]


class Relationship(PeopleEndpoint):
    """Something that the caller begins with PUT and ends with DELETE, towards another user."""

    scopes = {"PUT": Scope.ENGAGE, "DELETE": Scope.ENGAGE}
    changes: ClassVar[tuple[Change, Change]]

    def put(self, request: Request, user: str) -> HttpResponse:
        other_id = self.account_id(user)
        self.changes[0](self.caller.user_id, other_id)
        return self.person_response(other_id)

    def delete(self, request: Request, user: str) -> HttpResponse:
        self.changes[1](self.caller.user_id, self.account_id(user, even_suspended=True))
        return answer()


class Following(Relationship):
    operations = {
        "PUT": Operation("follow", "Follow, or ask a private account", Person),
        "DELETE": Operation("unfollow", "Unfollow, or withdraw a request"),
    }
    changes = follows.follow, follows.unfollow
    activities = {"PUT": Activity.FOLLOW}


class Blocking(Relationship):
    operations = {
        "PUT": Operation("block", "Block, which ends follows both ways", Person),
        "DELETE": Operation("unblock", "Unblock"),
    }
    changes = avoiding.block, avoiding.unblock
    reaches_suspended = True


class Muting(Relationship):
    operations = {
        "PUT": Operation("mute", "Keep a user out of the feed", Person),
        "DELETE": Operation("unmute", "Unmute"),
    }
    changes = avoiding.mute, avoiding.unmute
    reaches_suspended = True


class FollowRequest(Relationship):
    operations = {
        "PUT": Operation("approve_request", "Approve a follow request", Person),
        "DELETE": Operation("decline_request", "Decline a follow request"),
    }
    changes = (
        lambda me, asker: follows.approve_request(asker, me),
        lambda me, asker: follows.decline_request(asker, me),
    )


class Follower(PeopleEndpoint):
    scopes = {"DELETE": Scope.ENGAGE}
    reaches_suspended = True

    @Operation("remove_follower", "Remove a follower")
    def delete(self, request: Request, user: str) -> HttpResponse:
        follows.unfollow(self.account_id(user), self.caller.user_id)
        return answer()


class AccountList(PeopleEndpoint):
    scopes = {"GET": Scope.READ}
    name = ""

    def get(self, request: Request, user: str) -> HttpResponse:
        account_id = self.account_id(user)
        read = getattr(Lists(self.caller.viewer, self.shows_external_ids), self.name)
        return answer(PersonPage.of(read(account_id, self.paging(f"{self.name} of {account_id}"))))


class OwnList(PeopleEndpoint):
    scopes = {"GET": Scope.READ}
    name = ""

    def get(self, request: Request) -> HttpResponse:
        read = getattr(Lists(self.caller.user_viewer, self.shows_external_ids), self.name)
        return answer(PersonPage.of(read(self.paging(self.name))))


def listing(kind: type[AccountList] | type[OwnList], name: str, summary: str) -> Callable[..., Any]:
    """The view of the method of `Lists` that has this name."""
    operation = Operation(f"list_{name}", summary, PersonPage, parameters=PAGING)
    return kind.as_view(name=name, operations={"GET": operation})
