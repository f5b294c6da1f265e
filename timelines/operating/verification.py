"""Compares what Redis gives a reader with what PostgreSQL does."""

from collections.abc import Iterator
from itertools import islice

from feedsite.ids import MAX_ID
from feedsite.redis import delete, link
from graph.gate import viewer_for
from graph.models import Account
from timelines.candidates import gather_candidates
from timelines.history import newest_by_authors
from timelines.settling import with_fresh_mark
from timelines.store import TIMELINES
from timelines.streams import STREAMS


def readers_with_timelines(most: int | None) -> Iterator[int]:
    """In Redis's own order of keys, which is as good as random."""
    owners = islice(TIMELINES.owners(link.scan(TIMELINES.pattern)), most)
    return (id_ for id_ in owners if Account.objects.filter(id=id_, deleted_at=None).exists())


def has_timeline(reader_id: int) -> bool:
    return bool(link.call("EXISTS", TIMELINES.of(reader_id)))


def missing_from_feed(reader_id: int) -> list[int]:
    """Ids that it has in excess do no harm, and those still being delivered are not judged."""
    viewer = with_fresh_mark(viewer_for(reader_id))
    candidates = gather_candidates(viewer, None)
    if not candidates.is_cached:
        link.ping()  # A feed read hides an outage, which must not pass for a clean result.
        return []
    held, _ = candidates.newest(MAX_ID, enough=0)
    due = newest_by_authors(
        list(candidates.reader.context.circle),
        len(held) + 1,
        before=viewer.settled_id + 1,
        after=max(candidates.floor - 1, 0),
    )
    return sorted(set(due).difference(held))


def repair(reader_id: int) -> None:
    """The next read builds both anew."""
    delete([TIMELINES.of(reader_id), STREAMS.of(reader_id)])
