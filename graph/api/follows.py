from django.http import HttpResponse
from rest_framework.request import Request

from feedsite.api.codec import answer
from graph.api.users import PeopleEndpoint
from graph.follows import follow, unfollow
from graph.tokens import Scope


class Following(PeopleEndpoint):
    scopes = {"PUT": Scope.ENGAGE, "DELETE": Scope.ENGAGE}

    def put(self, request: Request, user: str) -> HttpResponse:
        followee_id = self.account_id(user)
        follow(self.caller.user_id, followee_id)
        return self.person_response(followee_id)

    def delete(self, request: Request, user: str) -> HttpResponse:
        unfollow(self.caller.user_id, self.account_id(user))
        return answer()


class FollowerList(PeopleEndpoint):
    scopes = {"GET": Scope.READ}

    def get(self, request: Request, user: str) -> HttpResponse:
        account_id = self.account_id(user)
        page = self.directory.followers(account_id, self.paging(f"followers of {account_id}"))
        return answer(page.as_json("users"))


class FollowingList(PeopleEndpoint):
    scopes = {"GET": Scope.READ}

    def get(self, request: Request, user: str) -> HttpResponse:
        account_id = self.account_id(user)
        page = self.directory.following(account_id, self.paging(f"followed by {account_id}"))
        return answer(page.as_json("users"))
