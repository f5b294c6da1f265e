"""The ids that may be in a reader's feed: from Redis as far as it is complete, then from SQL."""

from contextlib import suppress
from enum import StrEnum
from functools import partial

from feedsite.ids import MAX_ID
from feedsite.limits import Meter, call_metered
from feedsite.packing import ID_BYTES, holds
from feedsite.redis import Command, RedisUnavailable, link
from graph.gate import Viewer
from graph.passes import Keeper
from posts.loading import Reader
from timelines.history import newest_by_authors
from timelines.metrics import READ_BYTES
from timelines.pull_list import PULL_LIST
from timelines.runs import Run, merge
from timelines.store import TIMELINES, open_timeline, rebuild
from timelines.streams import STREAMS, open_stream, shared_streams


class Source(StrEnum):
    TIMELINE = "timeline"
    REBUILD = "rebuild"
    OWN_STREAM = "own_stream"
    PULLED_STREAM = "pulled_stream"
    SQL = "sql"


class Candidates:
    __slots__ = ("_runs", "_was_rebuilt", "floor", "reader", "source")

    def __init__(self, reader: Reader, runs: list[Run], was_rebuilt: bool = False) -> None:
        """The runs are the timeline, the reader's own stream, then the pulled streams."""
        self.reader = reader
        self._runs = runs
        self._was_rebuilt = was_rebuilt
        # The slowest that has been used.
        self.source = Source.REBUILD if was_rebuilt else Source.TIMELINE
        # A merge is complete only as far down as its shallowest part.
        self.floor = max([run.floor for run in runs], default=MAX_ID)

    @property
    def is_cached(self) -> bool:
        return bool(self._runs)

    def take(self, count: int, before: int, after: int = 0) -> list[int]:
        """The newest ids strictly between the bounds. Fewer than `count` means no more exist."""
        ids = merge(self._runs, count, before, lowest=max(self.floor, after + 1))
        if len(ids) < count and self.floor > after + 1:
            authors = list(self.reader.context.circle)
            before, self.source = min(before, self.floor), Source.SQL
            ids += newest_by_authors(
                authors, count - len(ids), before=before, after=after, is_deep=self.is_cached
            )
        return ids

    def newest(self, most: int, enough: int) -> tuple[list[int], bool]:
        """Up to `most` ids, with no SQL if Redis has `enough`; and whether more may follow."""
        ids = merge(self._runs, most, MAX_ID, self.floor)
        if len(ids) >= enough:
            return ids, len(ids) == most or self.floor > 0
        ids = self.take(most, MAX_ID)
        return ids, len(ids) == most

    def source_of(self, id_: int) -> Source:
        held = [holds(run.ascending, id_) for run in self._runs]
        if id_ < self.floor or not any(held):
            return Source.SQL
        if any(held[2:]):
            return Source.PULLED_STREAM
        if held[1]:
            return Source.OWN_STREAM
        return Source.REBUILD if self._was_rebuilt else Source.TIMELINE


def gather_candidates(
    viewer: Viewer, meter: Meter | None, keeper: Keeper | None = None
) -> Candidates:
    """One Redis round trip when warm, rate limit included. With no runs, all is read from SQL."""
    id_ = viewer.account_id
    key = TIMELINES.of(id_)
    fetch: Command = (
        "MGET",
        key,
        STREAMS.of(id_),
        *Reader.keys(id_),
        *(keeper.keys if keeper else ()),
    )
    try:
        ((cached_timeline, cached_stream, *own),) = call_metered(meter, fetch)
    except RedisUnavailable:
        return Candidates(Reader(viewer, [None, None]), [])
    timeline = open_timeline(cached_timeline, link.stamp_of(key), viewer.timeline_version)
    if keeper:
        keeper.renew_if_due(own[2:])
    reader = Reader(viewer, own)
    following, was_rebuilt = reader.context.following, timeline is None
    with suppress(RedisUnavailable):
        timeline = timeline or rebuild(
            id_, viewer.timeline_version, partial(newest_by_authors, following)
        )
        if timeline is not None:
            stream = open_stream(id_, viewer.stream_version, cached_stream)
            pulled = shared_streams(PULL_LIST.among(reader.context.circle, viewer.pull_version))
            READ_BYTES.add(ID_BYTES * len(timeline.ascending), "pushed")
            READ_BYTES.add(ID_BYTES * sum([len(run.ascending) for run in pulled]), "pulled")
            return Candidates(reader, [timeline, stream, *pulled], was_rebuilt)
    return Candidates(reader, [])
