"""Ways to break the product, each of which a run must notice."""

import os
from collections.abc import Callable
from typing import Any
from unittest import mock

from django.apps import AppConfig, apps

# What is replaced in web, worker and beat, and by what.
SABOTAGES: dict[str, Callable[[], Any]] = {
    # A Redis that went back in time is believed.
    "stamp": lambda: mock.patch("feedsite.redis.node.Node.stamp", bytes(8)),
    # A delivery is forgotten when Redis is away.
    "retries": lambda: mock.patch("outbox.processing._wait_out", _forget),
    # Readers trust a key whose invalidation has not happened.
    "invalidation": lambda: mock.patch(
        "outbox.invalidation.StaleKeys.__bool__", lambda keys: False
    ),
    # Redis's absence is an error.
    "fallback": lambda: mock.patch("timelines.candidates.RedisUnavailable", KeyError),
}


def _forget(row: Any, error: Exception) -> None:
    apps.get_model("outbox", "Event").objects.filter(id=row.id).delete()


class Sabotage(AppConfig):
    name = "chaos"

    def ready(self) -> None:
        SABOTAGES[os.environ["CHAOS_SABOTAGE"]]().start()
