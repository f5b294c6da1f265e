"""Runs the handlers of leased rows, and decides what becomes of a row that fails."""

import logging
import random
import time
from dataclasses import dataclass
from datetime import timedelta

import msgspec
from django.db import transaction
from django.db.models import F
from django.db.models.functions import Now

from feedsite.correlation import correlated
from feedsite.database import DATABASE_OUTAGES, execute, query, read_sql
from feedsite.redis import RedisUnavailable
from outbox.events import Message, emit, handler_for
from outbox.journal import note
from outbox.models import Event
from outbox.relay import LEASE, Batch

MAX_ATTEMPTS = 8
MAX_BACKOFF_SECONDS = 10
OUTAGES = (*DATABASE_OUTAGES, RedisUnavailable)

_START = read_sql("outbox", "start")

logger = logging.getLogger(__name__)


@dataclass(frozen=True)
class _Started:
    id: int
    consumer: str
    correlation_id: str
    attempts: int
    outages: int
    kind: str
    subject_id: int
    payload: str


def process(batch: Batch) -> None:
    parameters = {"ids": batch.row_ids, "lease": batch.lease, "lease_time": LEASE}
    rows = [_Started(*row) for row in sorted(query(_START, parameters))]
    deadline = time.monotonic() + LEASE.total_seconds() / 2
    finished: list[int] = []
    for index, row in enumerate(rows):
        if time.monotonic() > deadline:
            _hand_back(rows[index:])
            break
        if row.attempts > MAX_ATTEMPTS:
            _bury(row, "Its worker was lost on the last attempt.")
            continue
        try:
            with correlated(row.correlation_id):
                note(f"The relay published {row.kind} for {row.consumer}.", batch.claimed_at)
                note(f"A worker started {row.kind} for {row.consumer}.")
                _run(row, finished)
        except OUTAGES as error:
            _wait_out(row, error)
        except Exception as error:
            _fail(row, error)
    _delete(finished)


def _run(row: _Started, finished: list[int]) -> None:
    message = Message(row.kind, row.subject_id, msgspec.json.decode(row.payload))
    follow_ups = handler_for(row.consumer, row.kind)(message)
    if not follow_ups:
        finished.append(row.id)
        return
    with transaction.atomic():
        # If a twin of this run has finished the row, it has written the follow-ups too.
        if _delete([row.id]):
            emit(*follow_ups)


def _delete(row_ids: list[int]) -> int:
    if not row_ids:
        return 0
    return execute("DELETE FROM outbox_event WHERE id = ANY(%(ids)s::bigint[])", {"ids": row_ids})


def _hand_back(rows: list[_Started]) -> None:
    unstarted = Event.objects.filter(id__in=[row.id for row in rows], attempts__gt=0)
    unstarted.update(attempts=F("attempts") - 1, due_at=Now())


def _wait_out(row: _Started, error: Exception) -> None:
    """An outage is not the row's fault: it costs no attempt, and is retried for ever."""
    logger.warning("Outbox row %s waits for a server: %s", row.id, error)
    Event.objects.filter(id=row.id).update(
        attempts=row.attempts - 1,
        outages=row.outages + 1,
        due_at=Now() + _backoff(row.outages),
        last_error=type(error).__name__,
    )


def _fail(row: _Started, error: Exception) -> None:
    logger.error("Outbox row %s failed (%s)", row.id, row.correlation_id, exc_info=error)
    # Only the type is stored: an exception's message may quote a user's text.
    cause = type(error).__name__
    if row.attempts >= MAX_ATTEMPTS:
        _bury(row, cause)
    else:
        due_at = Now() + _backoff(row.attempts)
        Event.objects.filter(id=row.id).update(due_at=due_at, last_error=cause)


def _bury(row: _Started, cause: str) -> None:
    Event.objects.filter(id=row.id).update(dead_at=Now(), last_error=cause)


def _backoff(failures: int) -> timedelta:
    ceiling = min(MAX_BACKOFF_SECONDS, 0.5 * 2 ** min(failures, 16))
    return timedelta(seconds=random.uniform(ceiling / 2, ceiling))
