"""Loads everything that judging and showing some posts will need, so that neither does I/O."""

from collections.abc import Collection
from dataclasses import dataclass

from graph.profiles import PROFILES, ShortProfile
from outbox.invalidation import StaleKeys
from posts.records import POSTS, PostRecord


@dataclass(frozen=True, slots=True)
class Loaded:
    posts: dict[int, PostRecord]
    profiles: dict[int, ShortProfile]


def load_posts(ids: Collection[int], stale: StaleKeys) -> Loaded:
    posts = POSTS.get_many(ids, stale)
    return Loaded(posts, PROFILES.get_many({post.author_id for post in posts.values()}, stale))
