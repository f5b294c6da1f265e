from feedsite.celery import app
from feedsite.database import forget_dropped_connection
from outbox.processing import process
from outbox.relay import TASK_NAME, Batch


@app.task(name=TASK_NAME)
def process_batch(row_ids: list[int], lease: int, claimed_at: float) -> None:
    forget_dropped_connection()
    process(Batch(row_ids, lease, claimed_at))
