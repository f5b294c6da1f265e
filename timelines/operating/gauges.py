"""The whole site's metrics, read when Prometheus asks. Every web process gives the same."""

from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress
from typing import Any

from prometheus_client.core import CounterMetricFamily, GaugeMetricFamily, Metric
from prometheus_client.registry import Collector

from feedsite.database import DATABASE_OUTAGES
from feedsite.probes import servers_up
from feedsite.redis import RedisUnavailable
from outbox.backlog import measure_consumers
from outbox.heartbeats import heartbeat_ages
from outbox.tallies import save_tallies, tallied_families
from timelines.models import PulledAuthor
from timelines.operating.memory import measure_memory
from timelines.switches import is_pull_forced


class SiteCollector(Collector):
    def collect(self) -> Iterator[Metric]:
        """A server that is down takes only its own metrics with it."""
        up = servers_up()
        yield _gauge("feed_server_up", "Whether it answers.", ["server"], up.items())
        with suppress(*DATABASE_OUTAGES):
            yield from _from_postgres() if up["postgres"] else ()
        with suppress(RedisUnavailable):
            yield from _from_redis()


def _from_postgres() -> Iterator[Metric]:
    consumers, dead = measure_consumers()
    by_consumer, by_kind = ["consumer"], ["consumer", "kind"]
    yield _gauge(
        "feed_heartbeat_age_seconds",
        "Since beat, or a worker of that queue, last showed life.",
        ["process"],
        heartbeat_ages().items(),
    )
    for name, meaning, field in (
        ("feed_outbox_pending", "Rows whose effect has not happened.", "pending"),
        ("feed_outbox_oldest_age_seconds", "Of the oldest pending row.", "oldest_seconds"),
        ("feed_outbox_paused", "Whether an operator has paused it.", "is_paused"),
    ):
        yield _gauge(name, meaning, by_consumer, [(c.name, getattr(c, field)) for c in consumers])
    for name, meaning, field in (
        ("feed_dead_letters", "Rows that wait for an operator.", "count"),
        ("feed_dead_letter_oldest_age_seconds", "Since the oldest died.", "oldest_seconds"),
    ):
        yield _gauge(
            name, meaning, by_kind, [(d.consumer, d.kind, getattr(d, field)) for d in dead]
        )
    yield GaugeMetricFamily(
        "feed_pulled_authors", "On the pull list.", PulledAuthor.objects.count()
    )
    yield GaugeMetricFamily(
        "feed_pull_forced", "Whether an operator forces pull.", is_pull_forced()
    )
    save_tallies()
    yield from tallied_families()


def _from_redis() -> Iterator[Metric]:
    memory = measure_memory()
    yield GaugeMetricFamily("feed_redis_used_bytes", "Its used_memory.", memory.used_bytes)
    yield GaugeMetricFamily("feed_redis_limit_bytes", "Its maxmemory, or 0.", memory.limit_bytes)
    yield CounterMetricFamily("feed_redis_evictions", "Keys evicted.", memory.evicted_keys)
    meaning = "Memory of timelines and each other kind of key, estimated from a sample."
    yield _gauge("feed_redis_key_bytes", meaning, ["kind"], memory.bytes_by_kind.items())


def _gauge(
    name: str, meaning: str, labels: Sequence[str], rows: Iterable[Sequence[Any]]
) -> GaugeMetricFamily:
    family = GaugeMetricFamily(name, meaning, labels=labels)
    for *values, figure in rows:
        family.add_metric(values, figure)
    return family
