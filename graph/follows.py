"""Following, asking to follow a private account, and ending either."""

from collections.abc import Collection

from django.db import transaction

from feedsite.database import execute, id_array, query, read_sql
from feedsite.errors import Forbidden, Invalid, NotFound
from graph.accounts import Locked, lock_accounts, lock_living
from graph.events import FOLLOW_CREATED, FOLLOW_ENDED, FOLLOW_REQUESTED, announce_follows
from graph.models import FollowRequest
from graph.seals import void_passes
from graph.withdrawals import record_withdrawals

MAX_FOLLOWING = 10_000

# The follower, then the followee.
Pair = tuple[int, int]

_COUNT_FOLLOWS = read_sql("graph", "count_follows")
_EXISTING = read_sql("graph", "existing_follows")
_BLOCKED = read_sql("graph", "blocked_follows")
_END_FOLLOWS = read_sql("graph", "end_follows")
_END_REQUESTS = read_sql("graph", "end_requests")
_GIVEN = "unnest((SELECT %(followers)s::bigint[]), (SELECT %(followees)s::bigint[]))"
_STANDING = (
    f"SELECT EXISTS ({_EXISTING}), EXISTS ({_BLOCKED}), EXISTS (SELECT FROM graph_followrequest"
    " WHERE owner_id = (%(followers)s::bigint[])[1] AND target_id = (%(followees)s::bigint[])[1])"
)
_BEGIN = (
    f"WITH begun AS (INSERT INTO graph_follow (follower_id, followee_id) SELECT * FROM {_GIVEN})\n"
    + _COUNT_FOLLOWS
)


@transaction.atomic
def follow(follower_id: int, followee_id: int) -> bool:
    """False if, the account being private, it is only a request so far."""
    check_not_self(follower_id, followee_id)
    accounts, pair = lock_living([follower_id, followee_id]), (follower_id, followee_id)
    ((is_following, is_blocked, has_asked),) = query(_STANDING, _sides([pair]))
    if is_following:
        return True
    if is_blocked:
        raise block_in_the_way()
    if accounts[followee_id].is_private:
        check_room_to_follow(accounts[follower_id].following_count)
        if FollowRequest.objects.get_or_create(owner_id=follower_id, target_id=followee_id)[1]:
            announce_follows(FOLLOW_REQUESTED, [pair])
        return False
    if has_asked:
        end_requests([pair])
    _begin(pair, accounts[follower_id])
    return True


@transaction.atomic
def unfollow(follower_id: int, followee_id: int) -> None:
    """Also withdraws a request, and is how an account removes a follower."""
    lock_accounts([follower_id, followee_id])
    break_off([(follower_id, followee_id)])


def break_off(pairs: Collection[Pair]) -> None:
    """Ends these follows, or the requests for them. The accounts must be locked."""
    requests, ended = end_requests(pairs), end_follows(pairs)
    record_withdrawals("follow", requests + ended)
    announce_follows(FOLLOW_ENDED, ended)
    void_passes(*(follower_id for follower_id, _ in ended))


@transaction.atomic
def approve_request(follower_id: int, followee_id: int) -> None:
    accounts, pair = lock_living([follower_id, followee_id]), (follower_id, followee_id)
    if end_requests([pair]):
        _begin(pair, accounts[follower_id])
    elif not existing_follows([pair]):
        raise NotFound("This user has not asked to follow you.")


@transaction.atomic
def decline_request(follower_id: int, followee_id: int) -> None:
    record_withdrawals("follow", end_requests([(follower_id, followee_id)]))


def check_room_to_follow(following_count: int) -> None:
    if following_count >= MAX_FOLLOWING:
        message = f"An account can follow up to {MAX_FOLLOWING:,} others."
        raise Invalid(message, code="too_many_follows")


def check_not_self(follower: object, followee: object) -> None:
    if follower == followee:
        raise Invalid("An account cannot follow itself.", code="self_follow")


def block_in_the_way() -> Forbidden:
    return Forbidden("There is a block between these accounts.", code="blocked")


def existing_follows(pairs: Collection[Pair]) -> set[Pair]:
    return set(query(_EXISTING, _sides(pairs)))


def blocked_follows(pairs: Collection[Pair]) -> set[Pair]:
    return set(query(_BLOCKED, _sides(pairs)))


def end_requests(pairs: Collection[Pair]) -> list[Pair]:
    return query(_END_REQUESTS, _sides(pairs))


def end_follows(pairs: Collection[Pair]) -> list[Pair]:
    """The accounts must be locked."""
    if ended := query(_END_FOLLOWS, _sides(pairs)):
        count_follows(ended, -1)
    return ended


def count_follows(pairs: Collection[Pair], change: int) -> None:
    """Records on both accounts, which must be locked, that these follows began or ended."""
    execute(_COUNT_FOLLOWS, {**_sides(pairs), "change": change})


def _begin(pair: Pair, follower: Locked) -> None:
    check_room_to_follow(follower.following_count)
    execute(_BEGIN, {**_sides([pair]), "change": +1})
    announce_follows(FOLLOW_CREATED, [pair])


def _sides(pairs: Collection[Pair]) -> dict[str, str]:
    return {
        "followers": id_array(pair[0] for pair in pairs),
        "followees": id_array(pair[1] for pair in pairs),
    }
