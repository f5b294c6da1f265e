"""SIGTERM to the commands of the Compose file, while they are in the middle of something."""

import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack
from unittest import mock

import pytest
from celery.beat import Service
from django.db import ProgrammingError

from feedsite.celery import app
from feedsite.launcher.ports import free_port
from feedsite.launcher.waiting import wait_until
from outbox.events import FANOUT, WEBHOOKS
from outbox.models import Event, Webhook
from outbox.relay import Relay
from outbox.scheduler import RelayScheduler
from posts.models import Post
from tests.deploying.support import (
    Remote,
    is_healthy,
    running,
    service,
    site_environment,
    someone_waits_for_a_lock,
)
from tests.launcher.shell import status_of
from tests.support.people import number
from tests.support.state import another_connection, stored_timeline
from tests.support.workers import drain

# Long enough for a process that does not drain to have dropped its work.
HELD_SECONDS = 2


def publish():
    relay = Relay()
    relay.publish_due()
    relay.close()


def test_serve_finishes_a_request_that_is_under_way(stack, author):
    port = free_port()
    url = f"http://127.0.0.1:{port}"
    environment = site_environment(stack) | {"FEED_DATABASE_TIMEOUT": "30"}
    with (
        running(f"feedsite serve --port {port} --workers 1", environment) as web,
        ThreadPoolExecutor(1) as pool,
    ):
        assert wait_until(lambda: status_of(f"{url}/readyz") == 200, 60)
        with another_connection() as obstacle:
            obstacle.execute("LOCK posts_post IN EXCLUSIVE MODE")
            answer = pool.submit(Remote(url, author.token).post, "just in time")
            assert someone_waits_for_a_lock()
            web.terminate()
            time.sleep(HELD_SECONDS)
            assert not answer.done()
        assert Post.objects.get(id=number(answer.result())).content == "just in time"
        assert web.wait(5) == 0
        assert status_of(f"{url}/healthz") is None


def test_a_worker_finishes_its_task(stack, reader, author):
    reader.follow(author), drain(), reader.feed()
    post_id = author.post()
    environment = site_environment(stack) | {"FEED_DATABASE_TIMEOUT": "30"}
    with ExitStack() as cleanup:
        with another_connection() as obstacle:
            obstacle.execute("LOCK posts_post")
            publish()
            worker = cleanup.enter_context(service("fanout", environment))
            assert someone_waits_for_a_lock()
            worker.terminate()
            time.sleep(HELD_SECONDS)
        assert worker.wait(10) == 0
    assert stored_timeline(reader.id) == [number(post_id)]
    assert not Event.objects.filter(queue=FANOUT.name).exists()


def test_a_worker_finishes_a_webhook_that_it_is_sending(stack, author, receiver):
    Webhook.objects.create(name="test", url=receiver.url, event_types=["post.created"])
    receiver.may_answer.clear()
    author.post(), publish()
    with service("webhooks", site_environment(stack)) as worker:
        assert wait_until(lambda: bool(receiver.received), 60)
        worker.terminate()
        time.sleep(HELD_SECONDS + 1)
        receiver.may_answer.set()
        assert worker.wait(10) == 0
    # A row that was left would be sent a second time.
    assert not Event.objects.filter(queue=WEBHOOKS.name).exists()
    assert len(receiver.received) == 1


def test_beat_exits_promptly(stack, site, tmp_path):
    environment = site_environment(stack) | {"FEED_PULSE_FILE": str(tmp_path / "pulse")}
    with service("beat", environment) as beat:
        assert wait_until(lambda: is_healthy("beat", environment), 60)
        beat.terminate()
        assert beat.wait(5) == 0


def test_beat_exits_even_if_the_signal_breaks_a_statement(site):
    beat = Service(app, scheduler_cls=RelayScheduler)

    def publish_due(_relay):
        try:
            beat.sync()  # With the next line, this is Celery's handler of SIGTERM.
            raise SystemExit
        finally:
            raise ProgrammingError("The rollback found a statement under way.")

    with mock.patch.object(Relay, "publish_due", publish_due), pytest.raises(SystemExit):
        beat.scheduler.tick()
