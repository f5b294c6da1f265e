"""What a worker does about a new or deleted post: route it, then hand it to a stream or fan-out."""

from collections.abc import Mapping, Sequence
from contextlib import suppress
from typing import NamedTuple

from django.conf import settings

from feedsite.database import id_array, query, read_sql
from feedsite.packing import ID_BYTES
from feedsite.redis import RedisUnavailable
from graph.profiles import PROFILES
from outbox.events import Message
from outbox.journal import note
from posts.models import Route
from posts.records import POSTS
from posts.writing import POST_CREATED
from timelines import fanout, store
from timelines.metrics import DELIVERY_SECONDS, ROUTED, WRITES, WRITTEN_BYTES, author_class
from timelines.pull_list import list_author_of, publish_to_stream
from timelines.routing import SMALL_AUDIENCE, Decision, choose_route
from timelines.signals import CONSUMER, measure_signals

_UNFINISHED = (
    "SELECT deleted_at IS NOT NULL OR EXISTS (SELECT FROM outbox_event WHERE subject_id = %(post)s"
    " AND consumer = %(consumer)s AND dead_at IS NULL) FROM posts_post WHERE id = %(post)s"
)
_RECORD_PUSHES, _RECORD_PUSHES_UNLESS_LOCKED = (
    read_sql("timelines", "record_pushes").format(waiting=way) for way in ("", "SKIP LOCKED")
)
_FACTS = read_sql("timelines", "delivery_facts")


class _Facts(NamedTuple):
    author_id: int
    deleted: bool
    route: str | None
    followers: int
    posts_in_last_hour: int
    pull_is_forced: bool
    # None for an audience that is served in chunks.
    reader_ids: list[int] | None


class Deliveries:
    """New posts that share their statements. Calling it delivers one of them."""

    def __init__(self, messages: Sequence[Message]) -> None:
        ids = list({message.subject_id for message in messages})
        self._facts = _load_facts(ids)
        live = {id_: facts for id_, facts in self._facts.items() if not facts.deleted}
        if live:  # So that no follower is the first to load them.
            POSTS.warm(list(live))
            PROFILES.warm(list({facts.author_id for facts in live.values()}))
        self._decisions = {id_: _decide(facts) for id_, facts in live.items() if not facts.route}
        # A batch must not wait for one post while it holds others, or it could deadlock.
        self._recorded = _record_pushes(self._decisions, _RECORD_PUSHES_UNLESS_LOCKED)

    def __call__(self, message: Message) -> Sequence[Message]:
        post_id = message.subject_id
        facts = self._facts[post_id]
        if facts.deleted:
            return ()
        if (facts.route or self._route(post_id, facts)) == Route.PULL:
            note("It is in its author's stream, which followers merge in as they read.")
            return ()
        return _fan_out(post_id, facts)

    def _route(self, post_id: int, facts: _Facts) -> str | None:
        """Records the decision, and returns the route that stands: the first one recorded wins."""
        decision, kind = self._decisions[post_id], author_class(facts.followers)
        if decision.route == Route.PULL:
            if stream := publish_to_stream(post_id, decision.reason):
                self._recorded.add(post_id)
                WRITES.add(1, kind, "inserted")
                WRITTEN_BYTES.add(ID_BYTES * len(stream.ascending), kind)
        elif post_id not in self._recorded:
            self._recorded |= _record_pushes({post_id: decision}, _RECORD_PUSHES)
        if post_id not in self._recorded:
            return _load_facts([post_id])[post_id].route
        ROUTED.add(1, kind, decision.route.value, decision.reason)
        why = decision.reason.replace("_", " ")
        note(f"Routed by {decision.route}: {why}, with an audience of {facts.followers:,}.")
        return decision.route


def deliver_post(message: Message) -> Sequence[Message]:
    return Deliveries([message])(message)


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
    facts = _load_facts([post_id])[post_id]
    if facts.route == Route.PULL:
        publish_to_stream(post_id, reason="")
    if facts.route != Route.PUSH and facts.followers >= settings.FEED_PULL_THRESHOLD:
        return ()  # Only rebuilds put it in timelines, and those expire.
    return _fan_out(post_id, facts)


def _fan_out(post_id: int, facts: _Facts) -> Sequence[Message]:
    # The author's timeline too: their stream is renewed only by a read, which needs PostgreSQL.
    if facts.reader_ids is not None:
        reader_ids = [facts.author_id, *facts.reader_ids]
        fanout.write_timelines(post_id, facts.deleted, facts.followers, reader_ids)
        return ()
    with suppress(RedisUnavailable):  # The author's node must not hold up everyone else's.
        (store.remove if facts.deleted else store.push)(post_id, [facts.author_id])
    return [fanout.first_plan(post_id, facts.author_id)]


def _load_facts(post_ids: Sequence[int]) -> dict[int, _Facts]:
    limits = {"small": SMALL_AUDIENCE, "inline": fanout.INLINE_AUDIENCE}
    rows = query(_FACTS, {"posts": id_array(post_ids), **limits})
    return {id_: _Facts(*facts) for id_, *facts in rows}


def _decide(facts: _Facts) -> Decision:
    signals = measure_signals(
        facts.author_id, facts.followers, facts.posts_in_last_hour, facts.pull_is_forced
    )
    return choose_route(signals, settings.FEED_PULL_THRESHOLD)


def _record_pushes(decisions: Mapping[int, Decision], statement: str) -> set[int]:
    """Returns the posts that it was the first to route."""
    recorded = set()
    for shared in {decision for decision in decisions.values() if decision.route == Route.PUSH}:
        ids = id_array(id_ for id_, decision in decisions.items() if decision == shared)
        recorded |= {id_ for (id_,) in query(statement, {"posts": ids, "reason": shared.reason})}
    return recorded
