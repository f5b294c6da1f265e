"""Which version of the weights is in use."""

from threading import Lock

from cachetools import TTLCache, cached
from django.db.models.functions import Now

from ranking.models import WeightSet
from ranking.scoring import Weights

# How long a process may go on with the version before.
REFRESH_SECONDS = 2


def active_set() -> WeightSet | None:
    return WeightSet.objects.exclude(activated_at=None).order_by("-activated_at").first()


# Not `ttl_cache`, whose callers would queue behind a query that hangs.
@cached(TTLCache[object, tuple[int, Weights]](1, REFRESH_SECONDS), lock=Lock(), info=True)
def active_weights() -> tuple[int, Weights]:
    """Version 0 is the weights that Feedsite comes with."""
    stored = active_set()
    if stored is None:
        return 0, Weights()
    return stored.id, Weights(*(getattr(stored, name) for name in Weights.__struct_fields__))


def activate(version: int) -> None:
    WeightSet.objects.filter(id=version).update(activated_at=Now())
    active_weights.cache_clear()


def roll_back(version: int) -> None:
    """Withdraws a version, so that the one that was active before it applies again."""
    WeightSet.objects.filter(id=version).update(activated_at=None)
    active_weights.cache_clear()
