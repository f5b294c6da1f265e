import json

import pytest
from standardwebhooks import Webhook as Verifier
from standardwebhooks import WebhookVerificationError

from feedsite.launcher.ports import free_port
from feedsite.launcher.waiting import wait_until
from outbox import dead_letters
from outbox.models import Event, Webhook
from outbox.processing import MAX_ATTEMPTS
from outbox.webhooks.delivery import EVENT_TYPES
from tests.moderation.conftest import Staff
from tests.operating.test_dead_letters import use_up_attempts
from tests.support.processes import real_processes
from tests.support.workers import drain


def hook(url, *event_types):
    return Webhook.objects.create(
        name="test", url=url, event_types=list(event_types or EVENT_TYPES)
    )


def test_an_admin_adds_one_and_the_standard_library_verifies_it(receiver, author, reader):
    admin, form = Staff("superuser", is_superuser=True), "/admin/outbox/webhook/add/"
    fields = {"name": "search", "event_types": "post.created", "is_active": "on"}
    assert "Give an http" in admin.post(form, {**fields, "url": "file:///a"}).text
    admin.post(form, {**fields, "url": receiver.url})
    webhook = Webhook.objects.get()
    assert webhook.secret in admin.get(f"/admin/outbox/webhook/{webhook.id}/change/").text
    reader.like(post_id := author.post("café"))
    drain()
    ((_, headers, body),) = receiver.received
    event = Verifier(webhook.secret).verify(body, headers)
    post = event["data"]["post"]
    assert (event["type"], post["post_id"], post["content"]) == ("post.created", post_id, "café")
    assert post["author"]["external_id"] == "author"
    with pytest.raises(WebhookVerificationError):
        Verifier(webhook.secret).verify(body.replace(b"caf", b"tea"), headers)


def test_every_type_is_sent_and_none_carries_what_was_removed(receiver, reader, author, service):
    hook(receiver.url)
    service.ok("POST", "/v1/users", {"handle": "new", "is_private": True})
    reader.ok("PUT", "/v1/users/@new/follow"), reader.follow(author), author.block(reader)
    post_id = reader.post("removed words")
    reader.edit(post_id, "removed words too"), reader.like(post_id), reader.unlike(post_id)
    author.report(post_id=post_id), service.take_down(post_id), reader.delete(post_id)
    author.edit_profile(bio="removed words"), author.ok("DELETE", "/v1/users/me")
    drain()
    events = [json.loads(body) for _, _, body in receiver.received]
    assert sorted(event["type"] for event in events) == sorted(EVENT_TYPES)
    assert "removed words" not in str(events)


@pytest.mark.parametrize("status", [307, 500])
def test_a_failing_endpoint_is_retried_then_dead_lettered_and_replayable(receiver, author, status):
    hook(receiver.url), hook(f"http://127.0.0.1:{free_port()}/?key=private")
    receiver.status = status
    author.post()
    use_up_attempts(), use_up_attempts()
    assert [path for path, _, _ in receiver.received] == ["/hook"] * MAX_ATTEMPTS
    causes = sorted(dead_letters.dead_letters().values_list("last_error", flat=True))
    assert causes == [
        f"The endpoint answered {status}.",
        "The endpoint was not reached: NewConnectionError.",
    ]
    receiver.status = 200
    Webhook.objects.exclude(url=receiver.url).delete()
    dead_letters.replay(Event.objects.values_list("id", flat=True))
    drain()
    assert len({headers["webhook-id"] for _, headers, _ in receiver.received}) == 1
    assert len(receiver.received) == MAX_ATTEMPTS + 1


def test_with_no_webhook_no_row_is_written_for_one(reader, author):
    hook("http://127.0.0.1:1/", "report.created")
    reader.follow(author), author.post()
    assert list(Event.objects.values_list("consumer", flat=True)) == ["timelines"]


def test_a_hung_endpoint_delays_no_feed_on_a_worker_with_one_process(
    stack, receiver, reader, author
):
    reader.follow(author)
    reader.feed()
    hook(receiver.url, "post.created")
    receiver.may_answer.clear()
    with real_processes(stack, ["worker", "beat"], concurrency=1):
        author.post_many(8)
        assert wait_until(lambda: len(receiver.received) >= 4, 30)
        posts = author.post_many(2)
        assert wait_until(lambda: reader.walk()[:2] == posts, 30)
        assert not Event.objects.exclude(last_error="").exists()  # None has timed out yet.
        receiver.may_answer.set()
        assert wait_until(lambda: not Event.objects.exists(), 30)
    assert len(receiver.received) == 10
