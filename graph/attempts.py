"""Limits on logging in and signing up. They are in PostgreSQL, so no fault of Redis lifts them."""

from dataclasses import dataclass
from hashlib import blake2b

from django.conf import settings
from django.db.models.functions import Now

from feedsite.database import query, read_sql
from feedsite.limits import Activity, over_the_limit
from graph.models import Attempts

PRUNE_SIZE = 5000

_COUNT = read_sql("graph", "count_attempt")


@dataclass(frozen=True)
class AttemptMeter:
    activity: Activity
    name: str

    def charge(self) -> None:
        """Call this outside a transaction, or a refusal would take the count back."""
        if settings.FEED_RATE_LIMITS:
            allowed, seconds = settings.FEED_RATES[self.activity]
            ((used, seconds_left),) = query(_COUNT, {"digest": self._digest, "seconds": seconds})
            if used > allowed:
                raise over_the_limit(self.activity, seconds_left)

    def reset(self) -> None:
        Attempts.objects.filter(digest=self._digest).delete()

    @property
    def _digest(self) -> bytes:
        return blake2b(
            f"{self.activity} {self.name}".encode(errors="replace"), digest_size=16
        ).digest()


def prune_attempts() -> None:
    over = Attempts.objects.filter(window_ends__lt=Now())
    over.filter(pk__in=over.values("pk")[:PRUNE_SIZE]).delete()
