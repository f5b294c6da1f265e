import pytest

from feedsite.postgres.patience import Deadline
from outbox.events import BULK, FANOUT
from outbox.models import Event
from outbox.processing import process
from outbox.relay import claim
from tests.support.factories import add_followers
from tests.support.people import number
from tests.support.state import another_connection, redis, redis_down, round_trips, stored_timeline
from tests.support.workers import drain, make_due, run_handler, work_once
from timelines import fanout, store


@pytest.fixture
def small_chunks(monkeypatch):
    for name, value in {"INLINE_AUDIENCE": 5, "CHUNK_SIZE": 10, "CHUNKS_PER_PLAN": 3}.items():
        monkeypatch.setattr(fanout, name, value)


def live_followers(author, count):
    ids = add_followers(author.id, count)
    for reader_id in ids:
        store.rebuild(reader_id, 0, lambda count: [])
    return ids


def writes(outcome):
    return fanout.WRITES.unsaved["small", outcome]


@pytest.mark.parametrize("count", [5, 6, 10, 29, 30, 31, 75])
def test_every_follower_is_written_to_exactly_once(author, small_chunks, count):
    readers = live_followers(author, count)
    inserted, duplicates = writes("inserted"), writes("duplicate")
    post_id = number(author.post())
    drain()
    assert (writes("inserted"), writes("duplicate")) == (inserted + count, duplicates)
    assert store.push(post_id, readers).duplicates == count


def test_a_small_audience_takes_one_task(reader, author):
    reader.follow(author)
    reader.feed()
    post_id = author.post()
    assert (work_once(), work_once()) == (1, 0)
    assert stored_timeline(reader.id) == [number(post_id)]


def test_a_failed_chunk_is_retried_alone(author, service, small_chunks):
    readers = live_followers(author, 25)
    post_id = number(author.post())
    work_once(), work_once()
    first, *others = claim(BULK, 10)
    with redis_down():
        process(first)
    for batch in others:
        process(batch)
    assert service.get("/v1/status")["outbox"]["pending"] == 1
    inserted, duplicates = writes("inserted"), writes("duplicate")
    make_due()
    assert work_once() == 1
    assert (writes("inserted"), writes("duplicate")) == (inserted + 10, duplicates)
    assert store.push(post_id, readers).duplicates == 25


def test_big_audiences_do_not_queue_ahead_of_a_small_post(reader, author, other, small_chunks):
    live_followers(author, 30)
    reader.follow(other)
    reader.feed()
    author.post_many(20)
    work_once(), work_once()
    small = other.post()
    (batch,) = claim(FANOUT, 10)
    process(batch)
    assert stored_timeline(reader.id) == [number(small)]
    assert Event.objects.filter(queue=BULK.name).count() >= 60


def test_delivering_twice_is_a_counted_no_op(reader, author):
    reader.follow(author)
    reader.feed()
    author.post()
    event = Event.objects.get()
    run_handler(event)
    before, duplicates = redis().get(store.TIMELINES.of(reader.id)), writes("duplicate")
    run_handler(event)
    assert redis().get(store.TIMELINES.of(reader.id)) == before
    assert writes("duplicate") == duplicates + 1


def test_a_delete_is_cleaned_out_of_timelines(author, small_chunks):
    readers = live_followers(author, 25)
    kept, doomed = author.post(), author.post()
    drain()
    author.delete(doomed)
    drain()
    assert store.remove(number(doomed), readers) == 0
    assert store.remove(number(kept), readers) == 25


def test_events_reversed_and_repeated_never_show_a_deleted_post(reader, author):
    reader.follow(author)
    reader.feed()
    author.delete(author.post())
    for event in [*Event.objects.order_by("-id")] * 2:
        run_handler(event)
        assert reader.walk() == stored_timeline(reader.id) == []


def test_follow_churn_with_posts_in_flight(reader, author):
    posts = []
    for change in (reader.follow, reader.unfollow, reader.follow):
        posts.insert(0, author.post())
        change(author)
        reader.feed()
    drain()
    assert reader.walk() == posts


def test_a_push_that_lands_after_an_unfollow_is_not_shown(reader, author):
    reader.feed()
    store.push(number(author.post()), [reader.id])
    assert reader.walk() == []


def test_acknowledging_does_the_same_work_for_any_audience(author, other):
    add_followers(author.id, 3000)
    costs = []
    for person in (author, other):
        with round_trips() as trips:
            person.post()
        costs.append((len(trips.sql), trips.redis))
        assert not any("graph_follow" in statement for statement in trips.sql)
    assert costs[0] == costs[1]
    assert costs[0][1] == ["EXPIRE"]  # The rate limit, and no timeline.


def test_the_posts_of_a_batch_share_their_statements(reader, author, other):
    reader.follow(author), reader.follow(other)
    reader.feed()
    drain()
    statements = []
    for count in (2, 20):
        posts = [number(person.post()) for person in (author, other) * count]
        with round_trips() as trips:
            work_once()
        statements.append(len(trips.sql))
        assert stored_timeline(reader.id)[: 2 * count] == posts[::-1]
    assert statements[1] <= statements[0]


def test_a_batch_does_not_wait_for_a_locked_post_before_delivering_the_others(reader, author):
    reader.follow(author)
    reader.feed()
    first, locked = number(author.post()), number(author.post())
    with another_connection() as holder:
        holder.execute("SELECT FROM posts_post WHERE id = %s FOR UPDATE", [locked])
        with Deadline(0.2):
            work_once()
        assert stored_timeline(reader.id) == [first]
    drain()
    assert stored_timeline(reader.id) == [locked, first]
