"""What one operation costs in processor time and bytes, which is what sizing needs."""

import random
from collections.abc import Callable, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass
from functools import partial
from statistics import mean

import psutil
from django_redis import get_redis_connection

from bench.client import Client, User, wait_until_drained
from bench.crowd import give_full_timelines
from bench.dataset import sentence
from bench.fanout import FOLLOWERS_EACH, ordinary_authors
from bench.hard_reads import following_many
from bench.reads import FEED, reader_bytes
from bench.report import figure, heading
from feedsite.database import query
from feedsite.launcher.services import running_services
from feedsite.launcher.stack import Stack
from outbox.events import consumers
from outbox.pausing import pause, resume
from posts.records import POSTS
from timelines.store import TIMELINES

READERS, READ_SECONDS, WRITES = 100, 3, 500
TIERS = ("web", "workers", "PostgreSQL", "Redis")
REDIS_TRAFFIC, LOG = "Redis traffic", "log"
TABLES = {
    "account": "graph_account",
    "follow": "graph_follow",
    "post": "posts_post",
    "like": "posts_like",
    "interaction": "ranking_interaction",
    "affinity": "ranking_affinity",
}


@dataclass(frozen=True)
class Costs:
    # By operation: seconds of each tier, and bytes of Redis traffic and of write-ahead log.
    each: Mapping[str, Mapping[str, float]]
    row_bytes: Mapping[str, float]
    page_bytes: float
    reader_bytes: float
    cached_post_bytes: float


def measure_costs(stack: Stack, chance: random.Random) -> Costs:
    heading(f"Costs at {FOLLOWERS_EACH} follows and followers: ms of {', '.join(TIERS)}")
    redis = get_redis_connection()
    authors, followers = ordinary_authors(chance)
    give_full_timelines(followers)
    readers = following_many(READERS, FOLLOWERS_EACH, chance)
    with running_services({}) as services:
        client, children = Client(services.url), services.children
        pids = {name: child.process.pid for name, child in children.items() if child.process}
        leaders: list[list[int | None]] = [
            [pids["web"]],
            [pids["worker"], pids["beat"]],
            [stack.postgres.pid],
            [stack.redis.pid],
        ]
        meter = _Meter(dict(zip(TIERS, leaders, strict=True)))
        pages = [client.call(reader, "GET", FEED)["posts"] for reader in readers]
        marks = [(r, post) for r, page in zip(readers, pages, strict=True) for post in page]

        def rebuild() -> float:
            for reader in readers * 3:
                redis.delete(TIMELINES.of(reader.id))
                client.call(reader, "GET", FEED)
            return 3 * len(readers)

        def post(n: int) -> None:
            client.post(authors[n % len(authors)], sentence(chance))

        def like(n: int) -> None:
            client.call(marks[n][0], "PUT", f"/v1/posts/{marks[n][1]['post_id']}/like")

        def follow(n: int) -> None:
            client.call(readers[n % len(readers)], "PUT", f"/v1/users/u_{followers[n]}/follow")

        meter.measure(
            "read", lambda: client.requests_a_second(FEED, readers, READ_SECONDS) * READ_SECONDS
        )
        meter.measure("rebuild", rebuild)
        sizes = _measure_sizes(client, readers, [int(post["post_id"][2:]) for _, post in marks])
        for write in (post, like, follow):
            meter.measure(write.__name__, partial(_in_batches, write))
    redis.delete(*TIMELINES.of_each(followers))
    return Costs(meter.costs, _row_bytes(), *sizes)


def _in_batches(write: Callable[[int], None]) -> float:
    """The workers get full batches, as they do on a site busy enough to need sizing."""
    for name in consumers():
        pause(name)
    for number in range(WRITES):
        write(number)
    for name in consumers():
        resume(name)
    wait_until_drained(0.05)
    return WRITES


def _measure_sizes(
    client: Client, readers: Sequence[User], post_ids: Sequence[int]
) -> tuple[float, float, float]:
    sizes = (
        mean(
            len(client.fetch("GET", FEED, {"Authorization": f"Bearer {r.token}"})) for r in readers
        ),
        reader_bytes([reader.id for reader in readers]),
        mean(map(get_redis_connection().memory_usage, POSTS.keys.of_each(post_ids))),
    )
    figure(
        "bytes of a page, a reader's keys, a cached post",
        "{:,.0f}, {:,.0f}, {:,.0f}".format(*sizes),
    )
    return sizes


def _row_bytes() -> dict[str, float]:
    statement = "SELECT pg_total_relation_size(oid) / reltuples FROM pg_class WHERE relname = %(t)s"
    sizes = {name: query(statement, {"t": table})[0][0] for name, table in TABLES.items()}
    figure(f"bytes of a stored {', '.join(sizes)}", ", ".join(f"{n:.0f}" for n in sizes.values()))
    return sizes


class _Meter:
    def __init__(self, leaders: Mapping[str, Sequence[int | None]]) -> None:
        self._leaders = leaders
        self.costs: dict[str, dict[str, float]] = {}

    def measure(self, name: str, run: Callable[[], float]) -> None:
        """`run` returns how many operations it made."""
        before, count, after = self._read(), run(), self._read()
        self.costs[name] = cost = {key: (after[key] - before[key]) / count for key in after}
        times = "".join(f"{1000 * cost[tier]:7.2f}" for tier in TIERS)
        figure(name, f"{times}; {cost[REDIS_TRAFFIC]:,.0f} B with Redis, {cost[LOG]:,.0f} B of log")

    def _read(self) -> dict[str, float]:
        stats = get_redis_connection().info("stats")
        used: dict[str, float] = dict.fromkeys(TIERS, 0.0) | {
            REDIS_TRAFFIC: stats["total_net_input_bytes"] + stats["total_net_output_bytes"],
            LOG: query("SELECT (pg_current_wal_lsn() - '0/0')::float8")[0][0],
        }
        for tier, pids in self._leaders.items():
            for leader in map(psutil.Process, pids):
                for process in (leader, *leader.children(recursive=True)):
                    with suppress(psutil.NoSuchProcess):  # Its time passes to its parent.
                        used[tier] += sum(process.cpu_times()[:4])
        return used
