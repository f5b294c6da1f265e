from django.contrib import admin

from feedsite.admin import ReadOnlyAdmin
from outbox.models import Event


@admin.register(Event)
class EventAdmin(ReadOnlyAdmin):
    list_display = ("id", "kind", "consumer", "created_at", "attempts", "last_error", "dead_at")
