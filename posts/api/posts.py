from django.http import HttpResponse
from rest_framework import serializers
from rest_framework.request import Request

from feedsite.api.codec import answer
from feedsite.api.inputs import Body, Moment, ShortList, Text
from feedsite.errors import Invalid
from feedsite.ids import POST, parse_id
from feedsite.paging import MAX_LIMIT
from graph.api.endpoint import Endpoint
from graph.tokens import Scope
from posts.content import MAX_MEDIA_URLS
from posts.reading import (
    author_page,
    controlled_author,
    post_id_in_path,
    reply_page,
    view_own_write,
    view_post,
    view_posts,
)
from posts.removal import delete_post
from posts.writing import Draft, create_post, edit_post


class PostId(serializers.Field[int, str, str, Body]):
    def to_internal_value(self, data: object) -> int:
        if isinstance(data, str) and (post_id := parse_id(data, POST)):
            return post_id
        raise serializers.ValidationError("A post's id looks like p_123.")


class PostEdit(Body):
    content = Text(required=False)
    media_urls = ShortList(child=Text(), required=False, max_length=MAX_MEDIA_URLS)


class NewPost(PostEdit):
    reply_to = PostId(required=False, allow_null=True)
    created_at = Moment(required=False, allow_null=True)


class Posts(Endpoint):
    scopes = {"GET": Scope.READ, "POST": Scope.POST}

    def get(self, request: Request) -> HttpResponse:
        texts = ",".join(request.query_params.getlist("ids")).split(",")
        ids = [id_ for text in texts if (id_ := parse_id(text.strip(), POST))]
        if len(ids) != len(texts) or len(ids) > MAX_LIMIT:
            raise Invalid(f"ids takes 1 to {MAX_LIMIT} post ids, with commas between.", field="ids")
        return answer({"posts": view_posts(self.caller.viewer, list(dict.fromkeys(ids)))})

    def post(self, request: Request) -> HttpResponse:
        author, fields = self.caller.user_viewer, NewPost.read(request)
        if not self.caller.is_service:
            fields.pop("created_at", None)
        created = create_post(author, Draft(**fields), request.META.get("HTTP_IDEMPOTENCY_KEY"))
        response = answer(view_own_write(author, created.post_id), status=201)
        if created.replayed:
            response["Idempotent-Replayed"] = "true"
        return response


class OnePost(Endpoint):
    scopes = {"GET": Scope.READ, "PATCH": Scope.POST, "DELETE": Scope.POST}

    def get(self, request: Request, post: str) -> HttpResponse:
        return answer(view_post(self.caller.viewer, post_id_in_path(post)))

    def patch(self, request: Request, post: str) -> HttpResponse:
        post_id = post_id_in_path(post)
        controlled_author(self.caller.viewer, post_id)
        edit_post(post_id, **PostEdit.read(request))
        return answer(view_own_write(self.caller.viewer, post_id))

    def delete(self, request: Request, post: str) -> HttpResponse:
        post_id = post_id_in_path(post)
        delete_post(post_id, controlled_author(self.caller.viewer, post_id))
        return answer()


class Replies(Endpoint):
    scopes = {"GET": Scope.READ}

    def get(self, request: Request, post: str) -> HttpResponse:
        post_id = post_id_in_path(post)
        page = reply_page(self.caller.viewer, post_id, self.paging(f"replies to {post_id}"))
        return answer(page.as_json("posts"))


class AuthorPosts(Endpoint):
    scopes = {"GET": Scope.READ}

    def get(self, request: Request, user: str) -> HttpResponse:
        author_id = self.account_id(user)
        page = author_page(self.caller.viewer, author_id, self.paging(f"posts by {author_id}"))
        return answer(page.as_json("posts"))
