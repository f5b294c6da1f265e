"""Redis Cluster: where keys go, slots on the move, and nodes that are lost."""

import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from unittest import mock

import pytest
from django.conf import settings
from redis.crc import key_slot

from chaos.faults import frozen
from feedsite.breaker import Breaker
from feedsite.redis import RedisUnavailable, link
from feedsite.redis.cluster import ClusterLink
from feedsite.redis.node import Node
from feedsite.redis.slots import RENEWAL_SECONDS, Slots
from graph.context import CONTEXTS
from outbox.cache import LOOKUPS
from outbox.invalidation import MAX_REPORTED, sweep_invalidations
from outbox.models import Invalidation
from posts.records import POSTS
from tests.oracle import expected_feed
from tests.support.factories import add_followers
from tests.support.people import join, number
from tests.support.state import forget_redis, stored_timeline
from tests.support.workers import drain, work_once
from timelines import fanout, store
from timelines.store import TIMELINES


@pytest.fixture
def cluster(scaled, site):
    yield scaled.cluster
    for node in scaled.cluster.nodes:
        if not node.is_running():
            node.restart()
    scaled.cluster.settle()
    forget_redis()


def home_of(cluster, key):
    return cluster.owner_of(key_slot(key))


def another_master(cluster, key):
    return next(node for node in cluster.masters() if node is not home_of(cluster, key))


def move(cluster, key, target):
    with cluster.moving(key_slot(key), target):
        pass
    cluster.settle()


def contents(reader):
    return [post["content"] for post in reader.feed()["posts"]]


@contextmanager
def counting_lookups():
    counts = {
        outcome: LOOKUPS.unsaved["posts", outcome] for outcome in ("hit", "loaded", "bypassed")
    }
    yield counts
    for outcome in counts:
        counts[outcome] = LOOKUPS.unsaved["posts", outcome] - counts[outcome]


def test_a_readers_keys_stay_together_and_a_chunk_is_one_exchange_with_each_master(cluster, author):
    readers = add_followers(author.id, 600)
    for reader_id in readers:
        store.rebuild(reader_id, 0, lambda count: [])
        assert key_slot(TIMELINES.of(reader_id)) == key_slot(CONTEXTS.keys.of(reader_id))
    assert all(150 < node.ask("DBSIZE") < 250 for node in cluster.masters())
    store.push(1, readers)
    with mock.patch.object(Node, "_send", autospec=True, side_effect=Node._send) as send:
        assert store.push(2, readers).inserted == 600
    pushes = [call.args[0] for call in send.call_args_list if call.args[1][0][0] == "EVALSHA"]
    assert len(pushes) == len(set(pushes)) == 3


def test_pushes_reach_a_slot_that_is_half_moved(cluster, reader, author):
    reader.follow(author)
    edited = author.post("before")
    drain()
    reader.feed()
    # Neighbours in the reader's slot, so that one call's keys are on two nodes.
    neighbours = [reader.id + 256, reader.id + 512]
    for id_ in neighbours:
        store.rebuild(id_, 0, lambda count: [])
    key = TIMELINES.of(reader.id)
    with cluster.moving(key_slot(key), another_master(cluster, key)) as move_early:
        move_early([key])
        assert store.push(1, [reader.id, *neighbours]).inserted == 3
        author.post("new"), author.edit(edited, "after"), reader.like(edited)
        drain()
        assert contents(reader) == ["new", "after"]
    assert reader.walk() == expected_feed(reader.id)


def test_an_invalidation_follows_a_key_that_has_moved(cluster, author):
    key = POSTS.keys.of(number(post := author.post("before")))
    drain()
    with cluster.moving(key_slot(key), target := another_master(cluster, key)) as move_early:
        move_early([key])
        assert key in target.ask("CLUSTER", "GETKEYSINSLOT", key_slot(key), 100)
        author.edit(post, "after")
        assert key not in target.ask("CLUSTER", "GETKEYSINSLOT", key_slot(key), 100)
        assert not Invalidation.objects.exists()


def test_a_value_that_left_its_node_and_came_back_is_not_believed(cluster, reader, author):
    reader.follow(author)
    reader.feed()
    key = TIMELINES.of(reader.id)
    home, old = home_of(cluster, key), link.call("GET", key)
    move(cluster, key, another_master(cluster, key))
    post = author.post()
    drain()
    link.call("SET", key, old)  # As if that node had failed over, and lost the push.
    move(cluster, key, home)
    time.sleep(RENEWAL_SECONDS)
    assert link.call("GET", key) == old
    assert reader.walk() == [post]


