"""The ids that may be in a reader's feed: from Redis as far as it is complete, then from SQL."""

from bisect import bisect_left
from contextlib import suppress
from functools import partial

from feedsite.ids import MAX_ID
from feedsite.redis import RedisUnavailable, link
from graph.context import CONTEXTS, Context, open_context
from graph.gate import Viewer
from timelines.history import newest_by_authors
from timelines.pull_list import PULL_LIST
from timelines.runs import Run
from timelines.store import TIMELINES, open_timeline, rebuild
from timelines.streams import STREAMS, open_stream, shared_streams


class Candidates:
    __slots__ = ("_floor", "_runs", "context")

    def __init__(self, context: Context, runs: list[Run]) -> None:
        self.context = context
        self._runs = runs
        # A merge is complete only as far down as its shallowest part.
        self._floor = max([run.floor for run in runs], default=MAX_ID)

    def take(self, count: int, *, before: int, after: int) -> list[int]:
        """The newest ids strictly between the bounds. Fewer than `count` means no more exist."""
        ids = self._merge(count, before, lowest=max(self._floor, after + 1))
        if len(ids) < count and self._floor > after + 1:
            authors = [*self.context.following, self.context.account_id]
            before = min(before, self._floor)
            ids += newest_by_authors(authors, count - len(ids), before=before, after=after)
        return ids

    def _merge(self, count: int, before: int, lowest: int) -> list[int]:
        merged: set[int] = set()
        for run in self._runs:
            ids = run.ascending
            if not ids or ids[-1] < lowest:
                continue
            end = len(ids) if ids[-1] < before else bisect_left(ids, before)
            start = bisect_left(ids, lowest, max(end - count, 0), end)
            merged.update(ids[start:end])
            if end - start == count:
                lowest = ids[start]  # This run alone fills the page, so nothing older can count.
        return sorted(merged, reverse=True)[:count]


def gather_candidates(viewer: Viewer) -> Candidates:
    """One Redis round trip when warm. With no runs, everything is read from SQL."""
    reader = viewer.account_id
    try:
        values = link.call("MGET", CONTEXTS.of(reader), TIMELINES.of(reader), STREAMS.of(reader))
    except RedisUnavailable:
        return Candidates(open_context(viewer, None), [])
    timeline = open_timeline(values[1], link.stamp, viewer.timeline_version)
    context = open_context(viewer, values[0])
    with suppress(RedisUnavailable):
        timeline = timeline or rebuild(
            reader, viewer.timeline_version, partial(newest_by_authors, context.following)
        )
        if timeline is not None:
            own = open_stream(reader, viewer.stream_version, values[2])
            pulled = shared_streams(PULL_LIST.among(context.following, viewer.pull_version))
            return Candidates(context, [timeline, own, *pulled])
    return Candidates(context, [])
