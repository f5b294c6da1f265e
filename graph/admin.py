from django.contrib import admin

from feedsite.admin import ReadOnlyAdmin
from graph.models import Account


@admin.register(Account)
class AccountAdmin(ReadOnlyAdmin):
    list_display = ("handle", "display_name", "follower_count", "post_count", "created_at")
    exclude = ("password",)
