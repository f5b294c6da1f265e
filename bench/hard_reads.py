"""The reads that are not a plain warm page: cold, deep, polled, of many follows, and viral."""

import random
import secrets
import time
from collections.abc import Callable, Sequence
from functools import partial
from statistics import median

from django_redis import get_redis_connection

from bench.client import Client, User, repeating, wait_until_drained
from bench.crowd import account_with
from bench.dataset import CELEBRITIES
from bench.reads import BASELINES, FEED, check_first_page, in_turns
from bench.report import Mismatch, figure, heading, seconds_for, target
from feedsite.cursors import seal
from feedsite.database import query
from graph.models import Account
from outbox.cache import LOOKUPS
from outbox.tallies import SAVE_EVERY_SECONDS, saved_tallies
from posts.records import POSTS
from timelines.places import PollPlace, WalkPlace
from timelines.store import TIMELINES
from timelines.switches import force_pull

MANY_FOLLOWS, MANY_PULLED, HEAVY_READERS = 5000, 200, 10
COLD_READERS, SILENT_READERS, SILENT_FOLLOWS = 150, 30, 350
ORM_PULL = BASELINES["ORM pull"]


def measure_hard_reads(
    client: Client, readers: Sequence[User], seconds: float, chance: random.Random
) -> None:
    heading("Other warm reads, requests a second")
    heavy = _heavy_readers(client, chance)
    polls = {r: f"{FEED}?since={client.call(r, 'GET', FEED)['poll_cursor']}" for r in readers}
    if any(client.call(reader, "GET", path)["posts"] for reader, path in polls.items()):
        raise Mismatch("A poll that should be empty is not.")
    warm, poll, many = in_turns(
        {
            "a warm page": partial(client.requests_a_second, FEED, readers, seconds),
            "a poll with nothing new": partial(client.requests_a_second, polls, readers, seconds),
            f"{MANY_FOLLOWS:,} follows, {MANY_PULLED} of them pulled": partial(
                client.requests_a_second, FEED, heavy, seconds
            ),
        }
    ).values()
    target("an empty poll, in warm pages", warm / poll, most=0.7)
    target("a page of many follows, in warm pages", warm / many, most=2)
    heading("Pages from PostgreSQL, one at a time, median milliseconds")
    _measure_cold(client, "busy accounts", readers[:COLD_READERS])
    _measure_cold(client, "silent accounts", _silent_readers(chance))
    _measure_viral(client, readers, seconds)


def following_many(count: int, follows: int, chance: random.Random) -> list[User]:
    ids = _public_authors()
    return [
        account_with(f"follows_{secrets.token_hex(6)}", following=chance.sample(ids, follows))
        for _ in range(count)
    ]


def _public_authors() -> list[int]:
    public = Account.objects.filter(external_id__isnull=False, is_private=False, post_count__gt=0)
    return list(public.order_by("external_id").values_list("id", flat=True))


def _heavy_readers(client: Client, chance: random.Random) -> list[User]:
    ids = _public_authors()
    pulled = chance.sample(ids[::2], MANY_PULLED)
    readers = [
        account_with(
            f"follows_many_{chance.getrandbits(32)}",
            following=pulled
            + chance.sample(ids[1::2], min(len(ids) // 2, MANY_FOLLOWS - MANY_PULLED)),
        )
        for _ in range(HEAVY_READERS)
    ]
    for reader in readers:
        client.call(reader, "GET", FEED)
    force_pull(True)
    for author in map(User.of, pulled):
        client.post(author, "pulled")
    wait_until_drained()
    force_pull(False)
    check_first_page(client, readers[0])
    return readers


def _silent_readers(chance: random.Random) -> list[User]:
    """They follow the accounts whose last post is the oldest."""
    rows = query(
        "SELECT author_id FROM posts_post GROUP BY author_id ORDER BY max(id) LIMIT %(most)s",
        {"most": 10 * SILENT_FOLLOWS},
    )
    ids = [id_ for (id_,) in rows]
    return [
        account_with(
            f"follows_silent_{chance.getrandbits(32)}",
            following=chance.sample(ids, min(len(ids), SILENT_FOLLOWS)),
        )
        for _ in range(SILENT_READERS)
    ]


def _measure_cold(client: Client, kind: str, readers: Sequence[User]) -> None:
    """Only the timeline is missing: the posts are cached, as they are on a site in use."""
    redis = get_redis_connection()
    times: list[list[float]] = []
    for reader in readers:
        get: Callable[[str], object] = partial(client.call, reader, "GET")
        check_first_page(client, reader)
        before = _past_the_floor(reader.id)
        cursor = seal(WalkPlace(before, PollPlace(0, [])), f"feed {reader.id}")
        deep = f"{FEED}?cursor={cursor}", f"{ORM_PULL}?before={before}"
        get(deep[0]), get(deep[1]), get(ORM_PULL)
        redis.delete(TIMELINES.of(reader.id))
        times.append([seconds_for(partial(get, path)) for path in (FEED, ORM_PULL, *deep)])
    cold, pull, past, pull_past = (1000 * median(column) for column in zip(*times, strict=True))
    figure(f"{kind}: with no timeline, and ORM pull", f"{cold:.2f} and {pull:.2f}")
    figure(f"{kind}: past the floor, and ORM pull", f"{past:.2f} and {pull_past:.2f}")
    target("the worse of the two, in ORM pulls", max(cold / pull, past / pull_past), most=1)


def _past_the_floor(reader_id: int) -> int:
    rows = query(
        "SELECT id FROM posts_post JOIN graph_follow ON followee_id = author_id"
        " WHERE follower_id = %(reader)s ORDER BY id DESC LIMIT 520",
        {"reader": reader_id},
    )
    return int(rows[-1][0])


def _measure_viral(client: Client, readers: Sequence[User], seconds: float) -> None:
    heading("A viral post, liked by its readers while its cache entry keeps expiring")
    star = Account.objects.get(external_id=CELEBRITIES[0])
    post_id = client.post(User.of(star.id), "viral")
    wait_until_drained()
    fans = [r for r in readers if f"p_{post_id}" in str(client.call(r, "GET", FEED))]
    redis, likers, expiries = get_redis_connection(), iter(fans), []

    def expire_and_like() -> None:
        expiries.append(redis.delete(POSTS.keys.of(post_id)))
        if liker := next(likers, None):
            client.call(liker, "PUT", f"/v1/posts/p_{post_id}/like")

    def in_the_storm() -> float:
        with repeating(expire_and_like, every_seconds=0.1):
            return client.requests_a_second(FEED, fans, seconds)

    before = _loads()
    warm, viral = in_turns(
        {"calm": partial(client.requests_a_second, FEED, fans, seconds), "viral": in_the_storm}
    ).values()
    target("a page, in warm pages", warm / viral, most=1.2)
    # A like's worker reloads the post too, to renew its count.
    target(
        "loads from PostgreSQL, for each expiry or like",
        (_loads() - before) / (2 * len(expiries)),
        most=1,
    )


def _loads() -> float:
    time.sleep(SAVE_EVERY_SECONDS + 0.2)
    return saved_tallies()[LOOKUPS.name].get(("posts", "loaded"), 0)
