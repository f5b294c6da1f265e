"""Each gets the product's short middleware, prepared statements, one-query login and JSON encoder.

Each gives a post's fields as the product does. None has to merge celebrities, apply the feed rule,
count against a rate limit or sign a cursor.
"""

from copy import copy

from actstream import registry
from actstream.models import user_stream
from django.db.models import QuerySet
from django.http import HttpResponse
from django_redis import get_redis_connection
from rest_framework import serializers
from rest_framework.request import Request
from rest_framework.views import APIView

from feedsite.api.codec import answer
from feedsite.limits import Meter
from feedsite.paging import DEFAULT_LIMIT
from graph.api.endpoint import Endpoint
from graph.models import Account, Follow
from graph.tokens import Scope
from posts.marks import look_up_marks
from posts.models import Post

registry.register(Account, Post)

AUTHOR_FIELDS = ("id", "handle", "display_name", "avatar_url")
TEXT_FIELDS = ("id", "content", "media_urls", "created_at", "edited_at")
POST_FIELDS = (*TEXT_FIELDS, "like_count", "reply_count", "repost_count", "reply_to")


def sorted_set_key(reader_id: int) -> str:
    return f"baseline:{reader_id}"


class AuthorSerializer(serializers.ModelSerializer[Account]):
    class Meta:
        model = Account
        fields = AUTHOR_FIELDS


class TextSerializer(serializers.ModelSerializer[Post]):
    author = AuthorSerializer()
    created_at = serializers.DateTimeField()

    class Meta:
        model = Post
        fields: tuple[str, ...] = (*TEXT_FIELDS, "author")


class PostSerializer(TextSerializer):
    item_id = serializers.ReadOnlyField()
    liked = serializers.ReadOnlyField()
    reposted = serializers.ReadOnlyField()
    reposted_by = AuthorSerializer()
    reposted_at = serializers.DateTimeField()

    class Meta:
        model = Post
        fields = (
            *POST_FIELDS,
            "author",
            "item_id",
            "liked",
            "reposted",
            "reposted_by",
            "reposted_at",
        )


def _columns(fields: tuple[str, ...], prefix: str = "") -> list[str]:
    return [prefix + name for name in (*fields, *(f"author__{name}" for name in AUTHOR_FIELDS))]


_LIVE = Post.objects.filter(deleted_at=None).order_by("-id")
TEXTS = _LIVE.select_related("author").only(*_columns(TEXT_FIELDS))
ITEMS = _LIVE.select_related("author", "repost_of__author").only(
    *_columns(POST_FIELDS), *_columns(POST_FIELDS, "repost_of__")
)


class Baseline(Endpoint):
    scopes = {"GET": Scope.READ}

    def charge(self, meter: Meter) -> None:
        """The baselines have no rate limit."""

    def page(self, items: QuerySet[Post]) -> HttpResponse:
        posts = []
        for item in items:
            post = copy(item.repost_of) if item.repost_of else item
            reposted = (item.author, item.created_at) if item.repost_of else (None, None)
            vars(post).update(item_id=item.id, reposted_by=reposted[0], reposted_at=reposted[1])
            posts.append(post)
        # The product's one hand-written statement: quicker than anything through the ORM.
        marks = look_up_marks(self.caller.user_id, [post.id for post in posts])
        for post in posts:
            vars(post).update(liked=post.id in marks.liked, reposted=post.id in marks.reposted)
        return answer({"posts": list(PostSerializer(posts, many=True).data)})

    def pushed_ids(self) -> list[int]:
        key = sorted_set_key(self.caller.user_id)
        return [int(id_) for id_ in get_redis_connection().zrevrange(key, 0, DEFAULT_LIMIT - 1)]


class ActivityStream(Baseline):
    def get(self, request: Request) -> HttpResponse:
        actions = user_stream(Account(id=self.caller.user_id), with_user_activity=True)
        ids = actions.prefetch_related(None).values_list("action_object_object_id", flat=True)
        return self.page(ITEMS.filter(id__in=list(ids[:DEFAULT_LIMIT])))


class OrmPull(Baseline):
    def get(self, request: Request) -> HttpResponse:
        reader_id = self.caller.user_id
        follows = Follow.objects.filter(follower_id=reader_id).values_list("followee_id", flat=True)
        items = ITEMS.filter(author_id__in=[reader_id, *follows])
        if before := request.query_params.get("before"):
            items = items.filter(id__lt=int(before))
        return self.page(items[:DEFAULT_LIMIT])


class ConventionalPush(Baseline):
    def get(self, request: Request) -> HttpResponse:
        return self.page(ITEMS.filter(id__in=self.pushed_ids()))


class TextOnlyPush(Baseline):
    """Not a feed that could be shipped: it has no counts, marks or originals of reposts."""

    def get(self, request: Request) -> HttpResponse:
        posts = TEXTS.filter(id__in=self.pushed_ids())
        return answer({"posts": list(TextSerializer(posts, many=True).data)})


class Empty(APIView):
    authentication_classes = ()

    def get(self, request: Request) -> HttpResponse:
        return answer({"posts": []})
