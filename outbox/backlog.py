"""How much work is waiting."""

from dataclasses import dataclass

from feedsite.database import query, read_sql

_BACKLOG = read_sql("outbox", "backlog")
_LAG = read_sql("outbox", "lag")


@dataclass(frozen=True)
class Backlog:
    pending: int
    dead: int
    oldest_age_seconds: float


def measure_backlog() -> Backlog:
    return Backlog(*query(_BACKLOG)[0])


def measure_lag(consumer: str) -> float:
    """Seconds that the consumer's oldest untried row has waited. Quick under any backlog."""
    rows = query(_LAG, {"consumer": consumer})
    return float(rows[0][0]) if rows else 0.0
