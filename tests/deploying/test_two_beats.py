from contextlib import ExitStack

from feedsite.launcher.waiting import wait_until
from outbox.backlog import measure_backlog
from outbox.models import Webhook
from tests.deploying.support import service, site_environment, someone_waits_for_a_lock
from tests.oracle import expected_feed
from tests.support.people import number
from tests.support.processes import real_processes
from tests.support.state import another_connection, stored_timeline
from tests.support.workers import drain

POSTS = 40


def test_two_beats_double_nothing(stack, reader, author, other, receiver):
    reader.follow(author), drain(), reader.feed()
    Webhook.objects.create(name="test", url=receiver.url, event_types=["post.created"])
    environment = site_environment(stack)
    with ExitStack() as cleanup:
        cleanup.enter_context(real_processes(stack, ["worker"]))
        post_ids = []
        for _ in range(POSTS):
            post_ids.insert(0, post_id := author.post())
            reader.like(post_id), other.like(post_id), other.reply(post_id), other.repost(post_id)
        # Every claim reads this table, so both beats are let loose on the backlog at one instant.
        with another_connection() as gate:
            gate.execute("LOCK outbox_pause")
            processes = [cleanup.enter_context(service("beat", environment)) for _ in range(2)]
            assert someone_waits_for_a_lock(count=2)

        def counts():
            posts = author.get("/v1/posts", ids=",".join(post_ids))["posts"]
            return [(p["like_count"], p["reply_count"], p["repost_count"]) for p in posts]

        assert wait_until(lambda: measure_backlog().pending == 0, 60)
        assert wait_until(lambda: counts() == [(2, 1, 1)] * POSTS, 10), counts()
        assert [process.poll() for process in processes] == [None, None]

    assert counts() == [(2, 1, 1)] * POSTS
    assert stored_timeline(reader.id) == [number(post_id) for post_id in post_ids]
    assert reader.walk() == expected_feed(reader.id) == post_ids
    assert reader.get(author.path)["post_count"] == POSTS
    # Unlike a timeline, an endpoint would show a row that had run twice.
    sent = [headers["webhook-id"] for _, headers, _ in receiver.received]
    assert len(sent) == len(set(sent)) == 3 * POSTS  # Each post, its reply and its repost.
