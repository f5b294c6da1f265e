"""Whatever people do, and however deliveries and Redis misbehave, feeds agree with the oracle."""

from datetime import timedelta
from unittest import mock

import pytest
from django.conf import settings as django_settings
from hypothesis import HealthCheck, Phase, seed, settings
from hypothesis import strategies as st
from hypothesis.stateful import invariant, precondition, rule, run_state_machine_as_test

from graph.models import Follow
from outbox.models import Event
from outbox.processing import process
from outbox.relay import Batch
from tests.support.people import number
from tests.support.society import CAST, Society, any_one, limits, pick, someone
from tests.support.state import redis, redis_keys
from tests.support.workers import drain, run_handler
from timelines import fanout, settling


class UnreliableWorkers(Society):
    def __init__(self):
        super().__init__()
        self.handled = []
        # For each person: the items their polls brought, and those a poll was free to pass over.
        self.polled = [set() for _ in range(CAST)]
        self.excused = [set() for _ in range(CAST)]

    @rule(threshold=st.integers(0, CAST))
    def change_threshold(self, threshold):
        django_settings.FEED_PULL_THRESHOLD = threshold

    @rule(which=any_one, worker_dies=st.booleans())
    def deliver_out_of_order(self, which, worker_dies):
        if events := list(Event.objects.order_by("id")):
            event = pick(events, which)
            self.handled.append(event)
            if worker_dies:
                run_handler(event)
            else:
                Event.objects.filter(id=event.id).update(lease=1)
                process(Batch([event.id], 1))
            self.notice_erasures()

    @precondition(lambda self: self.handled)
    @rule(which=any_one)
    def deliver_again(self, which):
        run_handler(pick(self.handled, which))
        self.notice_erasures()

    def follows_of_the_deleted(self):
        return {pair for pair in self.world.follows if self.world.deleted.intersection(pair)}

    def notice_erasures(self):
        """A deleted account's follows end when a worker gets to them, and rule 4 goes by them."""
        stored = set(Follow.objects.values_list("follower_id", "followee_id"))
        self.world.follows -= self.follows_of_the_deleted() - stored

    @rule(every=st.integers(1, 4), start=st.integers(0, 3))
    def drop_keys(self, every, start):
        for key in sorted(redis_keys(), key=lambda key: key.partition(b"}")[2])[start::every]:
            redis().delete(key)

    @rule(who=someone, limit=limits)
    def read_before_delivery(self, who, limit):
        self.check_nothing_taken_away_is_shown(self.actor(who), limit)

    @rule(who=someone, limit=limits)
    def poll(self, who, limit):
        if (person := self.people[who]) in self.active():
            settling.record_settled_mark()
            ids, self.poll_cursors[who] = person.poll(self.poll_cursors[who], limit)
            in_feed = {f"p_{item.id}" for item in self.world.feed(person.id)}
            assert set(ids) <= in_feed
            assert len(ids) == len(set(ids) - self.polled[who])
            self.polled[who].update(ids)
            self.excused[who] |= self.arrivals - in_feed

    @rule(limit=limits)
    def settle_and_compare(self, limit):
        self.handled += Event.objects.order_by("id")
        drain()
        self.world.follows -= self.follows_of_the_deleted()
        for person in self.active():
            posts, who = person.collect("/v1/feed", limit=limit), self.people.index(person)
            assert self.seen(posts) == self.expected(person, self.world.feed(person.id))
            for post in posts:
                counts = [post[f"{name}_count"] for name in ("like", "reply", "repost")]
                assert counts == self.counts_of(number(post["post_id"]))
            self.poll(who, limit)
            assert self.arrivals - self.excused[who] <= self.polled[who]
            self.check_profile_counts(person)

    def counts_of(self, post_id):
        world = self.world
        items = [i for i in world.items.values() if not (i.deleted or i.taken_down)]
        items = [item for item in items if item.author not in world.deleted]
        return [
            sum(liked == post_id and who not in world.deleted for who, liked in world.likes),
            sum(item.reply_to == post_id for item in items),
            sum(item.repost_of == post_id for item in items),
        ]

    def check_profile_counts(self, person):
        follows = self.world.follows
        own = [item for item in self.world.items.values() if item.author == person.id]
        user = person.get("/v1/users/me")
        assert user["following_count"] == sum(pair[0] == person.id for pair in follows)
        assert user["follower_count"] == sum(pair[1] == person.id for pair in follows)
        assert user["post_count"] == sum(not (item.deleted or item.repost_of) for item in own)

    def teardown(self):
        if hasattr(self, "world"):
            self.settle_and_compare(3)


class StoppedWorkers(Society):
    """No worker ever runs, and everyone reads after every step, so all caches are warm."""

    @invariant()
    def nothing_taken_away_is_shown(self):
        for person in self.active():
            self.check_nothing_taken_away_is_shown(person, 20)


@pytest.fixture
def run(site, settings):
    settings.FEED_TIMELINE_SIZE = settings.FEED_PULL_THRESHOLD = 3  # So that they are restored.
    with (
        mock.patch.multiple(fanout, INLINE_AUDIENCE=1, CHUNK_SIZE=1, CHUNKS_PER_PLAN=2),
        mock.patch.object(settling, "GRACE", timedelta(0)),
    ):
        yield run_seeded


def run_seeded(machine, examples, steps):
    limits = settings(
        max_examples=examples,
        stateful_step_count=steps,
        deadline=None,
        database=None,
        phases=[Phase.generate],  # Shrinking against real servers takes minutes.
        suppress_health_check=list(HealthCheck),
    )
    run_state_machine_as_test(seed(2027)(machine), settings=limits)


def test_feeds_agree_with_the_oracle(run):
    run(UnreliableWorkers, examples=70, steps=50)


def test_with_workers_stopped_nothing_taken_away_is_ever_shown(run):
    run(StoppedWorkers, examples=25, steps=25)
