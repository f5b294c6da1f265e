"""Push or pull: the decision alone, with no I/O."""

from dataclasses import dataclass

from posts.models import Route

# Pushing to this many costs about a millisecond, while a pull is paid for on every read for days.
SMALL_AUDIENCE = 500
# An author may cause as many timeline writes an hour as this many posts at the threshold would.
POSTS_AN_HOUR_AT_THRESHOLD = 10
# Half of the five seconds within which a post should be visible.
MAX_LAG_SECONDS = 2.5
MAX_MEMORY_SHARE = 0.9


@dataclass(frozen=True)
class Signals:
    followers: int
    active_followers: int
    posts_in_last_hour: int
    outbox_lag_seconds: float
    redis_memory_share: float
    pull_is_forced: bool = False


@dataclass(frozen=True)
class Decision:
    route: Route
    reason: str


def choose_route(signals: Signals, pull_threshold: int) -> Decision:
    if signals.followers >= pull_threshold:
        return Decision(Route.PULL, "follower_threshold")
    if signals.pull_is_forced:
        return Decision(Route.PULL, "forced")
    if signals.active_followers <= SMALL_AUDIENCE:
        return Decision(Route.PUSH, "small_audience")
    if signals.redis_memory_share >= MAX_MEMORY_SHARE:
        return Decision(Route.PULL, "redis_memory")
    if signals.outbox_lag_seconds >= MAX_LAG_SECONDS:
        return Decision(Route.PULL, "outbox_lag")
    writes_an_hour = signals.active_followers * signals.posts_in_last_hour
    if writes_an_hour > pull_threshold * POSTS_AN_HOUR_AT_THRESHOLD:
        return Decision(Route.PULL, "posting_rate")
    return Decision(Route.PUSH, "within_budget")
