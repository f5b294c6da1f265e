"""Reads that a streaming replica takes, but only once it has all that the primary had committed."""

import logging
import time
from collections.abc import Callable
from typing import TypeVar

from django.conf import settings
from django.db import DEFAULT_DB_ALIAS, Error, connection, transaction
from prometheus_client import Counter

from feedsite.database import Row, forget_dropped_connection, query
from feedsite.logs import cause_of
from feedsite.postgres.connecting import REPLICA_BREAKER
from feedsite.postgres.patience import Deadline

REPLICA = "replica"
CATCH_UP_PAUSES = (0.001, 0.002, 0.004, 0.008, 0.016, 0.032)
# After that long a wait was in vain, the primary serves for this long, so lag costs few reads time.
REST_SECONDS = 1
DEADLINE_SECONDS = 1.5

# A commit that did not wait for the disk may lie beyond what is flushed.
_POSITION = """
    SELECT CASE current_setting('synchronous_commit') WHEN 'off' THEN pg_current_wal_insert_lsn()
           ELSE pg_current_wal_flush_lsn() END::text, system_identifier
    FROM pg_control_system()"""
# Positions compare only within one history: not with a stranger, or one that no longer follows.
_HAS_REACHED = """
    SELECT pg_last_wal_replay_lsn() >= %(position)s::pg_lsn AND system_identifier = %(system)s
           AND EXISTS (SELECT FROM pg_stat_wal_receiver)
    FROM pg_control_system()"""

READS = Counter(
    "feed_replica_reads", "Reads offered to the replica: served, behind or failed.", ["outcome"]
)

Result = TypeVar("Result")

logger = logging.getLogger(__name__)


class Replica:
    def __init__(self) -> None:
        self.rests_until = 0.0

    def read(self, run: Callable[[str], Result]) -> Result:
        """Calls `run` with a database's alias. Its answer is never older than the primary's now."""
        if (
            REPLICA in settings.DATABASES
            and not connection.in_atomic_block
            and time.monotonic() >= self.rests_until
        ):
            (position,), outcome = query(_POSITION), "behind"
            try:
                forget_dropped_connection(using=REPLICA)
                # One transaction, or a pooler could ask one replica and read from another.
                with Deadline(DEADLINE_SECONDS), transaction.atomic(REPLICA):
                    if _catches_up(position):
                        result = run(REPLICA)
                        READS.labels("served").inc()
                        return result
            except Error as error:
                if not REPLICA_BREAKER.is_open:  # Which has said so once.
                    logger.warning("The replica failed a read: %s", cause_of(error))
                outcome = "failed"
            READS.labels(outcome).inc()
            self.rests_until = time.monotonic() + REST_SECONDS
        return run(DEFAULT_DB_ALIAS)


def _catches_up(position: Row) -> bool:
    parameters = dict(zip(("position", "system"), position, strict=True))
    for pause in (0, *CATCH_UP_PAUSES):
        time.sleep(pause)
        if query(_HAS_REACHED, parameters, REPLICA)[0][0]:
            return True
    return False


replica = Replica()
