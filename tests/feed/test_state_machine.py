"""Whatever people do, and however deliveries and Redis misbehave, feeds agree with the oracle."""

from datetime import UTC, datetime, timedelta
from unittest import mock

from django.conf import settings as django_settings
from hypothesis import HealthCheck, seed, settings
from hypothesis import strategies as st
from hypothesis.stateful import (
    RuleBasedStateMachine,
    initialize,
    precondition,
    rule,
    run_state_machine_as_test,
)

from outbox.models import Event
from outbox.processing import process
from outbox.relay import Batch
from tests.oracle import Item, World
from tests.support.people import Service, item_ids, join, number
from tests.support.state import redis, redis_down, redis_keys, reset_everything
from tests.support.workers import drain, run_handler
from timelines import fanout, settling

CAST = 4
LONG_AGO = datetime(2020, 1, 1, tzinfo=UTC)

someone = st.integers(0, CAST - 1)
any_one = st.integers(0, 1000)
limits = st.sampled_from([1, 2, 3, 20])
texts = st.sampled_from(["tea", "Tea time", "steam", "coffee"])


def pick(choices, index):
    return choices[index % len(choices)]


class Feeds(RuleBasedStateMachine):
    @initialize(follows=st.sets(st.tuples(someone, someone), min_size=5), size=st.integers(2, 6))
    def start(self, follows, size):
        reset_everything()
        django_settings.FEED_TIMELINE_SIZE, django_settings.FEED_PULL_THRESHOLD = size, 3
        self.world, self.service, self.handled = World(), Service(), []
        self.people = [join(f"person_{index}") for index in range(CAST)]
        for follower, followee in sorted(follows):
            self.follow(follower, followee)
        self.poll_cursors = [person.feed()["poll_cursor"] for person in self.people]
        # For each person: items that a poll must bring if they stay in the feed, and those it did.
        self.owed = [set() for _ in self.people]
        self.polled = [set() for _ in self.people]

    def live_items(self):
        return [item for item in self.world.items.values() if not item.deleted]

    def author_of(self, item):
        return next(person for person in self.people if person.id == item.author)

    def expected(self, person):
        return [(f"p_{item.id}", item.content) for item in self.world.feed(person.id)]

    def seen(self, person, limit):
        posts = person.collect("/v1/feed", limit=limit)
        return [(post["item_id"], post["content"]) for post in posts]

    @rule(who=someone, content=texts, count=st.integers(1, 4))
    def post(self, who, content, count):
        author = self.people[who]
        for _ in range(count):
            post_id = number(author.post(content))
            self.world.items[post_id] = Item(post_id, author.id, content)
            for owed in self.owed:
                owed.add(f"p_{post_id}")

    @rule(who=someone, days=st.integers(0, 2))
    def post_in_the_past(self, who, days):
        author, moment = self.people[who], LONG_AGO + timedelta(days=days)
        post_id = number(self.service.acting_as(author).post("old", created_at=moment.isoformat()))
        self.world.items[post_id] = Item(post_id, author.id, "old")

    @precondition(live_items)
    @rule(which=any_one, content=texts)
    def edit(self, which, content):
        item = pick(self.live_items(), which)
        self.author_of(item).edit(f"p_{item.id}", content)
        item.content = content

    @precondition(live_items)
    @rule(which=any_one)
    def delete(self, which):
        item = pick(self.live_items(), which)
        self.author_of(item).delete(f"p_{item.id}")
        item.deleted = True

    @precondition(live_items)
    @rule(which=any_one, content=st.none() | texts)
    def change_while_redis_is_down(self, which, content):
        with redis_down():
            self.delete(which) if content is None else self.edit(which, content)

    @rule(follower=someone, followee=someone)
    def follow(self, follower, followee):
        if follower != followee:
            self.people[follower].follow(self.people[followee])
            self.world.follows.add((self.people[follower].id, self.people[followee].id))

    @rule(follower=someone, followee=someone)
    def unfollow(self, follower, followee):
        self.people[follower].unfollow(self.people[followee])
        self.world.follows.discard((self.people[follower].id, self.people[followee].id))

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

    @precondition(lambda self: self.handled)
    @rule(which=any_one)
    def deliver_again(self, which):
        run_handler(pick(self.handled, which))

    @rule(every=st.integers(1, 4), start=st.integers(0, 3))
    def drop_keys(self, every, start):
        for key in sorted(redis_keys(), key=lambda key: key.partition(b"}")[2])[start::every]:
            redis().delete(key)

    @rule(who=someone, limit=limits)
    def read_with_workers_stopped(self, who, limit):
        """Nothing taken away is shown, and nothing of one's own is missing."""
        person = self.people[who]
        seen, expected = self.seen(person, limit), self.expected(person)
        assert seen == [entry for entry in expected if entry in seen]
        own = {f"p_{item.id}" for item in self.world.feed(person.id) if item.author == person.id}
        assert own <= {item_id for item_id, _ in seen}

    @rule(who=someone, limit=limits)
    def poll(self, who, limit):
        person = self.people[who]
        settling.record_settled_mark()
        ids, self.poll_cursors[who] = person.poll(self.poll_cursors[who], limit)
        in_feed = {item_id for item_id, _ in self.expected(person)}
        assert set(ids) <= in_feed
        assert len(ids) == len(set(ids) - self.polled[who])
        self.polled[who].update(ids)
        self.owed[who] &= in_feed

    @rule(limit=limits)
    def settle_and_compare(self, limit):
        self.handled += Event.objects.order_by("id")
        drain()
        for who, person in enumerate(self.people):
            assert self.seen(person, limit) == self.expected(person)
            self.poll(who, limit)
            assert self.owed[who] <= self.polled[who]
            live = [f"p_{item.id}" for item in self.live_items() if item.author == person.id]
            assert item_ids(person.collect(f"{person.path}/posts")) == sorted(live, reverse=True)
            assert person.get(person.path)["post_count"] == len(live)

    def teardown(self):
        if hasattr(self, "world"):
            self.settle_and_compare(3)


def test_feeds_agree_with_the_oracle(site, settings):
    settings.FEED_TIMELINE_SIZE = settings.FEED_PULL_THRESHOLD = 3  # Restored afterwards.
    tiny_chunks = {"INLINE_AUDIENCE": 1, "CHUNK_SIZE": 1, "CHUNKS_PER_PLAN": 2}
    with (
        mock.patch.multiple(fanout, **tiny_chunks),
        mock.patch.object(settling, "GRACE", timedelta(0)),
    ):
        run_state_machine_as_test(seed(2027)(Feeds), settings=RUNS)


RUNS = settings(
    max_examples=40,
    stateful_step_count=40,
    deadline=None,
    database=None,
    suppress_health_check=list(HealthCheck),
)
