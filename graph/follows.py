"""Following and unfollowing."""

from collections.abc import Collection

from django.db import transaction

from feedsite.database import execute, id_array, read_sql
from feedsite.errors import Invalid
from graph.accounts import lock_accounts
from graph.models import Follow

MAX_FOLLOWING = 10_000

_COUNT_FOLLOWS = read_sql("graph", "count_follows")


@transaction.atomic
def follow(follower_id: int, followee_id: int) -> None:
    check_not_self(follower_id, followee_id)
    follower = lock_accounts([follower_id, followee_id])[follower_id]
    added = execute(
        "INSERT INTO graph_follow (follower_id, followee_id) VALUES (%(follower)s, %(followee)s)"
        " ON CONFLICT DO NOTHING",
        {"follower": follower_id, "followee": followee_id},
    )
    if added:
        check_room_to_follow(follower.following_count)
        count_follows([(follower_id, followee_id)], +1)


@transaction.atomic
def unfollow(follower_id: int, followee_id: int) -> None:
    lock_accounts([follower_id, followee_id])
    removed, _ = Follow.objects.filter(follower_id=follower_id, followee_id=followee_id).delete()
    if removed:
        count_follows([(follower_id, followee_id)], -1)


def check_room_to_follow(following_count: int) -> None:
    if following_count >= MAX_FOLLOWING:
        message = f"An account can follow up to {MAX_FOLLOWING:,} others."
        raise Invalid(message, code="too_many_follows")


def check_not_self(follower: object, followee: object) -> None:
    if follower == followee:
        raise Invalid("An account cannot follow itself.", code="self_follow")


def count_follows(pairs: Collection[tuple[int, int]], change: int) -> None:
    """Records on both accounts, which must be locked, that these follows began or ended."""
    followers, followees = (id_array(pair[side] for pair in pairs) for side in (0, 1))
    execute(_COUNT_FOLLOWS, {"followers": followers, "followees": followees, "change": change})
