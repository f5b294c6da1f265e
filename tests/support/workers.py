"""Steps the outbox by hand, so a test decides what is delivered and when."""

from concurrent.futures import ThreadPoolExecutor
from threading import Barrier

from django.db import connection
from django.db.models.functions import Now

from outbox.backlog import measure_backlog
from outbox.events import QUEUES, Message, subscription_of
from outbox.invalidation import sweep_invalidations
from outbox.models import Event
from outbox.processing import process
from outbox.relay import claim
from timelines.settling import record_settled_mark

MAX_ROUNDS = 50


def work_once():
    """What beat and the workers would do with the rows that are due now."""
    batches = [batch for queue in QUEUES for batch in claim(queue, 100)]
    for batch in batches:
        process(batch)
    return len(batches)


def make_due():
    Event.objects.update(due_at=Now())


def drain():
    make_due()
    for _ in range(MAX_ROUNDS):
        if not work_once():
            break
    sweep_invalidations()
    record_settled_mark()
    backlog = measure_backlog()
    assert (backlog.pending, backlog.dead) == (0, 0), list(Event.objects.values())


def run_handler(event):
    """Runs a row's handler and leaves the row, as a worker that dies just afterwards does."""
    message = Message(event.kind, event.subject_id, event.payload)
    return subscription_of(event.consumer, event.kind).handler(message)


def at_once(count, action):
    """Calls `action(index)` from that many threads, each on its own connection."""
    barrier = Barrier(count)

    def run(index):
        try:
            connection.ensure_connection()
            barrier.wait(10)
            return action(index)
        finally:
            connection.close()

    with ThreadPoolExecutor(count) as pool:
        return list(pool.map(run, range(count)))