def test_a_failover_that_loses_writes_leaves_the_feed_right(cluster, reader, author):
    reader.follow(author)
    post = author.post("before")
    drain()
    reader.feed()
    key = POSTS.keys.of(number(post))
    replica, old = cluster.replica_of(master := home_of(cluster, key)), link.call("GET", key)
    author.edit(post, "after")
    master.ask("SET", key, old)  # What the replica would hold had the invalidation not reached it.
    master.ask("WAIT", 1, 4000)
    master.kill()
    assert contents(reader) == ["after"]
    cluster.await_promotion(replica)
    master.restart()
    cluster.settle()
    forget_redis()
    assert link.call("GET", key) == old
    assert contents(reader) == ["after"]


def test_a_master_that_was_replaced_while_it_slept_swallows_no_invalidation(
    cluster, reader, author
):
    reader.follow(author)
    post = author.post("before")
    drain()
    key = POSTS.keys.of(number(post))
    replica = cluster.replica_of(master := home_of(cluster, key))
    # A quiet process, which has a connection to the master and never draws it as a witness.
    quiet = ClusterLink(Slots(settings.REDIS_SEEDS))
    quiet.call("GET", key)

    def master_last(masters, count):
        return sorted(masters, key=lambda address: address[1] == master.port)

    with ThreadPoolExecutor(1) as pool, mock.patch("random.sample", master_last):
        pool.submit(quiet.call, "GET", key).result()
        with frozen(master):
            while not replica.is_master:
                pool.submit(quiet.nodes).result()
                time.sleep(0.01)
            replica.ask("SET", key, "stale")
            deleting = pool.submit(quiet.attempt, [("DEL", key)])
            time.sleep(0.1)
        (reply,) = deleting.result()
    assert isinstance(reply, RedisUnavailable) or not replica.ask("EXISTS", key)


def test_a_reply_that_comes_too_late_does_not_count(cluster):
    link.call("SET", key := TIMELINES.of(1), "x", "EX", 60)
    with mock.patch("feedsite.redis.cluster.GOOD_FOR_SECONDS", 0), pytest.raises(RedisUnavailable):
        link.call("DEL", key)


def test_a_large_fan_out_goes_on_without_its_authors_node(cluster, author, monkeypatch):
    monkeypatch.setattr(fanout, "INLINE_AUDIENCE", 0)
    lost = home_of(cluster, TIMELINES.of(author.id))
    fans = (join(f"fan_{n}") for n in range(100))
    fan = next(fan for fan in fans if home_of(cluster, TIMELINES.of(fan.id)) is not lost)
    fan.follow(author), fan.feed()
    cluster.replica_of(lost).kill(), lost.kill()
    post = author.post()
    work_once(), work_once(), work_once()
    assert stored_timeline(fan.id) == [number(post)]


def test_losing_a_shard_costs_only_its_share_however_long_it_lasts(cluster, reader, author):
    lost = another_master(cluster, TIMELINES.of(reader.id))
    fans = (join(f"fan_{n}") for n in range(100))
    unlucky = next(fan for fan in fans if home_of(cluster, TIMELINES.of(fan.id)) is lost)
    posts = author.post_many(30)
    for person in (reader, unlucky):
        person.follow(author), person.feed()
    drain()
    lost_posts = [p for p in posts if home_of(cluster, POSTS.keys.of(number(p))) is lost]
    cluster.replica_of(lost).kill(), lost.kill()
    for round_ in range(MAX_REPORTED + 1):
        author.edit(lost_posts[0], f"edit {round_}")
    with pytest.raises(RedisUnavailable):
        sweep_invalidations()
    assert Invalidation.objects.count() > MAX_REPORTED
    with counting_lookups() as lookups:
        page = reader.feed(limit=30)["posts"]
    assert lookups == {"hit": 30 - len(lost_posts), "loaded": 0, "bypassed": len(lost_posts)}
    assert f"edit {MAX_REPORTED}" in [post["content"] for post in page]
    new = author.post()
    work_once()
    assert stored_timeline(reader.id)[0] == number(new)
    assert reader.walk() == unlucky.walk() == expected_feed(reader.id)


def test_a_cluster_that_is_named_as_one_server_is_refused_with_the_cause(cluster):
    connection = link.nodes()[0]
    with mock.patch("feedsite.redis.node.open_connection", return_value=connection._connection):
        breaker = mock.Mock(Breaker, is_open=False)
        with pytest.raises(RedisUnavailable, match=r"must begin with redis\+cluster://"):
            Node(breaker).call("PING")
