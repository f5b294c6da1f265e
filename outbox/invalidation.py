"""Takes stale values out of the cache without depending on Redis or a worker being up."""

from collections.abc import Collection, Iterable, Sequence
from contextlib import suppress
from functools import partial

from django.db import transaction

from feedsite.database import DATABASE_OUTAGES
from feedsite.redis import RedisUnavailable, link
from outbox.models import Invalidation

# The gate reports up to this many unfinished invalidations; with more, no key is trusted.
MAX_REPORTED = 100
SWEEP_SIZE = 5000


class StaleKeys:
    """The cache keys that a reader must go around."""

    __slots__ = ("_keys",)

    def __init__(self, keys: Collection[str] | None) -> None:
        too_many = keys is None or len(keys) > MAX_REPORTED
        self._keys = None if too_many else {key.encode() for key in keys or ()}

    def __bool__(self) -> bool:
        return self._keys is None or bool(self._keys)

    def __contains__(self, key: bytes) -> bool:
        return self._keys is None or key in self._keys


ALL_STALE = StaleKeys(None)


def invalidate(keys: Iterable[bytes]) -> None:
    """Call this in the transaction that makes the keys' values untrue."""
    rows = Invalidation.objects.bulk_create(Invalidation(key=key.decode()) for key in keys)
    if rows:
        transaction.on_commit(partial(_try_now, rows))


def sweep_invalidations() -> int:
    """Finishes what writers could not."""
    rows = list(Invalidation.objects.order_by("id")[:SWEEP_SIZE])
    _finish(rows)
    return len(rows)


def _try_now(rows: Sequence[Invalidation]) -> None:
    # The change is committed, and the rows keep readers right until the sweep.
    with suppress(RedisUnavailable, *DATABASE_OUTAGES):
        _finish(rows)


def _finish(rows: Sequence[Invalidation]) -> None:
    if rows:
        link.call("DEL", *(row.key for row in rows))
        Invalidation.objects.filter(id__in=[row.id for row in rows]).delete()
