from django.apps import AppConfig, apps
from django.core.signals import request_started
from django.db.models.signals import post_migrate

from feedsite.database import end_abandoned_statements, forget_dropped_connection


class FeedsiteConfig(AppConfig):
    name = "feedsite"

    def ready(self) -> None:
        request_started.connect(forget_dropped_connection)
        # Not a migration, because a restored dump has those applied and lacks this.
        post_migrate.connect(end_abandoned_statements, sender=apps.get_app_config("auth"))
