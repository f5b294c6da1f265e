"""What a scorer is told of each candidate."""

from collections.abc import Callable, Collection, Mapping, Sequence
from typing import NamedTuple

import numpy as np

from feedsite.database import id_array, query, read_sql
from feedsite.ids import SEQUENCE_BITS
from posts.outlines import Outlines
from ranking.decay import NO_STRENGTH, STRANGERS, Relationship, Strength, relationship_at
from ranking.scoring import Features

IDS_AN_HOUR = 3600_000 << SEQUENCE_BITS

_TIES = read_sql("ranking", "ties")


class Shortlist(NamedTuple):
    """The candidates that passed the feed rule, newest first."""

    items: Outlines
    # What each shows: itself or, for a repost, its original.
    posts: Outlines
    read_texts: Callable[[], Sequence[str]]


def features_of(
    reader_id: int,
    shortlist: Shortlist,
    relationships: Mapping[int, Relationship],
    hours: float,
) -> Features:
    """`hours` is the present, counted from 1970."""
    items, posts, read_texts = shortlist
    # Row 0 is for everyone whom `relationships` leaves out.
    known_ids = np.array([0, *sorted(relationships)])
    known = np.array([STRANGERS, *map(relationships.__getitem__, known_ids[1:].tolist())])
    nearest = np.searchsorted(known_ids, items.author_id, "right") - 1
    outgoing, incoming, lately = known.T.take(nearest * (known_ids[nearest] == items.author_id), 1)
    return Features(
        item_id=items.id,
        author_id=items.author_id,
        age_hours=np.maximum(hours - items.id / float(IDS_AN_HOUR), 0),
        outgoing=outgoing,
        incoming=incoming,
        lately=lately,
        follower_count=posts.audience,
        like_count=posts.like_count,
        reply_count=posts.reply_count,
        repost_count=posts.repost_count,
        has_media=posts.media_count != 0,
        is_reply=items.parent_id != 0,
        is_repost=items.original_id != 0,
        is_own=items.author_id == reader_id,
        read_texts=read_texts,
    )


def load_relationships(
    reader_id: int, author_ids: Collection[int], hours: float
) -> dict[int, Relationship]:
    """Leaves strangers out."""
    outgoing: dict[int, Strength] = {}
    incoming: dict[int, Strength] = {}
    parameters = {"reader": reader_id, "authors": id_array(author_ids)}
    for author_id, is_outgoing, *strength in query(_TIES, parameters):
        (outgoing if is_outgoing else incoming)[author_id] = Strength(*strength)
    return {
        id_: relationship_at(hours, outgoing.get(id_, NO_STRENGTH), incoming.get(id_, NO_STRENGTH))
        for id_ in outgoing | incoming
    }
