"""Turns candidates into what a feed shows: bulk load, then the rule, then presentation."""

from collections.abc import Collection, Iterable, Iterator

from posts.loading import Loaded, Reader
from posts.presentation import PostView, present
from posts.records import PostRecord
from timelines.other_reposts import OtherReposts, is_contested, load_other_reposts
from timelines.rule import belongs_in_feed, repeats_a_repost


def sift_feed(reader: Reader, skip: Collection[int], ids: list[int]) -> Iterator[PostView | None]:
    loaded = reader.load([id_ for id_ in ids if id_ not in skip] if skip else ids)
    for item in judge(reader, loaded, ids):
        # One that is to be skipped may have been loaded all the same, as a repost's original.
        yield None if item is None or item.id in skip else present(item, loaded)


def judge(reader: Reader, loaded: Loaded, ids: Iterable[int]) -> Iterator[PostRecord | None]:
    """For each id in turn, its record if it belongs in the reader's feed."""
    context = reader.context
    others: OtherReposts | None = None
    for item in map(loaded.posts.get, ids):
        if item is None or not belongs_in_feed(item, loaded, context):
            yield None
        elif item.original_id and is_contested(item, loaded, context):
            # Loaded only if a page gets this far: most pages need no second statement.
            if others is None:
                others = load_other_reposts(loaded, context)
            yield (
                None if repeats_a_repost(item, others.get(item.original_id, ()), context) else item
            )
        else:
            yield item
