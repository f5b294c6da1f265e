"""The ids that may be in a reader's feed: from Redis as far as it is complete, then from SQL."""

from bisect import bisect_left
from contextlib import suppress
from functools import partial

from feedsite.ids import MAX_ID
from feedsite.limits import Meter, call_metered
from feedsite.redis import Command, RedisUnavailable, link
from graph.gate import Viewer
from posts.loading import Reader
from timelines.history import newest_by_authors
from timelines.pull_list import PULL_LIST
from timelines.runs import Run
from timelines.store import TIMELINES, open_timeline, rebuild
from timelines.streams import STREAMS, open_stream, shared_streams


class Candidates:
    __slots__ = ("_floor", "_runs", "reader")

    def __init__(self, reader: Reader, runs: list[Run]) -> None:
        self.reader = reader
        self._runs = runs
        # A merge is complete only as far down as its shallowest part.
        self._floor = max([run.floor for run in runs], default=MAX_ID)

    @property
    def is_cached(self) -> bool:
        return bool(self._runs)

    def take(self, count: int, before: int, after: int = 0) -> list[int]:
        """The newest ids strictly between the bounds. Fewer than `count` means no more exist."""
        ids = self._merge(count, before, lowest=max(self._floor, after + 1))
        if len(ids) < count and self._floor > after + 1:
            authors = list(self.reader.context.circle)
            before = min(before, self._floor)
            ids += newest_by_authors(authors, count - len(ids), before=before, after=after)
        return ids

    def newest(self, most: int, enough: int) -> tuple[list[int], bool]:
        """Up to `most` ids, with no SQL if Redis has `enough`; and whether more may follow."""
        ids = self._merge(most, MAX_ID, self._floor)
        if len(ids) >= enough:
            return ids, len(ids) == most or self._floor > 0
        ids = self.take(most, MAX_ID)
        return ids, len(ids) == most

    def _merge(self, count: int, before: int, lowest: int) -> list[int]:
        merged: list[int] = []
        for run in self._runs:
            ids = run.ascending
            if not ids or ids[-1] < lowest:
                continue
            end = len(ids) if ids[-1] < before else bisect_left(ids, before)
            start = bisect_left(ids, lowest, max(end - count, 0), end)
            merged += ids[start:end]
            if end - start == count:
                lowest = ids[start]  # This run alone fills the page, so nothing older can count.
        merged.sort(reverse=True)
        return list(dict.fromkeys(merged))[:count]


def gather_candidates(viewer: Viewer, meter: Meter | None) -> Candidates:
    """One Redis round trip when warm, rate limit included. With no runs, all is read from SQL."""
    id_ = viewer.account_id
    fetch: Command = ("MGET", TIMELINES.of(id_), STREAMS.of(id_), *Reader.keys(id_))
    try:
        ((cached_timeline, cached_stream, *own),) = call_metered(meter, fetch)
    except RedisUnavailable:
        return Candidates(Reader(viewer, [None, None]), [])
    timeline = open_timeline(cached_timeline, link.stamp, viewer.timeline_version)
    reader = Reader(viewer, own)
    following = reader.context.following
    with suppress(RedisUnavailable):
        timeline = timeline or rebuild(
            id_, viewer.timeline_version, partial(newest_by_authors, following)
        )
        if timeline is not None:
            stream = open_stream(id_, viewer.stream_version, cached_stream)
            pulled = shared_streams(PULL_LIST.among(reader.context.circle, viewer.pull_version))
            return Candidates(reader, [timeline, stream, *pulled])
    return Candidates(reader, [])
