"""Whether feeds are converging, as the admin's health page shows it."""

import time
from dataclasses import dataclass

from feedsite.database import query
from feedsite.ids import SEQUENCE_BITS
from graph.models import SharedState
from outbox.backlog import Consumer, Dead, measure_consumers
from outbox.events import WEBHOOKS
from outbox.heartbeats import EVERY_SECONDS, heartbeat_ages
from outbox.tallies import saved_tallies
from timelines.metrics import DELIVERY_SECONDS
from timelines.models import PulledAuthor

OBJECTIVE_SECONDS = 5
SILENT_AFTER_SECONDS = 4 * EVERY_SECONDS
POSTS_COUNTED = 1000


@dataclass(frozen=True)
class Health:
    problems: list[str]
    consumers: list[Consumer]
    dead: list[Dead]
    # In seconds; None for one that was never seen.
    heartbeats: dict[str, float | None]
    settled_seconds_ago: float | None
    deliveries: int
    percent_in_time: float
    # Of the latest posts: the route, its reason, and how many took it.
    routes: list[tuple[str, str, int]]
    pulled_authors: int
    pull_is_forced: bool


def measure_health() -> Health:
    (consumers, dead), ages, state = (
        measure_consumers(),
        heartbeat_ages(),
        SharedState.objects.get(),
    )
    problems = [
        *(
            f"No sign of life from {name}."
            for name, age in ages.items()
            if age > SILENT_AFTER_SECONDS
        ),
        *(f"{c.name} is paused." for c in consumers if c.is_paused),
        *(
            f"{c.name} is behind."
            for c in consumers
            if c.oldest_seconds > OBJECTIVE_SECONDS and c.name != WEBHOOKS.name
        ),
        *["There are dead letters."] * bool(dead),
    ]
    timings = saved_tallies()[DELIVERY_SECONDS.name]
    counts = [(float(bound), count) for (_, bound), count in timings.items() if bound != "sum"]
    deliveries = sum(count for _, count in counts)
    in_time = sum(count for bound, count in counts if bound <= OBJECTIVE_SECONDS)
    routes = query(
        "SELECT coalesce(route, 'not yet routed'), coalesce(route_reason, ''), count(*)"
        " FROM (SELECT route, route_reason FROM posts_post ORDER BY id DESC LIMIT %(most)s)"
        " AS latest GROUP BY 1, 2 ORDER BY 3 DESC",
        {"most": POSTS_COUNTED},
    )
    return Health(
        problems,
        consumers,
        dead,
        {name: age if age < float("inf") else None for name, age in ages.items()},
        time.time() - (state.settled_id >> SEQUENCE_BITS) / 1000 if state.settled_id else None,
        int(deliveries),
        100 * in_time / deliveries if deliveries else 100,
        routes,
        PulledAuthor.objects.count(),
        state.pull_is_forced,
    )
