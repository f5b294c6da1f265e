"""The feed rule: which of the candidates belong in a reader's feed. It does no I/O."""

from collections.abc import Iterable
from datetime import timedelta

import numpy as np
from numpy.typing import NDArray

from feedsite.ids import SEQUENCE_BITS
from graph.context import Context
from graph.profiles import Author
from posts.loading import Loaded
from posts.outlines import Outlines
from posts.records import PostRecord
from posts.visibility import visible

REPEAT_WINDOW = timedelta(hours=168)

_WINDOW_MILLISECONDS = REPEAT_WINDOW // timedelta(milliseconds=1)

Posts = dict[int, PostRecord]


def belonging_in_feed(loaded: Loaded, reader: Context) -> Posts:
    """The whole rule, but for other reposts of the same post: `repeated` judges those."""
    welcome = _welcome(loaded.posts.values(), loaded.authors.values(), reader)
    items = _from_readers_circle(welcome, reader)
    unwanted = [
        repost.id
        for repost in items.values()
        if (original_id := repost.original_id)
        and (
            original_id not in welcome
            or (original_id in items and _is_shortly_before(original_id, repost))
        )
    ]
    for id_ in unwanted:
        del items[id_]
    return items


def repeated(
    reposts: Iterable[PostRecord],
    others: Iterable[PostRecord],
    authors: Iterable[Author],
    reader: Context,
) -> set[int]:
    """The ids of the reposts whose post one of the others put in the feed shortly before."""
    welcome = _welcome(others, authors, reader)
    earlier: dict[int, list[int]] = {}
    for other in _from_readers_circle(welcome, reader).values():
        earlier.setdefault(other.original_id, []).append(other.id)
    return {
        repost.id
        for repost in reposts
        if any(_is_shortly_before(id_, repost) for id_ in earlier.get(repost.original_id, ()))
    }


def stand_ins(outlines: Outlines, reader: Context) -> NDArray[np.intp]:
    """For each item, the position of one whose verdict it shares, which may be itself.

    Unless their text matters, an author's live, ordinary posts stand or fall together.
    """
    positions = np.arange(len(outlines.id))
    if not reader.has_muted_words:
        special = outlines.gone | outlines.parent_id | outlines.original_id
        (ordinary,) = (special == 0).nonzero()
        by_author = ordinary[np.argsort(outlines.author_id[ordinary])]
        authors = outlines.author_id[by_author]
        positions[by_author] = by_author[np.searchsorted(authors, authors)]
    return positions


def window_start(item: PostRecord) -> int:
    """The lowest id that is less than the window older than the item."""
    return ((item.id >> SEQUENCE_BITS) - _WINDOW_MILLISECONDS + 1) << SEQUENCE_BITS


def _is_shortly_before(earlier_id: int, item: PostRecord) -> bool:
    return window_start(item) <= earlier_id < item.id


def _welcome(posts: Iterable[PostRecord], authors: Iterable[Author], reader: Context) -> Posts:
    return without_muted_words(visible(posts, reader.not_muted(authors), reader), reader)


def without_muted_words(posts: Posts, reader: Context) -> Posts:
    if not reader.has_muted_words:
        return posts
    return {
        id_: post
        for id_, post in posts.items()
        if post.author_id == reader.account_id or not reader.mutes_text(post.content)
    }


def _from_readers_circle(posts: Posts, reader: Context) -> Posts:
    # Timelines are supersets: a push that was under way can land after an unfollow.
    circle = reader.circle
    return {
        id_: item
        for id_, item in posts.items()
        if item.author_id in circle
        and (not item.parent_id or is_readers_conversation(item, reader))
    }


def is_readers_conversation(reply: PostRecord, reader: Context) -> bool:
    answered = reply.parent_author_id
    return (
        answered == reply.author_id
        or reply.author_id == reader.account_id
        or (answered in reader.circle and not reader.mutes(answered))
    )
