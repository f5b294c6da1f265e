"""Measures what routing decides on."""

from contextlib import suppress

from cachetools.func import ttl_cache

from feedsite.database import query, read_sql
from feedsite.redis import RedisUnavailable, link
from outbox.backlog import measure_lag
from timelines.routing import SMALL_AUDIENCE, Signals
from timelines.store import count_timelines

CONSUMER = "timelines"
SAMPLE_SIZE = 200
MAX_FOLLOWS_SCANNED = 20_000

_SAMPLE = read_sql("timelines", "sample_followers")


def measure_signals(
    author_id: int, followers: int, posts_in_last_hour: int, pull_is_forced: bool
) -> Signals:
    # A small audience is pushed to however active it is, so it is not worth sampling.
    active = followers if followers <= SMALL_AUDIENCE else _estimate_active(author_id, followers)
    return Signals(followers, active, posts_in_last_hour, *system_load(), pull_is_forced)


@ttl_cache(ttl=1)
def system_load() -> tuple[float, float]:
    """The outbox's lag, and how full the fullest Redis is."""
    shares = [0.0]
    for node in link.nodes():
        with suppress(RedisUnavailable):
            memory = node.info("memory")
            if limit := int(memory.get("maxmemory", 0)):
                shares.append(int(memory["used_memory"]) / limit)
    return measure_lag(CONSUMER), max(shares)


def _estimate_active(author_id: int, followers: int) -> int:
    """A follower is active if they have a timeline, which only reading creates."""
    step = min(followers, MAX_FOLLOWS_SCANNED) // SAMPLE_SIZE
    ((sample,),) = query(_SAMPLE, {"author": author_id, "scan": MAX_FOLLOWS_SCANNED, "step": step})
    return followers * count_timelines(sample) // len(sample) if sample else 0
