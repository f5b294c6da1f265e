from collections.abc import Callable
from typing import ClassVar

from django.http import HttpResponse
from rest_framework.request import Request

from feedsite.api.codec import answer
from feedsite.limits import Activity
from graph import avoiding, follows
from graph.api.users import PeopleEndpoint
from graph.people import Lists
from graph.tokens import Scope

Change = Callable[[int, int], None]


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
    changes = follows.follow, follows.unfollow
    activities = {"PUT": Activity.FOLLOW}


class Blocking(Relationship):
    changes = avoiding.block, avoiding.unblock
    reaches_suspended = True


class Muting(Relationship):
    changes = avoiding.mute, avoiding.unmute
    reaches_suspended = True


class FollowRequest(Relationship):
    changes = (
        lambda me, asker: follows.approve_request(asker, me),
        lambda me, asker: follows.decline_request(asker, me),
    )


class Follower(PeopleEndpoint):
    scopes = {"DELETE": Scope.ENGAGE}
    reaches_suspended = True

    def delete(self, request: Request, user: str) -> HttpResponse:
        follows.unfollow(self.account_id(user), self.caller.user_id)
        return answer()


class AccountList(PeopleEndpoint):
    scopes = {"GET": Scope.READ}

    def get(self, request: Request, user: str, name: str) -> HttpResponse:
        account_id = self.account_id(user)
        lists = Lists(self.caller.viewer, self.shows_external_ids)
        read = {"followers": lists.followers, "following": lists.following}[name]
        return answer(read(account_id, self.paging(f"{name} of {account_id}")).as_json("users"))


class OwnList(PeopleEndpoint):
    scopes = {"GET": Scope.READ}

    def get(self, request: Request, name: str) -> HttpResponse:
        lists = Lists(self.caller.user_viewer, self.shows_external_ids)
        read = {
            "blocks": lists.blocks,
            "mutes": lists.mutes,
            "follow-requests": lists.follow_requests,
        }
        return answer(read[name](self.paging(name)).as_json("users"))
