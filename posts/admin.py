from django.contrib import admin

from feedsite.admin import ReadOnlyAdmin
from posts.models import Post


@admin.register(Post)
class PostAdmin(ReadOnlyAdmin):
    list_display = ("id", "author", "created_at", "route", "route_reason", "deleted_at")
    list_select_related = ("author",)
