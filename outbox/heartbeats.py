"""Signs of life from beat and from each queue's workers, kept where web processes can see them."""

import time

from feedsite.database import execute, query
from outbox.events import QUEUES

BEAT = "beat"
EVERY_SECONDS = 5

_recorded_at: dict[str, float] = {}


def record_heartbeat(name: str = BEAT) -> None:
    if time.monotonic() - _recorded_at.get(name, -EVERY_SECONDS) >= EVERY_SECONDS / 2:
        execute(
            "INSERT INTO outbox_heartbeat (name, seen_at) VALUES (%(name)s, now())"
            " ON CONFLICT (name) DO UPDATE SET seen_at = now()",
            {"name": name},
        )
        _recorded_at[name] = time.monotonic()


def heartbeat_ages() -> dict[str, float]:
    """In seconds, and infinite for one that has never been seen."""
    seen: dict[str, float] = dict(
        query("SELECT name, extract(epoch FROM now() - seen_at)::float8 FROM outbox_heartbeat")
    )
    return {name: seen.get(name, float("inf")) for name in (BEAT, *(q.name for q in QUEUES))}
