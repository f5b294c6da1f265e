from contextlib import suppress

from django.conf import settings

from feedsite.celery import app
from feedsite.database import DATABASE_OUTAGES, forget_dropped_connection
from feedsite.postgres.patience import Deadline
from outbox.heartbeats import record_heartbeat
from outbox.processing import process
from outbox.relay import TASK_NAME, Batch
from outbox.tallies import keep_saving


@app.task(name=TASK_NAME)
def process_batch(queue: str, row_ids: list[int], lease: int, claimed_at: float) -> None:
    forget_dropped_connection()
    keep_saving()
    # Without PostgreSQL nothing can be recorded, and the rows come due again by themselves.
    with suppress(*DATABASE_OUTAGES), Deadline(2 * settings.FEED_DATABASE_TIMEOUT):
        if row_ids:
            process(Batch(row_ids, lease, claimed_at))
        record_heartbeat(queue)
