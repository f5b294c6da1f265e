from rest_framework.request import Request
from rest_framework.response import Response

from graph.api.users import PeopleEndpoint
from graph.follows import follow, unfollow
from graph.tokens import Scope


class Following(PeopleEndpoint):
    scopes = {"PUT": Scope.ENGAGE, "DELETE": Scope.ENGAGE}

    def put(self, request: Request, user: str) -> Response:
        followee_id = self.account_id(user)
        follow(self.caller.user_id, followee_id)
        return self.person_response(followee_id)

    def delete(self, request: Request, user: str) -> Response:
        unfollow(self.caller.user_id, self.account_id(user))
        return Response(status=204)


class FollowerList(PeopleEndpoint):
    scopes = {"GET": Scope.READ}

    def get(self, request: Request, user: str) -> Response:
        account_id = self.account_id(user)
        page = self.directory.followers(account_id, self.paging(f"followers of {account_id}"))
        return Response(page.as_json("users"))


class FollowingList(PeopleEndpoint):
    scopes = {"GET": Scope.READ}

    def get(self, request: Request, user: str) -> Response:
        account_id = self.account_id(user)
        page = self.directory.following(account_id, self.paging(f"followed by {account_id}"))
        return Response(page.as_json("users"))
