"""How much work is waiting."""

from dataclasses import dataclass

from feedsite.database import query, read_sql
from outbox.events import consumers
from outbox.pausing import paused_consumers

_BACKLOG = read_sql("outbox", "backlog")
_BY_CONSUMER = read_sql("outbox", "by_consumer")
_LAG = read_sql("outbox", "lag")


@dataclass(frozen=True)
class Backlog:
    pending: int
    dead: int
    oldest_age_seconds: float


@dataclass(frozen=True)
class Consumer:
    name: str
    pending: int
    oldest_seconds: float
    is_paused: bool


@dataclass(frozen=True)
class Dead:
    consumer: str
    kind: str
    count: int
    oldest_seconds: float


def measure_consumers() -> tuple[list[Consumer], list[Dead]]:
    """Unfinished invalidations are listed as if they were a consumer's."""
    rows, paused = query(_BY_CONSUMER), paused_consumers()
    waiting = dict.fromkeys(consumers(), (0, 0.0))
    waiting |= {name: (count, age) for name, dead_kind, count, age in rows if not dead_kind}
    return (
        [Consumer(name, *figures, name in paused) for name, figures in waiting.items()],
        [Dead(*row) for row in rows if row[1]],
    )


def measure_backlog() -> Backlog:
    return Backlog(*query(_BACKLOG)[0])


def measure_lag(consumer: str) -> float:
    """Seconds that the consumer's oldest untried row has waited. Quick under any backlog."""
    rows = query(_LAG, {"consumer": consumer})
    return float(rows[0][0]) if rows else 0.0
