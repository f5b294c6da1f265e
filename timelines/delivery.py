"""What a worker does about a new or deleted post: route it, then hand it to a stream or fan-out."""

from collections.abc import Sequence
from typing import NamedTuple

from django.conf import settings

from feedsite.database import execute, query, read_sql
from feedsite.packing import ID_BYTES
from graph.profiles import PROFILES
from outbox.events import Message
from outbox.journal import note
from posts.models import Route
from posts.records import POSTS
from posts.writing import POST_CREATED
from timelines.fanout import fan_out
from timelines.metrics import DELIVERY_SECONDS, ROUTED, WRITES, WRITTEN_BYTES, author_class
from timelines.pull_list import list_author_of, publish_to_stream
from timelines.routing import SMALL_AUDIENCE, choose_route
from timelines.signals import CONSUMER, measure_signals
from timelines.store import push

_UNFINISHED = (
    "SELECT deleted_at IS NOT NULL OR EXISTS (SELECT FROM outbox_event WHERE subject_id = %(post)s"
    " AND consumer = %(consumer)s AND dead_at IS NULL) FROM posts_post WHERE id = %(post)s"
)
# It need not wait for the disk: the commit that ends its outbox row does so for both.
_RECORD_PUSH = (
    "UPDATE posts_post SET route = 'push', route_reason = %(reason)s WHERE id = %(post)s"
    " AND route IS NULL AND set_config('synchronous_commit', 'off', true) = 'off'"
)
_FACTS = read_sql("timelines", "delivery_facts")


class _Facts(NamedTuple):
    author_id: int
    deleted: bool
    route: str | None
    followers: int
    posts_in_last_hour: int
    pull_is_forced: bool


def warm_posts(messages: Sequence[Message]) -> None:
    """So that no follower is the first to load them."""
    POSTS.warm(ids := list({message.subject_id for message in messages}))
    PROFILES.warm(list({post.author_id for post in POSTS.peek(ids).values()}))


def deliver_post(message: Message) -> Sequence[Message]:
    post_id = message.subject_id
    facts = _load_facts(post_id)
    if facts.deleted:
        return ()
    if (facts.route or _route(post_id, facts)) == Route.PULL:
        note("It is in its author's stream, which followers merge in as they read.")
        return ()
    # Its author's stream is renewed only by a read, which needs PostgreSQL.
    push(post_id, [facts.author_id])
    return fan_out(post_id, facts.author_id, facts.followers)


def time_delivery(message: Message, seconds: float) -> None:
    if message.kind == POST_CREATED:
        DELIVERY_SECONDS.observe(seconds, "one")
    elif not query(_UNFINISHED, {"post": message.subject_id, "consumer": CONSUMER})[0][0]:
        DELIVERY_SECONDS.observe(seconds, "chunks")


def pull_instead(message: Message) -> None:
    """For a delivery that was given up: its author's stream has the post, so readers merge that."""
    list_author_of(message.subject_id)


def clean_up_post(message: Message) -> Sequence[Message]:
    """Only frees room: readers stopped seeing the post when its deletion committed."""
    post_id = message.subject_id
    facts = _load_facts(post_id)
    if facts.route == Route.PULL:
        publish_to_stream(post_id, reason="")
    if facts.route != Route.PUSH and facts.followers >= settings.FEED_PULL_THRESHOLD:
        return ()  # Only rebuilds put it in timelines, and those expire.
    return fan_out(post_id, facts.author_id, facts.followers)


def _load_facts(post_id: int) -> _Facts:
    return _Facts(*query(_FACTS, {"post": post_id, "small": SMALL_AUDIENCE})[0])


def _route(post_id: int, facts: _Facts) -> str | None:
    """Records the decision, and returns the route that stands: the first one recorded wins."""
    signals = measure_signals(
        facts.author_id, facts.followers, facts.posts_in_last_hour, facts.pull_is_forced
    )
    decision = choose_route(signals, settings.FEED_PULL_THRESHOLD)
    if decision.route == Route.PULL:
        stream = publish_to_stream(post_id, decision.reason)
        recorded = stream is not None
        if stream is not None:
            WRITES.add(1, author_class(facts.followers), "inserted")
            WRITTEN_BYTES.add(ID_BYTES * len(stream.ascending), author_class(facts.followers))
    else:
        recorded = execute(_RECORD_PUSH, {"post": post_id, "reason": decision.reason}) > 0
    if not recorded:
        return _load_facts(post_id).route
    ROUTED.add(1, author_class(facts.followers), decision.route.value, decision.reason)
    why = decision.reason.replace("_", " ")
    note(f"Routed by {decision.route}: {why}, with an audience of {facts.followers:,}.")
    return decision.route
