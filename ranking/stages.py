"""Times each stage of ranking, and gives up on one that fails or passes its budget."""

import logging
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import cache

from django.conf import settings
from prometheus_client import Counter, Histogram

from feedsite.database import forget_dropped_connection
from feedsite.postgres.patience import Deadline, NoAnswer

SECONDS = Histogram(
    "feed_ranking_stage_seconds",
    "Time in each stage of ranking.",
    ["stage"],
    buckets=(0.0005, 0.001, 0.0025, 0.005, 0.01, 0.025, 0.05, 0.1, 0.25),
)
FALLBACKS = Counter(
    "feed_ranking_fallbacks", "Ranked pages served in chronological order.", ["stage", "cause"]
)

_seconds_of = cache(SECONDS.labels)

logger = logging.getLogger(__name__)


class Abandoned(Exception):
    """Ranking was given up. Takes the stage and the cause."""

    def count(self) -> None:
        FALLBACKS.labels(*self.args).inc()


class Stages:
    """One request's way through ranking. Each stage begins as the one before it ends."""

    def __init__(self, on_finish: Callable[[str], None]) -> None:
        self.budget = settings.FEED_RANKING_BUDGET_MS / 1000
        self._on_finish = on_finish
        self.begin("candidates")

    def begin(self, name: str) -> None:
        self._name, self._began = name, time.perf_counter()

    def finish(self, then: str = "") -> None:
        spent = time.perf_counter() - self._began
        _seconds_of(self._name).observe(spent)
        self._on_finish(self._name)
        if spent > self.budget:
            raise Abandoned(self._name, "deadline")
        self.begin(then)

    @contextmanager
    def optional(self) -> Iterator[None]:
        """For the stages that the chronological feed can do without."""
        try:
            with Deadline(self.budget):
                yield
        except Abandoned:
            raise
        except Exception as error:
            forget_dropped_connection()
            if isinstance(error.__cause__, NoAnswer):
                raise Abandoned(self._name, "deadline") from None
            logger.exception("Ranking failed in %s", self._name)
            raise Abandoned(self._name, "error") from None
