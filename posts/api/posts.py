from typing import Any

import msgspec
from django.http import HttpResponse
from rest_framework.request import Request

from feedsite.api.codec import answer
from feedsite.api.inputs import Body, JsonObject, Moment, ShortList, Text
from feedsite.api.operations import PAGING, Operation, Parameter
from feedsite.errors import Invalid, naming_field
from feedsite.ids import POST, parse_id
from feedsite.paging import MAX_LIMIT, Page
from graph.api.endpoint import Endpoint
from graph.gate import Caller
from graph.tokens import Scope
from posts.content import MAX_MEDIA_URLS, pack_data
from posts.presentation import PostView
from posts.reading import (
    author_page,
    controlled_author,
    post_id_named,
    reply_page,
    view_own_write,
    view_post,
    view_posts,
)
from posts.removal import delete_post
from posts.writing import IDEMPOTENCY_KEY, Draft, create_post, edit_post


class PostList(msgspec.Struct):
    posts: list[PostView]


class PostPage(PostList):
    next_cursor: str | None
    has_more: bool

    @classmethod
    def of(cls, page: Page[PostView]) -> "PostPage":
        return cls(page.items, page.next_cursor, page.has_more)


class PostEdit(Body):
    content = Text(required=False)
    media_urls = ShortList(child=Text(), required=False, max_length=MAX_MEDIA_URLS)
    data = JsonObject(required=False, allow_null=True, help_text="Only from a service key.")  # type: ignore[assignment]


class NewPost(PostEdit):
    reply_to = Text(required=False, allow_null=True)
    created_at = Moment(required=False, allow_null=True, help_text="Ignored but for a service key.")
    external_id = Text(required=False, allow_null=True, help_text="Only from a service key.")


def post_id_in_body(caller: Caller, text: str, field: str) -> int:
    if not (text.startswith("ext:") or parse_id(text, POST)):
        raise Invalid(f"{field}: A post's id looks like p_123.", field=field)
    with naming_field(field):
        return post_id_named(caller.viewer, text)


def draft_of(caller: Caller, fields: dict[str, Any]) -> Draft:
    if not caller.is_service:
        fields.pop("created_at", None)
    for name in ("external_id", "data"):
        if fields.get(name) is not None:
            caller.require_service(f"Setting {name}")
    if fields.get("reply_to") is not None:
        fields["reply_to"] = post_id_in_body(caller, fields["reply_to"], "reply_to")
    return Draft(**{**fields, "data": pack_data(fields.get("data"))})


class Posts(Endpoint):
    scopes = {"GET": Scope.READ, "POST": Scope.POST}

    @Operation(
        "get_posts",
        "Load several posts, leaving out those that cannot be seen",
        PostList,
        parameters=[Parameter("ids", f"Up to {MAX_LIMIT}, with commas between.", required=True)],
    )
    def get(self, request: Request) -> HttpResponse:
        texts = ",".join(request.query_params.getlist("ids")).split(",")
        ids = [id_ for text in texts if (id_ := parse_id(text.strip(), POST))]
        if len(ids) != len(texts) or len(ids) > MAX_LIMIT:
            raise Invalid(f"ids takes 1 to {MAX_LIMIT} post ids, with commas between.", field="ids")
        return answer(PostList(view_posts(self.caller.viewer, list(dict.fromkeys(ids)))))

    @Operation(
        "create_post",
        "Write a post or a reply",
        PostView,
        [201],
        NewPost,
        {"content": "Hello", "media_urls": ["https://cdn.example.org/a.jpg"]},
        [Parameter(IDEMPOTENCY_KEY, "A retry with the same key posts once.", location="header")],
    )
    def post(self, request: Request) -> HttpResponse:
        author, draft = self.caller.user_viewer, draft_of(self.caller, NewPost.read(request))
        created = create_post(author, draft, request.META.get("HTTP_IDEMPOTENCY_KEY"))
        response = answer(
            view_own_write(author, created.post_id, is_new=not created.replayed), status=201
        )
        if created.replayed:
            response["Idempotent-Replayed"] = "true"
        return response


class OnePost(Endpoint):
    scopes = {"GET": Scope.READ, "PATCH": Scope.POST, "DELETE": Scope.POST}

    @Operation("get_post", "Read a post", PostView)
    def get(self, request: Request, post: str) -> HttpResponse:
        return answer(view_post(self.caller.viewer, post_id_named(self.caller.viewer, post)))

    @Operation("edit_post", "Edit a post", PostView, takes=PostEdit, example={"content": "Hello!"})
    def patch(self, request: Request, post: str) -> HttpResponse:
        viewer = self.caller.viewer
        controlled_author(viewer, post_id := post_id_named(viewer, post))
        if "data" in (changes := PostEdit.read(request)):
            self.caller.require_service("Setting data")
            changes["data"] = pack_data(changes["data"])
        edit_post(post_id, **changes)
        return answer(view_own_write(viewer, post_id))

    @Operation("delete_post", "Delete a post")
    def delete(self, request: Request, post: str) -> HttpResponse:
        post_id = post_id_named(self.caller.viewer, post)
        delete_post(post_id, controlled_author(self.caller.viewer, post_id))
        return answer()


class Replies(Endpoint):
    scopes = {"GET": Scope.READ}

    @Operation("list_replies", "A post's replies, oldest first", PostPage, parameters=PAGING)
    def get(self, request: Request, post: str) -> HttpResponse:
        post_id = post_id_named(self.caller.viewer, post)
        page = reply_page(self.caller.viewer, post_id, self.paging(f"replies to {post_id}"))
        return answer(PostPage.of(page))


class AuthorPosts(Endpoint):
    scopes = {"GET": Scope.READ}

    @Operation(
        "list_user_posts", "A user's posts, replies and reposts", PostPage, parameters=PAGING
    )
    def get(self, request: Request, user: str) -> HttpResponse:
        author_id = self.account_id(user)
        page = author_page(self.caller.viewer, author_id, self.paging(f"posts by {author_id}"))
        return answer(PostPage.of(page))
