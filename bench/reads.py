"""A warm first page, beside the baselines, and what it costs in Redis memory."""

from collections.abc import Callable, Mapping, Sequence
from functools import partial
from statistics import mean, median

from django_redis import get_redis_connection

from bench.baselines.data import fill_activity_stream, fill_sorted_sets
from bench.baselines.views import sorted_set_key
from bench.chart import OURS, add_to_chart
from bench.client import Client, User
from bench.report import Mismatch, figure, heading, target
from feedsite.limits import COUNTERS, Activity
from feedsite.paging import DEFAULT_LIMIT
from feedsite.redis import link
from graph.context import CONTEXTS
from graph.gate import viewer_for
from graph.models import Account
from graph.passes import PASSES
from graph.profiles import PROFILES
from graph.seals import SEALS
from posts.marks import MARKS
from tests.oracle import World, world_around
from timelines.store import TIMELINES, open_timeline
from timelines.streams import STREAMS

ROUNDS = 7
READERS_COMPARED = 50
AVID_READERS = 200

FEED = "/v1/feed"
BASELINES = {
    "django-activity-stream": "/v1/baseline/activity-stream",
    "ORM pull": "/v1/baseline/orm-pull",
    "conventional push": "/v1/baseline/push",
}
FOR_SCALE = {
    "for scale: push of text and author alone": "/v1/baseline/text-only",
    "for scale: an empty DRF view": "/v1/baseline/empty",
}


def in_turns(contenders: Mapping[str, Callable[[], float]]) -> dict[str, float]:
    """Prints and returns each one's median. They take turns, so a noisy moment favours none."""
    rounds = [[measure() for measure in contenders.values()] for _ in range(ROUNDS)]
    results = dict(zip(contenders, zip(*rounds, strict=True), strict=True))
    for name, measured in results.items():
        figure(name, f"{median(measured):,.0f}  ({min(measured):,.0f} to {max(measured):,.0f})")
    return {name: median(measured) for name, measured in results.items()}


def measure_reads(client: Client, readers: Sequence[User], seconds: float) -> None:
    _compare_with_baselines(client, readers, seconds)
    # Most of a real graph's accounts follow few, which suits the designs that pull.
    graph = Account.objects.filter(external_id__isnull=False)
    avid = graph.order_by("-following_count", "external_id")[:AVID_READERS]
    _compare_with_baselines(client, [User.of(account.id) for account in avid], seconds)
    _measure_memory([reader.id for reader in readers])


def _compare_with_baselines(client: Client, readers: Sequence[User], seconds: float) -> None:
    reader_ids = [reader.id for reader in readers]
    fill_sorted_sets(reader_ids)
    fill_activity_stream(reader_ids)
    follows = Account.objects.filter(id__in=reader_ids).values_list("following_count", flat=True)
    title = f"A warm page of 20, at {mean(follows):.0f} follows a reader: requests a second"
    heading(title)
    shown = [post for reader in readers for post in client.call(reader, "GET", FEED)["posts"]]
    replies, reposts = (
        mean(bool(post[name]) for post in shown) for name in ("reply_to", "reposted_by")
    )
    figure("replies and reposts on these pages", f"{replies:.0%} and {reposts:.0%}")
    for reader in readers[:: len(readers) // READERS_COMPARED or 1]:
        _check_same_page(client, reader)
    paths = {"Feedsite": FEED, **BASELINES, **FOR_SCALE}
    rates = in_turns(
        {
            name: partial(client.requests_a_second, path, readers, seconds)
            for name, path in paths.items()
        }
    )
    add_to_chart(title, {name: rates[name] for name in (OURS, *BASELINES)})
    best = max(rates[name] for name in BASELINES)
    target("Feedsite, in best baselines", rates["Feedsite"] / best, least=6)
    stream = rates["django-activity-stream"]
    target("Feedsite, in django-activity-streams", rates["Feedsite"] / stream, least=12)


def check_first_page(client: Client, reader: User) -> World:
    world = world_around(reader.id)
    ours = [post["item_id"] for post in client.call(reader, "GET", FEED)["posts"]]
    if ours != [f"p_{item.id}" for item in world.feed(reader.id)[:DEFAULT_LIMIT]]:
        raise Mismatch(f"Feedsite gives u_{reader.id} a wrong page.")
    return world


def _check_same_page(client: Client, reader: User) -> None:
    """The baselines apply no rule, so theirs is the newest by the reader and their follows."""
    world = check_first_page(client, reader)
    live = [item for item in world.items.values() if not item.deleted]
    newest = sorted((item.id for item in live if world.rule_1(reader.id, item)), reverse=True)
    for name, path in BASELINES.items():
        theirs = [post["item_id"] for post in client.call(reader, "GET", path)["posts"]]
        if theirs != newest[:DEFAULT_LIMIT]:
            raise Mismatch(f"{name} gives u_{reader.id} a wrong page.")


def _measure_memory(reader_ids: Sequence[int]) -> None:
    heading("Redis bytes a reference, key included")
    redis = get_redis_connection()
    references = 0
    for reader_id in reader_ids:
        value = redis.get(key := TIMELINES.of(reader_id))
        timeline = open_timeline(value, link.stamp_of(key), viewer_for(reader_id).timeline_version)
        if timeline is None:
            raise Mismatch(f"u_{reader_id} has no timeline, so its pages were not warm.")
        references += len(timeline.ascending)
    keys = [sorted_set_key(reader_id) for reader_id in reader_ids]
    theirs = sum(redis.memory_usage(key, samples=0) for key in keys) / sum(map(redis.zcard, keys))
    figure("sorted sets", f"{theirs:.1f}")
    ours = sum(map(redis.memory_usage, TIMELINES.of_each(reader_ids))) / references
    target("timelines", ours, most=12)
    figure("all of an active reader's keys, bytes", f"{reader_bytes(reader_ids):,.0f}")


def reader_bytes(reader_ids: Sequence[int]) -> float:
    redis = get_redis_connection()
    families = (TIMELINES, STREAMS, CONTEXTS.keys, MARKS.keys, PROFILES.keys, SEALS)
    own = [
        key for family in (*families, COUNTERS[Activity.READ]) for key in family.of_each(reader_ids)
    ]
    one_pass = redis.memory_usage(next(link.scan(PASSES.pattern)))
    return float(sum(redis.memory_usage(key) or 0 for key in own) / len(reader_ids) + one_pass)
