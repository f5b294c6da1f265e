"""Each gets the product's short middleware, prepared statements, one-query login and JSON encoder.

None has to merge celebrities, apply the feed rule or sign a cursor.
"""

from actstream import registry
from actstream.models import user_stream
from django.db.models import QuerySet
from django.http import HttpResponse
from django_redis import get_redis_connection
from rest_framework import serializers
from rest_framework.request import Request
from rest_framework.views import APIView

from feedsite.api.codec import answer
from feedsite.paging import DEFAULT_LIMIT
from graph.api.endpoint import Endpoint
from graph.models import Account, Follow
from graph.tokens import Scope
from posts.models import Post

registry.register(Account, Post)

AUTHOR_FIELDS = ("id", "handle", "display_name", "avatar_url")
POST_FIELDS = ("id", "content", "media_urls", "created_at", "edited_at")


def sorted_set_key(reader_id: int) -> str:
    return f"baseline:{reader_id}"


class AuthorSerializer(serializers.ModelSerializer[Account]):
    class Meta:
        model = Account
        fields = AUTHOR_FIELDS


class PostSerializer(serializers.ModelSerializer[Post]):
    author = AuthorSerializer()
    created_at = serializers.DateTimeField()

    class Meta:
        model = Post
        fields = (*POST_FIELDS, "author")


def _posts() -> QuerySet[Post]:
    columns = (*POST_FIELDS, *(f"author__{name}" for name in AUTHOR_FIELDS))
    live = Post.objects.filter(deleted_at=None)
    return live.select_related("author").only(*columns).order_by("-id")


def _page(posts: QuerySet[Post]) -> HttpResponse:
    return answer({"posts": list(PostSerializer(posts, many=True).data)})


class Baseline(Endpoint):
    scopes = {"GET": Scope.READ}


class ActivityStream(Baseline):
    def get(self, request: Request) -> HttpResponse:
        actions = user_stream(Account(id=self.caller.user_id), with_user_activity=True)
        ids = actions.prefetch_related(None).values_list("action_object_object_id", flat=True)
        return _page(_posts().filter(id__in=list(ids[:DEFAULT_LIMIT])))


class OrmPull(Baseline):
    def get(self, request: Request) -> HttpResponse:
        reader_id = self.caller.user_id
        follows = Follow.objects.filter(follower_id=reader_id).values_list("followee_id", flat=True)
        return _page(_posts().filter(author_id__in=[reader_id, *follows])[:DEFAULT_LIMIT])


class ConventionalPush(Baseline):
    def get(self, request: Request) -> HttpResponse:
        key = sorted_set_key(self.caller.user_id)
        ids = get_redis_connection().zrevrange(key, 0, DEFAULT_LIMIT - 1)
        return _page(_posts().filter(id__in=[int(id_) for id_ in ids]))


class Empty(APIView):
    authentication_classes = ()

    def get(self, request: Request) -> HttpResponse:
        return answer({"posts": []})
