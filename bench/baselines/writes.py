"""Plain ModelViewSets, with the product's middleware and login. They store a row and no more."""

from typing import Any

from django.http import HttpRequest, HttpResponse
from rest_framework import serializers, viewsets

from graph.api.authentication import caller_of
from graph.models import Follow
from posts.models import Like, Post


class NewPost(serializers.ModelSerializer[Post]):
    class Meta:
        model = Post
        fields = ("id", "author", "content", "media_urls", "reply_to", "like_count")
        read_only_fields = ("author", "like_count")
        extra_kwargs = {"media_urls": {"required": False}, "reply_to": {"required": False}}


class NewLike(serializers.ModelSerializer[Like]):
    class Meta:
        model = Like
        fields = ("account", "post", "created_at")
        read_only_fields = ("account", "created_at")


class NewFollow(serializers.ModelSerializer[Follow]):
    class Meta:
        model = Follow
        fields = ("follower", "followee")
        read_only_fields = ("follower",)


class Creating(viewsets.ModelViewSet[Any]):
    owner = ""

    def perform_create(self, serializer: serializers.BaseSerializer[Any]) -> None:
        caller = caller_of(self.request)
        serializer.save(**{f"{self.owner}_id": caller and caller.user_id})


def creating(shape: type[serializers.ModelSerializer[Any]], owner: str) -> Any:
    view = Creating.as_view({"post": "create"}, serializer_class=shape, owner=owner)

    def rendered(request: HttpRequest) -> HttpResponse:
        response: HttpResponse = view(request).render()
        return response

    return rendered
