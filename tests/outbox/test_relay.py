import socket

import pytest
from kombu import Connection

from feedsite.celery import app
from outbox import relay as relay_module
from outbox.events import FANOUT
from outbox.models import Event
from outbox.relay import Relay
from outbox.wakeup import wait_for_wakeup
from tests.support.state import flush_redis
from tests.support.workers import make_due


@pytest.fixture
def relay(site):
    relay = Relay()
    yield relay
    relay.close()


def test_a_commit_wakes_the_relay(happen):
    while wait_for_wakeup(0.05):
        pass
    happen(1)
    assert any(wait_for_wakeup(0.5) for _ in range(10))


def test_the_backlog_waits_in_postgres_while_no_worker_runs(relay, happen, monkeypatch):
    monkeypatch.setattr(relay_module, "MAX_QUEUED_TASKS", 3)
    happen(*range(FANOUT.rows_per_task * 10))
    assert relay.publish_due() == 3
    assert Event.objects.exclude(lease=None).count() == FANOUT.rows_per_task * 3
    make_due()
    assert relay.publish_due() == 0
    flush_redis()
    assert relay.publish_due() == 3


def test_a_hung_broker_fails_the_tick_and_loses_nothing(relay, happen, monkeypatch):
    monkeypatch.setattr(relay_module, "BROKER_TIMEOUT_SECONDS", 0.2)
    happen(1)
    with socket.create_server(("127.0.0.1", 0)) as silent, monkeypatch.context() as patch:
        url = f"redis://127.0.0.1:{silent.getsockname()[1]}"
        patch.setattr(app, "connection_for_write", lambda **options: Connection(url, **options))
        with pytest.raises(Exception, match="Timeout"):
            relay.publish_due()
    assert relay.publish_due() == 1
