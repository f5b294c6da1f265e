"""The contract between ranking and a scorer, and the scorer that Feedsite comes with."""

from collections.abc import Mapping, Sequence
from math import log2, sqrt
from typing import Protocol

import msgspec

# What one of each adds to a post's engagement, and to a relationship.
WORTH = {"like": 1, "repost": 2, "reply": 3}
OWN_HALF_LIFE_HOURS = 0.1


class Weights(msgspec.Struct, frozen=True):
    recency: float = 1.0
    fresh_hours: float = 1.0
    outgoing: float = 4.0
    incoming: float = 2.0
    lately: float = 4.0
    engagement: float = 2.0
    media: float = 0.25
    reply: float = -0.5
    repost: float = -0.25
    own: float = 12.0
    repetition: float = 0.75


class Relationship(msgspec.Struct, frozen=True, gc=False):
    """Each is from 0, for strangers, towards 1."""

    outgoing: float = 0.0
    incoming: float = 0.0
    # The author's interest in the reader, fading within days instead of months.
    lately: float = 0.0


class Features(msgspec.Struct, frozen=True, gc=False):
    """For a repost, the age and the relationship are the repost's, and the rest the original's."""

    item_id: int
    author_id: int
    age_hours: float
    relationship: Relationship
    follower_count: int
    like_count: int
    reply_count: int
    repost_count: int
    utf8: bytes
    has_media: bool
    is_reply: bool
    is_repost: bool
    is_own: bool

    @property
    def content(self) -> str:
        return self.utf8.decode()


# By name, one number for each item. An item's score is the sum of its numbers.
Parts = Mapping[str, Sequence[float]]


class Scorer(Protocol):
    def __call__(self, items: Sequence[Features], weights: Weights) -> Parts: ...


def score(items: Sequence[Features], weights: Weights) -> Parts:
    """Every part is bounded but recency, which falls without end: so nothing stays on top."""
    return {
        "recency": _recency(items, weights),
        "relationship": _relationship(items, weights),
        "engagement": _engagement(items, weights),
        "content": _content(items, weights),
        "own": _own(items, weights),
    }


def _recency(items: Sequence[Features], weights: Weights) -> list[float]:
    weight, fresh_hours = -weights.recency, weights.fresh_hours
    return [weight * log2(1.0 + item.age_hours / fresh_hours) for item in items]


def _relationship(items: Sequence[Features], weights: Weights) -> list[float]:
    outgoing, incoming, lately = weights.outgoing, weights.incoming, weights.lately
    return [
        outgoing * (tie := item.relationship).outgoing
        + incoming * tie.incoming
        + lately * tie.lately
        for item in items
    ]


def _engagement(items: Sequence[Features], weights: Weights) -> list[float]:
    """Engagement grows more slowly than an audience does, hence the root."""
    weight, like, repost, reply = weights.engagement, WORTH["like"], WORTH["repost"], WORTH["reply"]
    return [
        weight * got / (got + 3 + sqrt(item.follower_count))
        if (got := like * item.like_count + repost * item.repost_count + reply * item.reply_count)
        else 0.0
        for item in items
    ]


def _content(items: Sequence[Features], weights: Weights) -> list[float]:
    media, reply, repost = weights.media, weights.reply, weights.repost
    return [
        (media if item.has_media else 0.0)
        + (reply if item.is_reply else 0.0)
        + (repost if item.is_repost else 0.0)
        for item in items
    ]


def _own(items: Sequence[Features], weights: Weights) -> list[float]:
    """People look for what they have just written, and then do not want to keep meeting it."""
    return [
        weights.own * 0.5 ** (item.age_hours / OWN_HALF_LIFE_HOURS) if item.is_own else 0.0
        for item in items
    ]
