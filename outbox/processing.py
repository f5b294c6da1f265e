"""Runs the handlers of leased rows, and decides what becomes of a row that fails."""

import logging
import random
import time
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from datetime import datetime, timedelta
from uuid import UUID

import msgspec
from django.conf import settings
from django.db import transaction
from django.db.models import F
from django.db.models.functions import Now

from feedsite.correlation import Correlated
from feedsite.database import DATABASE_OUTAGES, execute, forget_dropped_connection, query, read_sql
from feedsite.logs import PlainError, cause_of
from feedsite.redis import RedisUnavailable
from feedsite.tracing import root_span
from outbox.dead_letters import bury
from outbox.events import SCHEMA_VERSION, WEBHOOKS, Handler, Message, emit, subscription_of
from outbox.journal import note
from outbox.models import Event
from outbox.relay import LEASE, Batch
from outbox.tallies import Tally

MAX_ATTEMPTS = 8
MAX_BACKOFF_SECONDS = 10
OUTAGES = (*DATABASE_OUTAGES, RedisUnavailable)

ATTEMPTS = Tally(
    "feed_outbox_attempts", "Runs of a handler, by how they ended.", ["consumer", "outcome"]
)

_START = read_sql("outbox", "start")

logger = logging.getLogger(__name__)


class UnknownSchema(Exception):
    """A later release wrote the row."""


@dataclass(frozen=True)
class Started:
    id: int
    consumer: str
    correlation_id: str
    traceparent: str
    attempts: int
    outages: int
    schema_version: int
    created_at: datetime
    age_seconds: float
    event_id: UUID
    kind: str
    subject_id: int
    payload: str

    @property
    def message(self) -> Message:
        payload = msgspec.json.decode(self.payload)
        return Message(self.kind, self.subject_id, payload, self.event_id, self.created_at)


def process(batch: Batch) -> None:
    parameters = {"ids": batch.row_ids, "lease": batch.lease, "lease_time": LEASE}
    rows, began = [Started(*row) for row in sorted(query(_START, parameters))], time.monotonic()
    finished: list[tuple[Started, float]] = []
    shared = _shared_handlers(rows)
    for index, row in enumerate(rows):
        if time.monotonic() > began + LEASE.total_seconds() / 2:
            _hand_back(rows[index:])
            break
        with Correlated(row.correlation_id):
            if _attempt(row, batch, shared.get((row.consumer, row.kind))):
                finished.append((row, row.age_seconds + time.monotonic() - began))
    _delete([row.id for row, _ in finished])
    for row, seconds in finished:
        if afterwards := subscription_of(row.consumer, row.kind).afterwards:
            afterwards(row.message, seconds)


def _shared_handlers(rows: Sequence[Started]) -> dict[tuple[str, str], Handler]:
    groups: defaultdict[tuple[str, str], list[Started]] = defaultdict(list)
    for row in rows:
        groups[row.consumer, row.kind].append(row)
    handlers = {}
    try:
        for name, group in groups.items():
            if len(group) > 1 and (together := subscription_of(*name).together):
                handlers[name] = together([row.message for row in group])
    except OUTAGES:
        forget_dropped_connection()
    except Exception:
        logger.exception("The outbox rows of a batch run one by one")
    return handlers


def _attempt(row: Started, batch: Batch, handler: Handler | None) -> bool:
    """True if the row is done with, and has only to be deleted."""
    if row.attempts > MAX_ATTEMPTS:
        _bury(row, "Its worker was lost on the last attempt.")
        return False
    note(f"The relay published {row.kind} for {row.consumer}.", batch.claimed_at)
    note(f"A worker started {row.kind} for {row.consumer}.")
    try:
        with root_span(row.kind, row.traceparent, consumer=row.consumer):
            follow_ups = _run(row, handler or subscription_of(row.consumer, row.kind).handler)
    except OUTAGES as error:
        _wait_out(row, error)
    except Exception as error:
        _fail(row, error)
    else:
        ATTEMPTS.add(1, row.consumer, "done")
        return not follow_ups
    return False


def _run(row: Started, handler: Handler) -> Sequence[Message]:
    if row.schema_version > SCHEMA_VERSION:
        raise UnknownSchema
    if follow_ups := handler(row.message):
        with transaction.atomic():
            # If a twin of this run has finished the row, it has written the follow-ups too.
            if _delete([row.id]):
                emit(*follow_ups, caused_at=row.created_at)
    return follow_ups


def _delete(row_ids: list[int]) -> int:
    if not row_ids:
        return 0
    return execute("DELETE FROM outbox_event WHERE id = ANY(%(ids)s::bigint[])", {"ids": row_ids})


def _hand_back(rows: list[Started]) -> None:
    unstarted = Event.objects.filter(id__in=[row.id for row in rows], attempts__gt=0)
    unstarted.update(attempts=F("attempts") - 1, due_at=Now())


def _wait_out(row: Started, error: Exception) -> None:
    """An outage is not the row's fault: it costs no attempt, and is retried for ever."""
    ATTEMPTS.add(1, row.consumer, "outage")
    if not row.outages:
        logger.warning("Outbox row %s waits for a server: %s", row.id, cause_of(error))
    forget_dropped_connection()  # A statement that ran out of time took its connection with it.
    Event.objects.filter(id=row.id).update(
        attempts=row.attempts - 1,
        outages=row.outages + 1,
        due_at=Now() + _backoff(row.outages),
        last_error=cause_of(error),
    )


def _fail(row: Started, error: Exception) -> None:
    if isinstance(error, PlainError):
        logger.warning("Outbox row %s failed: %s", row.id, error)
    else:
        logger.error("Outbox row %s failed", row.id, exc_info=error)
    ATTEMPTS.add(1, row.consumer, "failed")
    cause = cause_of(error)
    if row.attempts >= MAX_ATTEMPTS:
        _bury(row, cause)
    else:
        backoff = _webhook_backoff if row.consumer == WEBHOOKS.name else _backoff
        due_at = Now() + backoff(row.attempts)
        Event.objects.filter(id=row.id).update(due_at=due_at, last_error=cause)


def _bury(row: Started, cause: str) -> None:
    logger.error("Outbox row %s is a dead letter: %s", row.id, cause)
    bury(row.id, cause)


def _backoff(failures: int) -> timedelta:
    ceiling = min(MAX_BACKOFF_SECONDS, 0.5 * 2 ** min(failures, 16))
    return timedelta(seconds=random.uniform(ceiling / 2, ceiling))


def _webhook_backoff(failures: int) -> timedelta:
    """Far longer, for someone else's outage."""
    seconds = settings.FEED_WEBHOOK_RETRY_SECONDS * 4 ** (failures - 1)
    return timedelta(seconds=seconds * random.uniform(1, 1.25))
