"""Times each stage of ranking, and gives up on one that fails or passes its budget."""

import logging
import os
import threading
import time
from collections.abc import Callable, Iterator
from concurrent.futures import Future
from contextlib import contextmanager, suppress
from functools import cache, partial
from queue import SimpleQueue
from typing import Any, TypeVar

from django.conf import settings
from prometheus_client import Counter, Histogram

from feedsite.database import forget_dropped_connection
from feedsite.postgres.patience import NoAnswer, waiting_at_most

# A scorer that hangs keeps its thread, and no more.
MAX_THREADS = 4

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

Result = TypeVar("Result")


class Abandoned(Exception):
    """Ranking was given up. Takes the stage and the cause."""

    def count(self) -> None:
        FALLBACKS.labels(*self.args).inc()


class Stages:
    """One request's way through ranking."""

    def __init__(self, on_finish: Callable[[str], None]) -> None:
        self._on_finish = on_finish
        self._budget = settings.FEED_RANKING_BUDGET_MS / 1000
        self._stage, self._began = "", time.perf_counter()

    @contextmanager
    def stage(self, name: str) -> Iterator[None]:
        """For what the chronological feed needs too, so that a failure is the request's."""
        self._began, self._stage = time.perf_counter(), name
        yield
        spent = time.perf_counter() - self._began
        _seconds_of(name).observe(spent)
        if spent > self._budget:
            raise Abandoned(name, "deadline")
        self._on_finish(name)

    @contextmanager
    def optional_stage(self, name: str) -> Iterator[None]:
        try:
            with self.stage(name), waiting_at_most(self._budget):
                yield
        except Abandoned:
            raise
        except (Exception, SystemExit) as error:
            forget_dropped_connection()
            if isinstance(error.__cause__, NoAnswer):
                raise Abandoned(name, "deadline") from None
            logger.exception("Ranking failed in %s", name)
            raise Abandoned(name, "error") from None

    def run_apart(self, work: Callable[[], Result]) -> Result:
        """For stages that may hang: they run in another thread, and are not waited for."""
        self._began, self._stage = time.perf_counter(), "scoring"
        future: Future[Result] | None = _threads.submit(work)
        if future is None:
            raise Abandoned("scoring", "busy")
        while not future.done():
            left = self._began + self._budget - time.perf_counter()
            if left <= 0:
                raise Abandoned(self._stage, "deadline")
            with suppress(TimeoutError):
                future.exception(left)
        return future.result()


class _Threads:
    """Daemon threads with no queue: a ThreadPoolExecutor would wait at exit for a hung scorer."""

    def __init__(self) -> None:
        self.reset()

    def reset(self) -> None:
        self._idle: list[SimpleQueue[Any]] = []
        self._unstarted = threading.Semaphore(MAX_THREADS)

    def submit(self, work: Callable[[], Result]) -> Future[Result] | None:
        try:
            inbox = self._idle.pop()
        except IndexError:
            if not self._unstarted.acquire(blocking=False):
                return None
            inbox = SimpleQueue()
            threading.Thread(target=self._serve, args=[inbox], name="ranking", daemon=True).start()
        future: Future[Result] = Future()
        inbox.put((work, future))
        return future

    def _serve(self, inbox: SimpleQueue[Any]) -> None:
        while True:
            work, future = inbox.get()
            try:
                forget_dropped_connection()
                outcome = partial(future.set_result, work())
            except BaseException as error:
                outcome = partial(future.set_exception, error)
            self._idle.append(inbox)  # First, so that the caller's next request finds it idle.
            outcome()


_threads = _Threads()
os.register_at_fork(after_in_child=_threads.reset)
