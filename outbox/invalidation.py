"""Takes stale values out of the cache without depending on Redis or a worker being up."""

from collections.abc import Collection, Iterable, Sequence
from contextlib import suppress
from functools import partial

from django.db import transaction

from feedsite.database import DATABASE_OUTAGES, query, read_sql
from feedsite.redis import RedisUnavailable, link, raise_failure
from outbox.models import Invalidation

# The gate reports up to this many unfinished invalidations; with more, whole shards go unused.
MAX_REPORTED = 100
SWEEP_SIZE = 5000

_STALE_SHARDS = read_sql("outbox", "stale_shards")


class StaleKeys:
    """The cache keys that a reader must go around."""

    __slots__ = ("_keys", "_shards")

    def __init__(self, keys: Collection[str] | None) -> None:
        """Make it before reading the cache. None stands for every key."""
        too_many = keys is None or len(keys) > MAX_REPORTED
        self._keys = None if too_many else {key.encode() for key in keys or ()}
        self._shards: set[bytes] | None = None
        if too_many and keys and link.is_cluster:
            # They pile up while one node is away, which must not cost the others their use.
            self._shards = {head.encode() for (head,) in query(_STALE_SHARDS)}

    def __bool__(self) -> bool:
        return self._keys is None or bool(self._keys)

    def __contains__(self, key: bytes) -> bool:
        if self._keys is not None:
            return key in self._keys
        return self._shards is None or key.partition(b"}")[0] in self._shards


ALL_STALE = StaleKeys(None)


def invalidate(keys: Iterable[bytes]) -> None:
    """Call this in the transaction that makes the keys' values untrue."""
    rows = Invalidation.objects.bulk_create(Invalidation(key=key.decode()) for key in keys)
    if rows:
        transaction.on_commit(partial(_try_now, rows))


class _Sweep:
    def __init__(self) -> None:
        self._after = 0

    def sweep_invalidations(self) -> int:
        """Finishes what writers could not."""
        rows = list(Invalidation.objects.filter(id__gt=self._after).order_by("id")[:SWEEP_SIZE])
        # Should this fail, the next goes on: rows for a node that is away must not hide the rest.
        self._after = rows[-1].id if len(rows) == SWEEP_SIZE else 0
        _finish(rows)
        self._after = 0
        return len(rows)


sweep_invalidations = _Sweep().sweep_invalidations


def _try_now(rows: Sequence[Invalidation]) -> None:
    # The change is committed, and the rows keep readers right until the sweep.
    with suppress(RedisUnavailable, *DATABASE_OUTAGES):
        _finish(rows)


def _finish(rows: Sequence[Invalidation]) -> None:
    """Raises if a server is away, once the rows of all the others are finished."""
    spread = link.spread([row.key.encode() for row in rows], lambda keys: ("DEL", *keys))
    done = {key.decode() for keys, reply in spread if isinstance(reply, int) for key in keys}
    if done:
        Invalidation.objects.filter(id__in=[row.id for row in rows if row.key in done]).delete()
    raise_failure(spread)
