"""Rows that failed by themselves too often. They wait for an operator, and hold nothing up."""

import logging
from collections.abc import Collection
from datetime import timedelta

from django.db import transaction
from django.db.models import QuerySet
from django.db.models.functions import Now

from feedsite.database import DATABASE_OUTAGES
from feedsite.text import check_text
from outbox.events import Message, subscription_of
from outbox.models import Event
from outbox.wakeup import wake_relay

KEPT_FOR = timedelta(days=30)
MAX_NOTE_LENGTH = 2000
PRUNE_SIZE = 500

logger = logging.getLogger(__name__)


def dead_letters() -> QuerySet[Event]:
    return Event.objects.filter(dead_at__isnull=False)


@transaction.atomic
def bury(row_id: int, cause: str) -> None:
    for row in Event.objects.filter(id=row_id).select_for_update():
        Event.objects.filter(id=row_id).update(dead_at=Now(), last_error=cause)
        _make_up_for(row)


def annotate(ids: Collection[int], note: str) -> int:
    return dead_letters().filter(id__in=ids).update(note=check_text(note, "note", MAX_NOTE_LENGTH))


def replay(ids: Collection[int]) -> int:
    afresh = {"dead_at": None, "attempts": 0, "outages": 0, "lease": None}
    count = dead_letters().filter(id__in=ids).update(**afresh, due_at=Now())
    wake_relay()
    return count


@transaction.atomic
def discard(ids: Collection[int]) -> int:
    rows = list(dead_letters().filter(id__in=ids).select_for_update())
    for row in rows:
        _make_up_for(row)
    Event.objects.filter(id__in=[row.id for row in rows]).delete()
    return len(rows)


def prune_dead_letters() -> None:
    old = dead_letters().filter(dead_at__lt=Now() - KEPT_FOR)
    discard(list(old.values_list("id", flat=True)[:PRUNE_SIZE]))


def _make_up_for(row: Event) -> None:
    """It may fail for the reason that the row did, which must not keep the row alive."""
    try:
        with transaction.atomic():
            if instead := subscription_of(row.consumer, row.kind).instead:
                instead(Message(row.kind, row.subject_id, row.payload))
    except DATABASE_OUTAGES:
        raise
    except Exception:
        logger.exception("Nothing could be done in place of outbox row %s", row.id)
