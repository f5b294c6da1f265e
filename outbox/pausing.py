"""Pausing a consumer. Its rows go on being written, and wait."""

from datetime import UTC, datetime

from django.db import transaction
from django.db.models.functions import Now

from feedsite.errors import Invalid
from outbox.events import consumers
from outbox.models import Event, Pause
from outbox.wakeup import wake_relay

PARKED = datetime(9999, 1, 1, tzinfo=UTC)


def pause(consumer: str) -> None:
    """Tasks that are already with the broker still run."""
    Pause.objects.get_or_create(consumer=_checked(consumer))


@transaction.atomic
def resume(consumer: str) -> None:
    Pause.objects.filter(consumer=_checked(consumer)).delete()
    Event.objects.filter(consumer=consumer, due_at=PARKED).update(due_at=Now())
    transaction.on_commit(wake_relay)


def paused_consumers() -> set[str]:
    return set(Pause.objects.values_list("consumer", flat=True))


def _checked(consumer: str) -> str:
    if consumer not in consumers():
        raise Invalid(f"There is no consumer {consumer!r}. They are: {', '.join(consumers())}.")
    return consumer
