"""Acknowledging writes, and how soon a post is seen."""

import random
import time
from collections.abc import Callable, Sequence
from functools import partial
from statistics import median, quantiles

from django_redis import get_redis_connection

from bench.client import Client, User, wait_until_drained
from bench.crowd import account_with, followed_by, followers_of, give_full_timelines
from bench.report import Mismatch, figure, heading, seconds_for, target
from feedsite.database import execute, id_array
from feedsite.launcher.services import running_services
from graph.accounts import create_account
from outbox.models import Event
from posts.models import Post, Route
from timelines.store import TIMELINES

ACKNOWLEDGEMENTS = 400
FRESHNESS_POSTS = 300
PUSHED_TO = 1_000_000
OBJECTIVE_SECONDS = 5
# So that a pushed post is not shed to pull, whatever its audience.
ALWAYS_PUSH = {"FEED_PULL_THRESHOLD": str(10**11)}


def measure_writes(most_followers: int, chance: random.Random) -> None:
    small, largest = followed_by(10), followed_by(most_followers)
    people = followers_of(huge := followed_by(min(most_followers, PUSHED_TO)))
    reader = account_with("watcher", following=[small.id])
    execute("VACUUM (ANALYZE) graph_account, graph_follow")
    execute("CHECKPOINT")
    with running_services({}) as services:
        client = Client(services.url)
        p99 = _measure_acknowledgements(client, small, largest, people, most_followers, chance)
        heading("From sending a post to a follower reading it")
        times = [_seconds_until_seen(client, small, reader) for _ in range(FRESHNESS_POSTS)]
        figure("an ordinary author", _spread(times))
        target("its p99, in the acknowledgement's p99s", _p99(times) / p99, most=10)
    with running_services(ALWAYS_PUSH) as services:
        _measure_behind_a_big_push(Client(services.url), small, huge, reader, people)


def _measure_acknowledgements(
    client: Client,
    small: User,
    huge: User,
    people: Sequence[int],
    most_followers: int,
    chance: random.Random,
) -> float:
    """Returns the p99 of posting. Workers are running, and each call starts on an empty outbox."""
    heading("Acknowledging a write")
    plain = User.of(create_account(f"plain_{time.time_ns()}").id)
    fan, plain_fan = (User.of(create_account(f"fan_{time.time_ns()}").id) for _ in range(2))
    posts = list(
        Post.objects.filter(route=Route.IMPORT, repost_of=None, author__is_private=False)
        .order_by("-id")
        .values_list("id", flat=True)[:ACKNOWLEDGEMENTS]
    )
    calls: dict[str, Callable[[int], object]] = {
        "post": lambda n: client.post(small, "hello"),
        f"post to {most_followers:,}": lambda n: client.post(huge, "hello"),
        "plain post": lambda n: client.call(
            plain, "POST", "/v1/baseline/posts", {"content": "hello"}
        ),
        "like": lambda n: client.call(fan, "PUT", f"/v1/posts/p_{posts[n]}/like"),
        "plain like": lambda n: client.call(
            plain_fan, "POST", "/v1/baseline/likes", {"post": posts[n]}
        ),
        "follow": lambda n: client.call(fan, "PUT", f"/v1/users/u_{people[-n - 1]}/follow"),
        "plain follow": lambda n: client.call(
            plain_fan, "POST", "/v1/baseline/follows", {"followee": people[-n - 1]}
        ),
    }
    client.call(fan, "GET", f"/v1/posts?ids=p_{posts[0]}")
    times: dict[str, list[float]] = {name: [] for name in calls}
    for number in range(min(ACKNOWLEDGEMENTS, len(posts))):
        client.call(fan, "GET", f"/v1/posts/p_{posts[number]}")  # One likes what one has read.
        # A call pays for what the one before it left the workers and the disk to do.
        for name, call in chance.sample(list(calls.items()), len(calls)):
            times[name].append(seconds_for(partial(call, number)))
            wait_until_drained(0.002)
    for table, owner in (("posts_like", "account_id"), ("graph_follow", "follower_id")):
        execute(
            f"DELETE FROM {table} WHERE {owner} = ANY(%(ids)s::bigint[])",
            {"ids": id_array([plain_fan.id])},
        )
    for name, measured in times.items():
        figure(name, _spread(measured))
    usual, big, *_ = medians = [median(measured) for measured in times.values()]
    by_name = dict(zip(times, medians, strict=True))
    for name in ("post", "like", "follow"):
        target(
            f"a {name}, in ModelViewSet creates", by_name[name] / by_name[f"plain {name}"], most=1
        )
    target(f"a post to {most_followers:,}, in posts to 10", big / usual, most=1.1)
    return _p99(times["post"])


def _measure_behind_a_big_push(
    client: Client, small: User, huge: User, reader: User, people: Sequence[int]
) -> None:
    give_full_timelines(people[::10])
    _seconds_until_seen(client, small, reader)
    big_id, times = client.post(huge, "to everyone"), []
    began = time.perf_counter()
    while Event.objects.filter(subject_id=big_id).exists():
        times.append(_seconds_until_seen(client, small, reader))
    if Post.objects.get(id=big_id).route != Route.PUSH:
        raise Mismatch("The big post was not pushed.")
    figure(
        f"pushing one post to {len(people):,}, a tenth of them live",
        f"{time.perf_counter() - began:.1f} s",
    )
    target(
        f"the slowest of {len(times)} ordinary posts meanwhile, seconds",
        max(times),
        most=OBJECTIVE_SECONDS,
    )
    get_redis_connection().delete(*TIMELINES.of_each(people[::10]))


def _seconds_until_seen(client: Client, author: User, reader: User) -> float:
    client.call(reader, "GET", "/v1/feed")
    began = time.perf_counter()
    wanted = f"p_{client.post(author, 'news')}"
    while client.call(reader, "GET", "/v1/feed?limit=1")["posts"][0]["item_id"] != wanted:
        if time.perf_counter() > began + 30:
            raise Mismatch(f"{wanted} never arrived.")
        time.sleep(0.001)
    return time.perf_counter() - began


def _p99(seconds: Sequence[float]) -> float:
    return quantiles(seconds, n=100)[-1]


def _spread(seconds: Sequence[float]) -> str:
    return f"median {median(seconds) * 1000:.2f} ms, p99 {_p99(seconds) * 1000:.2f} ms"
