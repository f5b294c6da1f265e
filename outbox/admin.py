from typing import Any

from django.contrib import admin, messages
from django.contrib.admin.models import CHANGE, LogEntry
from django.db.models import QuerySet
from django.http import HttpRequest

from feedsite.admin import ReadOnlyAdmin
from outbox import dead_letters
from outbox.models import DeadLetter, Event
from outbox.webhooks import admin as webhooks  # noqa: F401 (registers its pages)

MAX_AT_ONCE = 10_000


@admin.register(Event)
class EventAdmin(ReadOnlyAdmin):
    list_display = ("id", "kind", "consumer", "created_at", "attempts", "outages", "last_error")

    def get_queryset(self, request: HttpRequest) -> QuerySet[Event]:
        return Event.objects.filter(dead_at=None).order_by("-id")


@admin.register(DeadLetter)
class DeadLetterAdmin(ReadOnlyAdmin):
    list_display = ("id", "kind", "consumer", "dead_at", "last_error", "note")
    readonly_fields = (
        *("id", "event_id", "kind", "schema_version", "consumer", "subject_id", "payload"),
        *("correlation_id", "created_at", "dead_at", "attempts", "last_error"),
    )
    fields = (*readonly_fields, "note")
    actions = ("replay", "discard")

    def get_queryset(self, request: HttpRequest) -> QuerySet[DeadLetter]:
        return DeadLetter.objects.filter(dead_at__isnull=False).order_by("-id")

    def has_change_permission(self, request: HttpRequest, obj: Any = None) -> bool:
        return request.user.has_perm("outbox.change_deadletter")

    def save_model(self, request: HttpRequest, obj: DeadLetter, form: Any, change: bool) -> None:
        dead_letters.annotate([obj.id], obj.note)

    @admin.action(description="Replay the selected dead letters", permissions=["change"])
    def replay(self, request: HttpRequest, queryset: QuerySet[DeadLetter]) -> None:
        count = dead_letters.replay(self._logged(request, queryset, "Replayed."))
        messages.success(request, f"{count:,} will be tried again.")

    @admin.action(description="Discard the selected dead letters", permissions=["change"])
    def discard(self, request: HttpRequest, queryset: QuerySet[DeadLetter]) -> None:
        count = dead_letters.discard(self._logged(request, queryset, "Discarded."))
        messages.success(request, f"{count:,} discarded.")

    def _logged(self, request: HttpRequest, queryset: QuerySet[DeadLetter], what: str) -> list[int]:
        rows = list(queryset[:MAX_AT_ONCE])
        LogEntry.objects.log_actions(request.user.pk or 0, rows, CHANGE, what)
        return [row.id for row in rows]
