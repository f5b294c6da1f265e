from django.apps import AppConfig
from django.apps.registry import Apps
from django.apps.registry import apps as installed_apps
from django.db.models.signals import post_migrate

MODERATORS = "Moderators"
MODERATOR_PERMISSIONS = ("view_case", "view_decision", "add_decision", "view_post", "view_account")


class PostsConfig(AppConfig):
    name = "posts"

    def ready(self) -> None:
        post_migrate.connect(_ensure_moderators, sender=installed_apps.get_app_config("sessions"))


def _ensure_moderators(apps: Apps = installed_apps, **_signal: object) -> None:
    """Runs for an app after ours, when our permissions exist. A team's changes to it are kept."""
    try:
        apps.get_model("posts", "Decision")
    except LookupError:
        return  # Migrated to a point before moderation.
    group, is_new = apps.get_model("auth", "Group").objects.get_or_create(name=MODERATORS)
    if is_new:
        group.permissions.set(
            apps.get_model("auth", "Permission").objects.filter(
                content_type__app_label__in=["posts", "graph"], codename__in=MODERATOR_PERMISSIONS
            )
        )
