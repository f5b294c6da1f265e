"""The Lua scripts, against a set."""

from django.conf import settings as django_settings
from hypothesis import HealthCheck, given, seed, settings
from hypothesis import strategies as st

from feedsite.redis import link
from tests.support.state import flush_redis, redis
from timelines import store

READER, VERSION = 7, 1
# Neighbours that a double cannot tell apart, and ids whose halves or bytes order differently.
ids = st.sampled_from([1, 2**32 - 40, 2**62, 2**63 - 200]).flatmap(
    lambda base: st.integers(base, base + 80)
) | st.integers(1, 255).map(lambda byte: byte << 56 >> 1)
steps = st.lists(st.tuples(st.sampled_from(["push", "push", "push", "remove"]), ids), max_size=120)


def stored():
    key = store.TIMELINES.of(READER)
    return store.open_timeline(redis().get(key), link.stamp_of(key), VERSION)


@seed(1)
@settings(max_examples=150, deadline=None, database=None, suppress_health_check=list(HealthCheck))
@given(st.sampled_from([2, 3, 10, 70]), st.sets(ids, max_size=90), st.sets(ids, max_size=12), steps)
def test_a_timeline_is_bounded_and_complete_down_to_its_floor(
    site, settings, size, found, pushed_meanwhile, steps
):
    settings.FEED_TIMELINE_SIZE = size
    flush_redis()

    def newest(count):
        for id_ in pushed_meanwhile:
            store.push(id_, [READER])
        assert stored() is None
        return sorted(found, reverse=True)[:count]

    store.rebuild(READER, VERSION, newest)
    truth = found | pushed_meanwhile
    for action, id_ in [("nothing", 0), *steps]:
        if action == "push":
            had = id_ in stored().ascending
            assert store.push(id_, [READER]).duplicates == had
            truth.add(id_)
        elif action == "remove":
            store.remove(id_, [READER])
            truth.discard(id_)
        run = stored()
        assert list(run.ascending) == sorted(id_ for id_ in truth if id_ >= run.floor)
        assert len(run.ascending) <= size


def test_a_full_timeline_stays_nearly_full_and_small(site):
    size = django_settings.FEED_TIMELINE_SIZE
    store.rebuild(READER, VERSION, lambda count: list(range(count, 0, -1)))
    for id_ in range(size + 1, size + 100):
        assert store.push(id_, [READER]).inserted == 1
        assert size - 16 <= len(stored().ascending) <= size
    assert redis().memory_usage(store.TIMELINES.of(READER)) / len(stored().ascending) <= 12


def test_only_timelines_that_exist_are_written(site):
    store.rebuild(READER, VERSION, lambda count: [])
    assert store.push(5, range(1, 2500)).inserted == 1
    assert store.count_timelines(range(1, 2500)) == 1


def test_a_rebuild_whose_key_vanished_stores_nothing(site):
    def newest(count):
        flush_redis()
        return [5]

    store.rebuild(READER, VERSION, newest)
    assert stored() is None


def test_only_one_request_rebuilds(site):
    second = []
    store.rebuild(
        READER, VERSION, lambda _: second.append(store.rebuild(READER, VERSION, None)) or [5]
    )
    assert (second, list(stored().ascending)) == ([None], [5])
