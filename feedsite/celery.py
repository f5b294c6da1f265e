"""The Celery app, found by `celery -A feedsite`."""

import atexit
import logging
import os
from contextlib import ExitStack
from typing import Any

import kombu
from celery import Celery, signals
from celery.app.amqp import AMQP
from django.conf import settings

from feedsite.launcher.embedded import embedded_servers
from feedsite.launcher.reporting import plain_errors
from feedsite.pulse import WorkerPulse

os.environ.setdefault("DJANGO_SETTINGS_MODULE", "feedsite.settings")


class Connection(kombu.Connection):
    def ensure_connection(self, *args: Any, **options: Any) -> "Connection":
        """Left to itself, a worker would wait up to 30 seconds after the broker is back."""
        super().ensure_connection(*args, **{"interval_start": 1, "interval_max": 2, **options})
        return self


class Amqp(AMQP):
    Connection = Connection


app = Celery("feedsite", amqp=Amqp)
app.config_from_object("django.conf:settings", namespace="CELERY")
app.autodiscover_tasks()
app.steps["consumer"].add(WorkerPulse)


@app.on_configure.connect
def refuse_bad_settings(**_: object) -> None:
    with plain_errors():
        settings.INSTALLED_APPS  # noqa: B018 (loads the settings)


@signals.setup_logging.connect
def keep_our_logging(loglevel: int | None, **_: object) -> None:
    """Having a receiver is what stops Celery from replacing the settings' handlers."""
    if loglevel:
        logging.getLogger().setLevel(loglevel)


@signals.celeryd_init.connect
@signals.beat_init.connect
def hold_embedded_servers(**_: object) -> None:
    held = ExitStack()
    atexit.register(held.close)
    with plain_errors():
        held.enter_context(embedded_servers())
