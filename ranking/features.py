"""What a scorer is told of each candidate."""

from collections.abc import Collection, Mapping, Sequence

from feedsite.database import KeptQuery, id_array, read_sql
from feedsite.ids import SEQUENCE_BITS
from posts.records import PostRecord
from ranking.decay import NO_STRENGTH, Strength, relationship_at
from ranking.scoring import Features, Relationship

HOURS_AN_ID = 1 / (3600_000 << SEQUENCE_BITS)
STRANGERS = Relationship()

_TIES = KeptQuery(read_sql("ranking", "ties"))


def load_features(
    reader_id: int, items: Sequence[PostRecord], posts: Mapping[int, PostRecord], hours: float
) -> list[Features]:
    relationships = _load_relationships(reader_id, {item.author_id for item in items}, hours)
    return features_of(reader_id, items, posts, relationships, hours)


def features_of(
    reader_id: int,
    items: Sequence[PostRecord],
    posts: Mapping[int, PostRecord],
    relationships: Mapping[int, Relationship],
    hours: float,
) -> list[Features]:
    """`posts` has the originals of reposts, and `hours` is the present, counted from 1970."""
    return [
        Features(
            item.id,
            item.author_id,
            age if (age := hours - item.id * HOURS_AN_ID) > 0 else 0.0,
            relationships[item.author_id],
            (post := posts[item.original_id] if item.original_id else item).audience,
            post.like_count,
            post.reply_count,
            post.repost_count,
            post.utf8,
            post.media_urls != (),
            item.parent_id != 0,
            item.original_id != 0,
            item.author_id == reader_id,
        )
        for item in items
    ]


def _load_relationships(
    reader_id: int, author_ids: Collection[int], hours: float
) -> dict[int, Relationship]:
    outgoing: dict[int, Strength] = {}
    incoming: dict[int, Strength] = {}
    for author_id, is_outgoing, *strength in _TIES(
        {"reader": reader_id, "authors": id_array(author_ids)}
    ):
        (outgoing if is_outgoing else incoming)[author_id] = Strength(*strength)
    return dict.fromkeys(author_ids, STRANGERS) | {
        id_: relationship_at(hours, outgoing.get(id_, NO_STRENGTH), incoming.get(id_, NO_STRENGTH))
        for id_ in outgoing | incoming
    }
