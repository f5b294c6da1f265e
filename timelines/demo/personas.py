"""The accounts that one click logs in to."""

from django.conf import settings

from timelines.models import DemoPersona


def personas() -> list[DemoPersona]:
    """None, unless `feedsite demo` is running on data that it seeded."""
    if not settings.FEED_DEMO:
        return []
    living = DemoPersona.objects.filter(account__deleted_at=None)
    return list(living.select_related("account").order_by("account_id"))


def retire_personas() -> None:
    """Once a real site has run on this data, it is no longer the demo's."""
    DemoPersona.objects.all().delete()
