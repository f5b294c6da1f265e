"""Metrics that every process adds to in PostgreSQL, so that any web process reports the site's.

Workers therefore need no port to be scraped on. Counting is one addition in a dictionary, and a
thread saves the sums every few seconds.
"""

import os
import threading
import time
from bisect import bisect_left
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import suppress
from functools import cache
from itertools import accumulate

import msgspec
from django.conf import settings
from django.db import DatabaseError, InterfaceError, connection
from prometheus_client.core import CounterMetricFamily, HistogramMetricFamily, Metric

from feedsite.database import execute, query, read_sql
from feedsite.postgres.patience import Deadline

SAVE_EVERY_SECONDS = 2

Labels = tuple[str, ...]

_ADD = read_sql("outbox", "add_tallies")
_tallies: list["Tally"] = []
# Two threads that saved at once would add the same sums twice. A fork gets a lock of its own.
_saving: dict[int, threading.Lock] = {}


class Tally:
    """A counter."""

    def __init__(self, name: str, meaning: str, label_names: Sequence[str]) -> None:
        self.name, self._meaning, self._label_names = name, meaning, label_names
        self.unsaved: defaultdict[Labels, float] = defaultdict(float)
        _tallies.append(self)

    def add(self, amount: float, *labels: str) -> None:
        self.unsaved[labels] += amount

    def count(self, occurrences: Iterable[Labels]) -> None:
        unsaved = self.unsaved
        for labels, times in Counter(occurrences).items():
            unsaved[labels] += times

    def family(self, saved: Mapping[Labels, float]) -> Metric:
        family = CounterMetricFamily(self.name, self._meaning, labels=self._label_names)
        for labels, value in saved.items():
            family.add_metric(labels, value)
        return family


class Timings(Tally):
    """A histogram. Its last label is a bucket's upper bound, or "sum"."""

    BOUNDS = (0.01, 0.025, 0.05, 0.1, 0.25, 0.5, 1.0, 2.5, 5.0, 15.0, 60.0, float("inf"))
    _BUCKETS = (*map(str, BOUNDS[:-1]), "+Inf")

    def observe(self, seconds: float, *labels: str) -> None:
        self.add(1, *labels, self._BUCKETS[bisect_left(self.BOUNDS, seconds)])
        self.add(seconds, *labels, "sum")

    def family(self, saved: Mapping[Labels, float]) -> Metric:
        family = HistogramMetricFamily(self.name, self._meaning, labels=self._label_names)
        for labels in sorted({labels[:-1] for labels in saved}):
            counts = accumulate(saved.get((*labels, bucket), 0) for bucket in self._BUCKETS)
            buckets = list(zip(self._BUCKETS, counts, strict=True))
            family.add_metric(labels, buckets, saved.get((*labels, "sum"), 0))
        return family


def saved_tallies() -> Mapping[str, Mapping[Labels, float]]:
    saved: defaultdict[str, dict[Labels, float]] = defaultdict(dict)
    for name, labels, value in query(
        "SELECT name, labels, value FROM outbox_tallied ORDER BY 1, 2"
    ):
        saved[name][tuple(labels)] = value
    return saved


def tallied_families() -> Iterator[Metric]:
    saved = saved_tallies()
    return (tally.family(saved[tally.name]) for tally in _tallies)


def save_tallies() -> None:
    """What cannot be saved now is kept for the next time."""
    with _saving.setdefault(os.getpid(), threading.Lock()):
        _save()


def _save() -> None:
    taken = [(tally, dict(tally.unsaved)) for tally in _tallies]
    rows = [
        {"name": tally.name, "labels": labels, "value": value}
        for tally, sums in taken
        for labels, value in sums.items()
        if value
    ]
    if rows:
        with suppress(DatabaseError, InterfaceError), Deadline(settings.FEED_DATABASE_TIMEOUT):
            execute(_ADD, {"rows": msgspec.json.encode(rows).decode()})
            for tally, sums in taken:
                for labels, value in sums.items():
                    tally.add(-value, *labels)


def keep_saving() -> None:
    """Starts this process's thread, unless it has one."""
    _start_saving(os.getpid())


@cache
def _start_saving(_process_id: int) -> None:
    threading.Thread(target=_save_for_ever, name="tallies", daemon=True).start()


def _save_for_ever() -> None:
    while True:
        time.sleep(SAVE_EVERY_SECONDS)
        save_tallies()
        connection.close()  # Not worth one of PostgreSQL's connections in between.
