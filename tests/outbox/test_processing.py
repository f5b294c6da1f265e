from contextlib import suppress
from unittest import mock

import pytest
from django.db import OperationalError

from feedsite.redis import RedisUnavailable
from outbox.backlog import measure_backlog
from outbox.events import FANOUT, Message, emit, subscribe
from outbox.models import Event
from outbox.processing import MAX_ATTEMPTS, process
from outbox.relay import claim
from tests.support.workers import at_once, drain, make_due, work_once


class Killed(BaseException):
    pass


def subjects(handler):
    return [call.args[0].subject_id for call in handler.call_args_list]


def retry(times):
    for _ in range(times):
        make_due()
        for batch in claim(FANOUT, 10):
            with suppress(Killed):
                process(batch)


def test_an_event_cannot_be_written_outside_a_transaction(handler):
    with pytest.raises(RuntimeError):
        emit(Message("test", 1))


def test_a_failing_consumer_holds_up_no_other(handler, happen):
    subscribe("broken", "test", mock.Mock(side_effect=ValueError), FANOUT)
    happen(1)
    assert len({event.event_id for event in Event.objects.all()}) == 1
    work_once()
    assert (subjects(handler), Event.objects.get().consumer) == ([1], "broken")


def test_a_lost_task_comes_due_again_and_its_ghost_does_nothing(handler, happen):
    happen(1)
    (lost,) = claim(FANOUT, 1)
    assert claim(FANOUT, 1) == []
    make_due()
    (again,) = claim(FANOUT, 1)
    process(lost)
    assert subjects(handler) == []
    process(again)
    assert (subjects(handler), Event.objects.count()) == ([1], 0)


def test_relays_at_once_share_the_rows_out(happen):
    happen(*range(400))
    claimed = at_once(4, lambda _: claim(FANOUT, 2))
    ids = [id_ for batches in claimed for batch in batches for id_ in batch.row_ids]
    assert len(ids) == len(set(ids)) == 400


@pytest.mark.parametrize("outage", [RedisUnavailable, OperationalError])
def test_an_outage_is_retried_for_ever_with_backoff(handler, happen, outage):
    handler.side_effect = outage
    happen(1)
    retry(MAX_ATTEMPTS * 3)
    assert work_once() == 0
    assert Event.objects.values_list("attempts", "dead_at").get() == (0, None)
    handler.side_effect = None
    drain()


@pytest.mark.parametrize(
    "failure", [ValueError("private words"), Killed()], ids=["raises", "kills"]
)
def test_a_poison_row_becomes_a_dead_letter_and_takes_no_neighbour(handler, happen, failure):
    def handle(message):
        if message.subject_id == 2:
            raise failure
        return ()

    handler.side_effect = handle
    happen(1, 2, 3)
    retry(MAX_ATTEMPTS + 3)
    dead, backlog = Event.objects.get(), measure_backlog()
    assert (dead.subject_id, backlog.pending, backlog.dead) == (2, 0, 1)
    assert subjects(handler).count(2) == MAX_ATTEMPTS
    assert "private" not in dead.last_error


def test_follow_ups_are_written_once_even_if_the_handler_ran_twice(handler, happen):
    def overtaken_by_a_twin(message):
        handler.side_effect = lambda message: [Message("test", 2)]
        retry(1)
        return [Message("test", 2)]

    handler.side_effect = overtaken_by_a_twin
    happen(1)
    correlation = Event.objects.get().correlation_id
    work_once()
    assert subjects(handler) == [1, 1]
    assert Event.objects.values_list("subject_id", "correlation_id").get() == (2, correlation)
