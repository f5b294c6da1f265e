"""The newest posts of a set of authors, straight from PostgreSQL.

It is the costliest statement of a read, so only a few run at once across the whole site: a cold
cache or a stampede then cannot take the database down.
"""

import time
from collections.abc import Sequence
from functools import partial

from django.conf import settings

from feedsite.database import id_array, query, read_sql
from feedsite.errors import Unavailable
from feedsite.ids import MAX_ID
from feedsite.replica import replica
from timelines.metrics import SQL_READS

# The first half of the advisory locks that are the places: "read" in ASCII.
PLACE_CLASS = 0x72656164
WAITS_FOR_A_PLACE = (0.005, 0.01, 0.02, 0.04, 0.08, 0.1)

_NEWEST = read_sql("timelines", "newest")


def newest_by_authors(
    author_ids: Sequence[int],
    count: int,
    *,
    before: int = MAX_ID,
    after: int = 0,
    is_deep: bool = False,
) -> list[int]:
    """A deep read, from below where timelines end, may go to the replica."""
    if not author_ids:
        return []
    parameters = {
        "authors": id_array(author_ids),
        "before": before,
        "after": after,
        "count": count,
        "probe": -(-2 * count // len(author_ids)),
        "place_class": PLACE_CLASS,
        "places": settings.FEED_SQL_FEED_LIMIT,
    }
    ask = partial(query, _NEWEST, parameters)
    for pause in (*WAITS_FOR_A_PLACE, 0):
        for (ids,) in replica.read(ask) if is_deep else ask():
            SQL_READS.add(1, "served")
            return list(ids)
        time.sleep(pause)
    SQL_READS.add(1, "refused")
    raise Unavailable("Too many feeds are being read from the database. Try again shortly.")
