"""Turns candidates into what a feed shows: bulk load, then the rule, then presentation."""

from collections.abc import Collection, Iterator

from posts.loading import Reader
from posts.presentation import PostView, present
from timelines.other_reposts import OtherReposts, is_contested, load_other_reposts
from timelines.rule import belongs_in_feed, repeats_a_repost


def sift_feed(reader: Reader, skip: Collection[int], ids: list[int]) -> Iterator[PostView | None]:
    wanted = [id_ for id_ in ids if id_ not in skip] if skip else ids
    loaded, context = reader.load(wanted), reader.context
    others: OtherReposts | None = None
    for id_ in ids:
        item = loaded.posts.get(id_)
        if item is None or id_ in skip or not belongs_in_feed(item, loaded, context):
            yield None
        elif item.original_id and is_contested(item, loaded, context):
            # Loaded only if a page gets this far: most pages need no second statement.
            if others is None:
                others = load_other_reposts(loaded, context)
            repeats = repeats_a_repost(item, others.get(item.original_id, ()), context)
            yield None if repeats else present(item, loaded)
        else:
            yield present(item, loaded)
