from django.apps import AppConfig
from django.core.signals import request_started

from feedsite.database import forget_dropped_connection


class FeedsiteConfig(AppConfig):
    name = "feedsite"

    def ready(self) -> None:
        request_started.connect(forget_dropped_connection)
