"""Processes for a team's own scorer. In a thread, one that spins would slow every request."""

import os
import subprocess
import sys
import threading
import time
from contextlib import suppress
from dataclasses import replace
from functools import cache, partial
from multiprocessing import Pipe
from multiprocessing.connection import Connection
from queue import Empty, LifoQueue

from ranking import scorer_process
from ranking.scoring import Features, Parts, Weights
from ranking.stages import Abandoned

MAX_PROCESSES = 4
# Starting one takes a second of CPU, which a scorer that always hangs must not spend in a loop.
REST_SECONDS = 5


class ScorerPool:
    def __init__(self, path: str) -> None:
        self._path = path
        self._idle: LifoQueue[Connection] = LifoQueue()
        self._vacancies = threading.Semaphore(MAX_PROCESSES)
        self._starting = threading.Lock()
        self._has_started = threading.Event()

    def await_first_start(self) -> None:
        """So that the first ranked page after a deploy is ranked too."""
        if not self._has_started.is_set():
            self._grow()
            self._has_started.wait()

    def score(self, items: Features, weights: Weights, seconds: float) -> Parts:
        deadline = time.monotonic() + seconds
        if self._idle.empty():
            self._grow()
        try:
            connection = self._idle.get(timeout=seconds)
        except Empty:
            raise Abandoned("scoring", "busy") from None
        try:
            sendable = replace(items, read_texts=partial(list, items.read_texts()))
            connection.send((seconds, sendable, weights))
            if not connection.poll(deadline - time.monotonic()):
                raise TimeoutError
            parts: Parts | None = connection.recv()
        except (EOFError, OSError):
            connection.close()
            cause = "deadline" if time.monotonic() >= deadline else "error"
            raise Abandoned("scoring", cause) from None
        self._idle.put(connection)
        if parts is None:
            raise Abandoned("scoring", "error")
        return parts

    def _grow(self) -> None:
        if self._starting.acquire(blocking=False):
            if self._vacancies.acquire(blocking=False):
                threading.Thread(target=self._keep_one, name="scorer", daemon=True).start()
            else:
                self._starting.release()

    def _keep_one(self) -> None:
        process, (ours, theirs) = None, Pipe()
        with suppress(EOFError, OSError):
            with theirs:
                process = subprocess.Popen(
                    [
                        sys.executable,
                        "-P",
                        "-m",
                        scorer_process.__name__,
                        str(theirs.fileno()),
                        self._path,
                    ],
                    pass_fds=[theirs.fileno()],
                    env={**os.environ, "PYTHONPATH": os.pathsep.join(sys.path)},
                )
            ours.recv()
            self._idle.put(ours)
        self._has_started.set()
        self._starting.release()
        if process:
            process.wait()
        time.sleep(REST_SECONDS)
        self._vacancies.release()


pool_for = cache(ScorerPool)
