"""Touches `FEED_PULSE_FILE` while a worker or beat is well, for a health check to read its age."""

import os
from pathlib import Path
from typing import Any

from celery import bootsteps

EVERY_SECONDS = 2


def pulse() -> None:
    if path := os.environ.get("FEED_PULSE_FILE"):
        Path(path).touch()


class WorkerPulse(bootsteps.StartStopStep):
    """On the consumer's timer, which stands still while it is hung or without its broker."""

    requires = ("celery.worker.consumer.tasks:Tasks",)
    _timer: Any = None

    def start(self, parent: Any) -> None:
        pulse()
        self._timer = parent.timer.call_repeatedly(EVERY_SECONDS, pulse)

    def stop(self, parent: Any) -> None:
        if self._timer:
            self._timer.cancel()
