"""Turns candidates into what a feed shows: bulk load, then the rule, then presentation."""

from collections.abc import Collection, Iterator, Sequence

from graph.context import Context
from posts.loading import Loaded, Reader
from posts.presentation import PostView, present
from posts.records import PostRecord
from timelines.other_reposts import contested_among, find_repeats
from timelines.rule import belonging_in_feed
from timelines.trace import Trace


def sift_feed(
    reader: Reader, trace: Trace, skip: Collection[int], ids: list[int]
) -> Iterator[PostView | None]:
    trace.lap("candidates")
    loaded = reader.load([id_ for id_ in ids if id_ not in skip] if skip else ids)
    trace.lap("load")
    for item in judge(reader.context, loaded, ids):
        # One that is to be skipped may have been loaded all the same, as a repost's original.
        yield None if item is None or item.id in skip else present(item, loaded)


def judge(reader: Context, loaded: Loaded, ids: Sequence[int]) -> Iterator[PostRecord | None]:
    """For each id in turn, its record if it belongs in the reader's feed."""
    items = belonging_in_feed(loaded, reader)
    contested = contested_among(items.values(), loaded, reader)
    reached = next((place for place, id_ in enumerate(ids) if id_ in contested), len(ids))
    yield from map(items.get, ids[:reached])
    # Only if a page gets this far: most pages need no second statement.
    for id_ in find_repeats(contested.values(), loaded, reader):
        del items[id_]
    yield from map(items.get, ids[reached:])
