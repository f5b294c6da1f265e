from django.http import HttpResponse
from rest_framework import serializers
from rest_framework.request import Request

from feedsite.api.codec import answer
from feedsite.api.inputs import Body, Text
from feedsite.errors import Invalid, NotFound
from feedsite.ids import POST, parse_id
from feedsite.paging import MAX_LIMIT
from graph.api.endpoint import Endpoint
from graph.tokens import Scope
from posts.content import MAX_MEDIA_URLS
from posts.reading import author_page, find_post, view_own_write, view_post, view_posts
from posts.writing import Draft, create_post, delete_post, edit_post


def post_id_in_path(text: str) -> int:
    if post_id := parse_id(text, POST):
        return post_id
    raise NotFound("There is no such post. A post's id looks like p_123.")


class PostEdit(Body):
    content = Text(required=False)
    media_urls = serializers.ListField(child=Text(), required=False, max_length=MAX_MEDIA_URLS)


class NewPost(PostEdit):
    created_at = serializers.DateTimeField(required=False, allow_null=True)


class Posts(Endpoint):
    scopes = {"GET": Scope.READ, "POST": Scope.POST}

    def get(self, request: Request) -> HttpResponse:
        texts = ",".join(request.query_params.getlist("ids")).split(",")
        ids = [id_ for text in texts if (id_ := parse_id(text.strip(), POST))]
        if len(ids) != len(texts) or len(ids) > MAX_LIMIT:
            raise Invalid(f"ids takes 1 to {MAX_LIMIT} post ids, with commas between.", field="ids")
        return answer({"posts": view_posts(self.caller.viewer, list(dict.fromkeys(ids)))})

    def post(self, request: Request) -> HttpResponse:
        fields = NewPost.read(request)
        if not self.caller.is_service:
            fields.pop("created_at", None)
        key = request.META.get("HTTP_IDEMPOTENCY_KEY")
        created = create_post(self.caller.user_id, Draft(**fields), key)
        response = answer(view_own_write(created.post_id), status=201)
        if created.replayed:
            response["Idempotent-Replayed"] = "true"
        return response


class OnePost(Endpoint):
    scopes = {"GET": Scope.READ, "PATCH": Scope.POST, "DELETE": Scope.POST}

    def get(self, request: Request, post: str) -> HttpResponse:
        return answer(view_post(self.caller.viewer, post_id_in_path(post)))

    def patch(self, request: Request, post: str) -> HttpResponse:
        found = find_post(self.caller.viewer, post_id_in_path(post))
        self.caller.require_control_of(found.author_id)
        edit_post(found.id, **PostEdit.read(request))
        return answer(view_own_write(found.id))

    def delete(self, request: Request, post: str) -> HttpResponse:
        found = find_post(self.caller.viewer, post_id_in_path(post))
        self.caller.require_control_of(found.author_id)
        delete_post(found.id, found.author_id)
        return answer()


class AuthorPosts(Endpoint):
    scopes = {"GET": Scope.READ}

    def get(self, request: Request, user: str) -> HttpResponse:
        author_id = self.account_id(user)
        page = author_page(self.caller.viewer, author_id, self.paging(f"posts by {author_id}"))
        return answer(page.as_json("posts"))
