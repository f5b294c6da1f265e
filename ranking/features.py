"""What a scorer is told of each candidate."""

from collections.abc import Collection, Mapping, Sequence

from feedsite.database import id_array, query, read_sql
from feedsite.ids import SEQUENCE_BITS
from posts.records import PostRecord
from ranking.decay import NO_STRENGTH, Strength, relationship_at
from ranking.scoring import Features, Relationship

IDS_AN_HOUR = 3600_000 << SEQUENCE_BITS
STRANGERS = Relationship()

_AUTHORS = read_sql("ranking", "authors")


def load_features(
    reader_id: int, items: Sequence[PostRecord], posts: Mapping[int, PostRecord], hours: float
) -> list[Features]:
    authors = {item.author_id for item in items} | {item.original_author_id for item in items}
    followers, relationships = _load_authors(reader_id, authors - {0}, hours)
    return features_of(reader_id, items, posts, followers, relationships, hours)


def features_of(
    reader_id: int,
    items: Sequence[PostRecord],
    posts: Mapping[int, PostRecord],
    followers: Mapping[int, int],
    relationships: Mapping[int, Relationship],
    hours: float,
) -> list[Features]:
    """`posts` has the originals of reposts, and `hours` is the present, counted from 1970."""
    return [
        Features(
            item.id,
            item.author_id,
            age if (age := hours - item.id / IDS_AN_HOUR) > 0 else 0.0,
            relationships[item.author_id],
            followers[(post := posts[item.original_id] if item.original_id else item).author_id],
            post.like_count,
            post.reply_count,
            post.repost_count,
            post.content,
            post.media_urls != (),
            item.parent_id != 0,
            item.original_id != 0,
            item.author_id == reader_id,
        )
        for item in items
    ]


def _load_authors(
    reader_id: int, author_ids: Collection[int], hours: float
) -> tuple[dict[int, int], dict[int, Relationship]]:
    rows = query(_AUTHORS, {"reader": reader_id, "authors": id_array(author_ids)})
    relationships = {
        id_: relationship_at(hours, *(Strength(*way) if way else NO_STRENGTH for way in ways))
        if any(ways)
        else STRANGERS
        for id_, _, *ways in rows
    }
    return {row[0]: row[1] for row in rows}, relationships
