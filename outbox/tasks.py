from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress

from celery import signals
from django.conf import settings

from feedsite.celery import app
from feedsite.database import DATABASE_OUTAGES, forget_dropped_connection
from feedsite.postgres.patience import Deadline
from outbox.events import WEBHOOKS
from outbox.heartbeats import record_heartbeat
from outbox.processing import process
from outbox.relay import TASK_NAME, Batch
from outbox.tallies import keep_saving, save_tallies

OUTWARD_THREADS = 4

# No thread is started before the first task, and so none before the worker has forked.
_outward = ThreadPoolExecutor(OUTWARD_THREADS, "webhooks")


@app.task(name=TASK_NAME)
def process_batch(queue: str, row_ids: list[int], lease: int, claimed_at: float) -> None:
    keep_saving()
    batch = Batch(row_ids, lease, claimed_at)
    if queue == WEBHOOKS.name and row_ids:
        _outward.submit(_run, queue, batch)
    else:
        _run(queue, batch)


@signals.worker_process_shutdown.connect
def finish_outward_work(**_: object) -> None:
    """A pool process exits without waiting for its threads. Rows not begun come due again."""
    _outward.shutdown(cancel_futures=True)
    save_tallies()


def _run(queue: str, batch: Batch) -> None:
    forget_dropped_connection()
    # Without PostgreSQL nothing can be recorded, and the rows come due again by themselves.
    with suppress(*DATABASE_OUTAGES), Deadline(2 * settings.FEED_DATABASE_TIMEOUT):
        if batch.row_ids:
            process(batch)
        record_heartbeat(queue)
