"""The Celery app, found by `celery -A feedsite`."""

import atexit
import os
from contextlib import ExitStack

from celery import Celery, signals
from django.conf import settings

from feedsite.launcher.embedded import embedded_servers
from feedsite.launcher.reporting import plain_errors

os.environ.setdefault("DJANGO_SETTINGS_MODULE", "feedsite.settings")

app = Celery("feedsite")
app.config_from_object("django.conf:settings", namespace="CELERY")
app.autodiscover_tasks()


@app.on_configure.connect
def refuse_bad_settings(**_: object) -> None:
    with plain_errors():
        settings.INSTALLED_APPS  # noqa: B018 (loads the settings)


@signals.celeryd_init.connect
@signals.beat_init.connect
def hold_embedded_servers(**_: object) -> None:
    held = ExitStack()
    atexit.register(held.close)
    with plain_errors():
        held.enter_context(embedded_servers())
