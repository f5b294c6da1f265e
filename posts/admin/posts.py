from typing import Any

from django.contrib import admin
from django.db.models import QuerySet
from django.http import HttpRequest, HttpResponse
from django.utils.text import Truncator

from feedsite.admin import DeletingAdmin, decision_url, go_to_decision, link_to
from posts.admin.search import SearchByPostOrAccount
from posts.models import Post
from posts.removal import delete_post


class TakenDown(admin.SimpleListFilter):
    title = parameter_name = "standing"

    def lookups(self, request: HttpRequest, model_admin: Any) -> list[tuple[str, str]]:
        return [("down", "Taken down")]

    def queryset(self, request: HttpRequest, queryset: QuerySet[Post]) -> QuerySet[Post]:
        return queryset.filter(taken_down_at__isnull=False) if self.value() else queryset


@admin.register(Post)
class PostAdmin(SearchByPostOrAccount, DeletingAdmin):
    post_field, account_field = "id", "author_id"
    list_display = ("__str__", "author", "text", "created_at", "taken_down_at", "route")
    list_select_related = ("author",)
    list_filter = (TakenDown,)
    fields = readonly_fields = (
        *("author", "content", "media_urls", "moderation", "reply_to", "repost_of"),
        *("created_at", "edited_at", "taken_down_at"),
        *("like_count", "reply_count", "repost_count", "route", "route_reason"),
    )
    actions = ("moderate",)

    def get_queryset(self, request: HttpRequest) -> QuerySet[Post]:
        return super().get_queryset(request).filter(deleted_at=None)

    def delete_model(self, request: HttpRequest, obj: Post) -> None:
        delete_post(obj.id, obj.author_id)

    @admin.action(description="Moderate the selected posts", permissions=["moderate"])
    def moderate(self, request: HttpRequest, queryset: QuerySet[Post]) -> HttpResponse:
        return go_to_decision("post", queryset)

    @admin.display(description="text")
    def text(self, post: Post) -> str:
        if post.repost_of_id:
            return f"(a repost of p_{post.repost_of_id})"
        return Truncator(post.content).chars(80)

    @admin.display(description="moderation")
    def moderation(self, post: Post) -> str:
        return link_to(decision_url("post", [post]), "Decide")
