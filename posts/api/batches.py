"""Many follows or posts in one call. Each entry stands or falls alone."""

from collections.abc import Callable
from typing import Any

import msgspec
from django.http import HttpResponse
from msgspec import UNSET, UnsetType
from rest_framework import serializers
from rest_framework.request import Request

from feedsite.api.codec import answer
from feedsite.api.failures import Problem, as_refusal
from feedsite.api.inputs import Body, Entries, Text
from feedsite.api.operations import Operation
from feedsite.errors import naming_field
from graph import follows
from graph.accounts import find_account, no_such_user
from graph.api.endpoint import Endpoint
from graph.gate import viewer_for
from graph.logins import suspended
from graph.references import parse_reference
from graph.tokens import Scope
from posts.api.posts import NewPost, draft_of
from posts.presentation import PostView
from posts.reading import view_own_write
from posts.writing import create_post


class Result(msgspec.Struct):
    """`status` is what the call for this entry alone would have answered."""

    status: int
    error: Problem | UnsetType = UNSET
    post: PostView | UnsetType = UNSET
    # For a follow: whether it waits for a private account's approval.
    requested: bool | UnsetType = UNSET


class Results(msgspec.Struct):
    results: list[Result]


class FollowEntry(Body):
    follower = Text()
    followee = Text()
    unfollow = serializers.BooleanField(required=False)


class PostEntry(NewPost):
    author = Text()
    idempotency_key = Text(required=False)


class FollowBatch(Body):
    follows = Entries(FollowEntry)


class PostBatch(Body):
    posts = Entries(PostEntry)


class Batch(Endpoint):
    def check_permissions(self, request: Request) -> None:
        self.caller.require_service()
        super().check_permissions(request)

    def each(
        self, entries: list[Any], shape: type[Body], apply: Callable[[dict[str, Any]], Result]
    ) -> HttpResponse:
        results = []
        for entry in entries:
            try:
                results.append(apply(shape.check(entry)))
            except Exception as error:
                refusal = as_refusal(error)
                results.append(Result(refusal.status, Problem.of(refusal)))
        return answer(Results(results))

    def actor_id(self, user: str, field: str) -> int:
        with naming_field(field):
            account = find_account(parse_reference(user, field))
        if account.is_suspended:
            raise suspended(account.suspension_notice)
        return account.id


class Follows(Batch):
    scopes = {"POST": Scope.ENGAGE}

    @Operation(
        "batch_follows",
        "Follow or unfollow for up to 100 pairs (service key)",
        Results,
        takes=FollowBatch,
        example={"follows": [{"follower": "ext:42", "followee": "ext:7"}]},
    )
    def post(self, request: Request) -> HttpResponse:
        return self.each(FollowBatch.read(request)["follows"], FollowEntry, self._follow)

    def _follow(self, entry: dict[str, Any]) -> Result:
        follower_id = self.actor_id(entry["follower"], "follower")
        with naming_field("followee"):
            followee = find_account(parse_reference(entry["followee"], "followee"))
            if followee.is_suspended and not entry.get("unfollow"):
                raise no_such_user()
        if entry.get("unfollow"):
            follows.unfollow(follower_id, followee.id)
            return Result(204)
        return Result(200, requested=not follows.follow(follower_id, followee.id))


class Posts(Batch):
    scopes = {"POST": Scope.POST}

    @Operation(
        "batch_posts",
        "Write up to 100 posts, in order (service key)",
        Results,
        takes=PostBatch,
        example={"posts": [{"author": "ext:42", "content": "Hello", "external_id": "status-1"}]},
    )
    def post(self, request: Request) -> HttpResponse:
        return self.each(PostBatch.read(request)["posts"], PostEntry, self._post)

    def _post(self, entry: dict[str, Any]) -> Result:
        author = viewer_for(self.actor_id(entry.pop("author"), "author"), is_service=True)
        key = entry.pop("idempotency_key", None)
        created = create_post(author, draft_of(self.caller, entry), key)
        return Result(
            201, post=view_own_write(author, created.post_id, is_new=not created.replayed)
        )
