"""The Celery beat scheduler that is the outbox's relay. Any number may run at once."""

import logging
import time
from collections.abc import Callable
from typing import Any

from celery.beat import Scheduler
from django.conf import settings

from feedsite.database import forget_dropped_connection
from feedsite.logs import cause_of
from feedsite.postgres.patience import Deadline
from feedsite.pulse import pulse
from outbox.chores import CHORES, Chore
from outbox.relay import Relay
from outbox.wakeup import wait_for_wakeup

IDLE_POLL_SECONDS = 0.25
# While a backlog drains, a queue that was full soon has room again.
BUSY_POLL_SECONDS = 0.02
BUSY_FOR_SECONDS = 1
LOG_EVERY_SECONDS = 30

logger = logging.getLogger(__name__)


class RelayScheduler(Scheduler):
    def __init__(self, *args: Any, **kwargs: Any) -> None:
        self._relay = Relay()
        self._chore_due: dict[Chore, float] = {}
        self._quiet_until: dict[str, float] = {}
        self._busy_until = 0.0
        self._is_closed = False
        super().__init__(*args, **kwargs)

    def tick(self, *args: Any, **kwargs: Any) -> float:
        super().tick(*args, **kwargs)
        published = self._attempt(self._relay.publish_due)
        if published is not None:
            self._attempt(pulse)
        if published:
            self._busy_until = time.monotonic() + BUSY_FOR_SECONDS
        for chore in CHORES:
            if time.monotonic() >= self._chore_due.get(chore, 0):
                self._chore_due[chore] = time.monotonic() + chore.every_seconds
                self._attempt(chore.run)
        busy = time.monotonic() < self._busy_until
        wait_for_wakeup(BUSY_POLL_SECONDS if busy else IDLE_POLL_SECONDS)
        return 0

    def close(self) -> None:
        self._is_closed = True
        super().close()

    def _attempt(self, job: Callable[[], object]) -> object:
        """Beat outlives every outage: whatever was not done is still due at the next tick."""
        if self._is_closed:
            # SIGTERM raised this once, but a failed rollback can turn it into an ordinary error.
            raise SystemExit
        try:
            forget_dropped_connection()
            with Deadline(2 * settings.FEED_DATABASE_TIMEOUT):
                return job()
        except Exception as error:
            if time.monotonic() >= self._quiet_until.get(job.__name__, 0):
                self._quiet_until[job.__name__] = time.monotonic() + LOG_EVERY_SECONDS
                logger.warning("%s failed and will be retried: %s", job.__name__, cause_of(error))
            return None
