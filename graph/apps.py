from django.apps import AppConfig
from django.apps.registry import Apps
from django.apps.registry import apps as installed_apps
from django.db.models.signals import post_migrate


class GraphConfig(AppConfig):
    name = "graph"

    def ready(self) -> None:
        post_migrate.connect(_ensure_shared_state, sender=self)


def _ensure_shared_state(apps: Apps = installed_apps, **_signal: object) -> None:
    """Here rather than in a migration, so that the row is also back after a `flush`."""
    try:
        shared_state = apps.get_model("graph", "SharedState")
    except LookupError:
        return  # Migrated to a point before the table.
    shared_state.objects.get_or_create(id=1)
