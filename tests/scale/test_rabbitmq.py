"""The relay on RabbitMQ: a task counts as published only once the broker has confirmed it."""

import time

import pytest
from amqp.exceptions import MessageNacked
from kombu import Connection
from kombu.exceptions import OperationalError

from chaos.faults import frozen
from outbox.events import FANOUT, QUEUES
from outbox.relay import BROKER_TIMEOUT_SECONDS, Relay
from tests.support.workers import make_due


@pytest.fixture
def relay(scaled, site):
    relay = Relay()
    relay.publish_due()
    for queue in QUEUES:
        scaled.rabbit.purge(queue.name)
    yield relay
    relay.close()


def test_a_task_goes_to_its_own_queue_alone(scaled, relay, author):
    author.post()
    assert relay.publish_due() == 1
    assert [scaled.rabbit.purge(queue.name) for queue in QUEUES] == [1, 0, 0]


def test_a_task_that_the_broker_refuses_is_an_error(scaled, relay, author):
    author.post()
    refusing = {"x-max-length": 0, "x-overflow": "reject-publish"}
    with Connection(scaled.rabbit.url) as broker:
        channel = broker.default_channel
        channel.queue_delete(FANOUT.name)
        channel.queue_declare(FANOUT.name, durable=True, auto_delete=False, arguments=refusing)
        try:
            with pytest.raises(OperationalError) as failure:
                relay.publish_due()
            assert isinstance(failure.value.__cause__, MessageNacked)
        finally:
            channel.queue_delete(FANOUT.name)
    make_due()
    assert relay.publish_due() == 1


def test_a_hung_broker_holds_beat_up_only_briefly(scaled, relay, author):
    author.post()
    with frozen(scaled.rabbit):
        for _ in ("on the open connection", "on a new one"):
            began = time.monotonic()
            with pytest.raises((OperationalError, TimeoutError)):
                relay.publish_due()
            # Not a measure of speed: without a deadline it would wait for ever.
            assert time.monotonic() - began < 5 * BROKER_TIMEOUT_SECONDS
    make_due()
    assert relay.publish_due() == 1
