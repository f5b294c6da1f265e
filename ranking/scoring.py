"""The contract between ranking and a scorer, and the scorer that Feedsite comes with."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from typing import Protocol

import msgspec
import numpy as np
from numpy.typing import ArrayLike, NDArray

# What one of each adds to a post's engagement, and to a relationship.
WORTH = {"like": 1.0, "repost": 2.0, "reply": 3.0}
OWN_HALF_LIFE_HOURS = 0.1

Floats = NDArray[np.float64]
Integers = NDArray[np.int64]
Flags = NDArray[np.bool_]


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


@dataclass(frozen=True)
class Features:
    """Each is an array with one entry for each item, newest first.

    For a repost, the id, author, age and relationship are the repost's, the rest the original's.
    """

    item_id: Integers
    author_id: Integers
    age_hours: Floats
    # The reader's interest in the author, the author's in the reader, and the latter fading within
    # days instead of months. Each is from 0, for strangers, towards 1.
    outgoing: Floats
    incoming: Floats
    lately: Floats
    follower_count: Integers
    like_count: Integers
    reply_count: Integers
    repost_count: Integers
    has_media: Flags
    is_reply: Flags
    is_repost: Flags
    is_own: Flags
    read_texts: Callable[[], Sequence[str]]

    def __len__(self) -> int:
        return len(self.item_id)


# By name, one number for each item. An item's score is the sum of its numbers.
Parts = Mapping[str, ArrayLike]


class Scorer(Protocol):
    def __call__(self, items: Features, weights: Weights) -> Parts: ...


def score(items: Features, weights: Weights) -> Parts:
    """Every part is bounded but recency, which falls without end: so nothing stays on top."""
    engagement = (
        WORTH["like"] * items.like_count
        + WORTH["repost"] * items.repost_count
        + WORTH["reply"] * items.reply_count
    )
    # Engagement grows more slowly than an audience does, hence the root.
    expected = 3 + np.sqrt(items.follower_count)
    return {
        "recency": -weights.recency * np.log2(1 + items.age_hours / weights.fresh_hours),
        "relationship": weights.outgoing * items.outgoing
        + weights.incoming * items.incoming
        + weights.lately * items.lately,
        "engagement": weights.engagement * engagement / (engagement + expected),
        "content": weights.media * items.has_media
        + weights.reply * items.is_reply
        + weights.repost * items.is_repost,
        # People look for what they have just written, and then do not want to keep meeting it.
        "own": weights.own
        * items.is_own
        * np.exp2(items.is_own * items.age_hours / -OWN_HALF_LIFE_HOURS),
    }
