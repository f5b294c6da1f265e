"""Claims due rows and publishes them to the broker."""

import secrets
import time
from dataclasses import dataclass, field
from datetime import timedelta
from typing import Any

from kombu import Connection

from feedsite.celery import app
from feedsite.database import query, read_sql
from outbox import heartbeats
from outbox.events import QUEUES, Queue
from outbox.pausing import PARKED

LEASE = timedelta(seconds=15)
# The backlog waits in PostgreSQL: a queue that holds this many tasks gets no more.
MAX_QUEUED_TASKS = 32
BROKER_TIMEOUT_SECONDS = 2
MAX_PARKING_ROUNDS = 20
TASK_NAME = "outbox.process"

# Redis's, then RabbitMQ's.
_TIMEOUTS = ("socket_timeout", "read_timeout", "write_timeout")
_UNSTARTED = (
    "SELECT count(lease) FROM outbox_event WHERE queue = %(queue)s AND dead_at IS NULL"
    " AND due_at BETWEEN now() AND now() + %(lease_time)s"
)
_CLAIM = read_sql("outbox", "claim")


@dataclass(frozen=True)
class Batch:
    row_ids: list[int]
    lease: int
    claimed_at: float = field(default_factory=time.time)


def claim(queue: Queue, tasks: int) -> list[Batch]:
    """Leases due rows, enough for about that many tasks."""
    lease = secrets.randbits(63)
    limit = tasks * queue.rows_per_task
    parameters = {"queue": queue.name, "limit": limit, "lease": lease, "lease_time": LEASE}
    for _ in range(MAX_PARKING_ROUNDS):
        claimed = sorted(query(_CLAIM, {**parameters, "parked": PARKED}))
        rows = [(row_id, attempts) for row_id, attempts, is_parked in claimed if not is_parked]
        if rows or not claimed:
            break
    fresh = [row_id for row_id, attempts in rows if not attempts]
    size = queue.rows_per_task
    batches = [Batch(fresh[start : start + size], lease) for start in range(0, len(fresh), size)]
    # A row that has failed runs alone, so it cannot use up its neighbours' attempts.
    return batches + [Batch([row_id], lease) for row_id, attempts in rows if attempts]


class Relay:
    def __init__(self) -> None:
        self._broker: Connection | None = None
        self._room: dict[Queue, int] = {}
        self._published_at: dict[Queue, float] = {}

    def publish_due(self) -> int:
        """Returns the number of tasks published."""
        if self._broker is None:
            self._broker = app.connection_for_write(
                connect_timeout=BROKER_TIMEOUT_SECONDS,
                transport_options={
                    **dict.fromkeys(_TIMEOUTS, BROKER_TIMEOUT_SECONDS),
                    "max_retries": 0,
                },
            )
        try:
            return sum(self._publish(self._broker, queue) for queue in QUEUES)
        except Exception:
            self.close()
            raise

    def close(self) -> None:
        if self._broker is not None:
            self._broker.collect()
        self._broker = None
        self._room.clear()

    def _publish(self, broker: Connection, queue: Queue) -> int:
        if self._room.get(queue, 0) <= 0:
            declared: Any = app.amqp.queues[queue.name](broker.default_channel).queue_declare()
            waiting = declared.message_count
            if queue.is_outward:  # Workers take these at once, and they then wait for a thread.
                waiting = max(
                    waiting, query(_UNSTARTED, {"queue": queue.name, "lease_time": LEASE})[0][0]
                )
            self._room[queue] = MAX_QUEUED_TASKS - waiting
        if self._room[queue] <= 0:
            return 0
        batches = claim(queue, self._room[queue])
        is_quiet = time.monotonic() > self._published_at.get(queue, 0) + heartbeats.EVERY_SECONDS
        # An empty task makes an idle queue's workers show that they are alive.
        for batch in batches or [Batch([], 0)] * is_quiet:
            self._room[queue] -= 1
            self._published_at[queue] = time.monotonic()
            app.send_task(
                TASK_NAME,
                (queue.name, batch.row_ids, batch.lease, batch.claimed_at),
                queue=queue.name,
                connection=broker,
                retry=False,
                confirm_timeout=BROKER_TIMEOUT_SECONDS,
                ignore_result=True,
            )
        return len(batches)
