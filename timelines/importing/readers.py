"""An import does not fan out: it makes the timelines it affects rebuild when next read."""

from collections.abc import Collection, Iterator
from contextlib import contextmanager

from feedsite.database import execute, id_array, query
from feedsite.ids import NextVersion
from graph.accounts import lock_accounts
from graph.models import SharedState

# Past this, renewing every timeline at once is cheaper than locking and updating each reader.
MAX_READERS = 5000


@contextmanager
def renewing_timelines(author_ids: Collection[int]) -> Iterator[set[int]]:
    """Locks the authors, and yields a set for those of them whose posts the block adds to.

    The locks keep out a new follow, whose rebuilt timeline would miss the uncommitted posts.
    """
    locked = lock_accounts([*author_ids, *(_followers(author_ids) or ())])
    changed: set[int] = set()
    yield changed
    readers = _followers(changed)
    # Locking a further reader now would be out of order, and could deadlock.
    if readers is None or not locked.keys() >= set(readers):
        SharedState.objects.update(timeline_epoch=NextVersion("timeline_epoch"))
    else:
        execute(
            "UPDATE graph_account SET timeline_version = feed_next_version(timeline_version)"
            " WHERE id = ANY(%(readers)s::bigint[])",
            {"readers": id_array(readers)},
        )


def _followers(author_ids: Collection[int]) -> list[int] | None:
    """None if there are too many."""
    rows = query(
        "SELECT follower_id FROM graph_follow"
        " WHERE followee_id = ANY(%(authors)s::bigint[]) LIMIT %(limit)s",
        {"authors": id_array(author_ids), "limit": MAX_READERS + 1},
    )
    return [reader for (reader,) in rows] if len(rows) <= MAX_READERS else None
