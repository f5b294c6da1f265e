import io
import json
from unittest import mock

import pytest
from django.core.management import CommandError, call_command
from django.db.models.functions import Now

from outbox import dead_letters
from outbox.models import Event
from outbox.processing import MAX_ATTEMPTS
from posts.models import Post
from tests.moderation.conftest import Staff
from tests.support.people import number
from tests.support.state import stored_timeline
from tests.support.workers import drain, make_due, work_once
from timelines import store

LIST = "/admin/outbox/deadletter/"


def run(*arguments):
    output = io.StringIO()
    call_command(*map(str, arguments), stdout=output)
    return output.getvalue()


def use_up_attempts():
    for _ in range(MAX_ATTEMPTS):
        make_due()
        work_once()


@pytest.fixture
def dead(reader, author):
    reader.follow(author)
    reader.feed()
    author.ok("POST", "/v1/posts", {"content": "private words"}, {"X-Request-ID": "abcd-1234"})
    with mock.patch.object(store._PUSH, "over", side_effect=ValueError("private words")):
        use_up_attempts()
    return Event.objects.get()


def test_it_says_what_died_and_the_post_is_in_feeds_all_the_same(reader, dead):
    listed = json.loads(run("dead_letters"))
    assert (listed["schema_version"], listed["correlation_id"]) == (1, "abcd-1234")
    assert listed["last_error"].startswith("ValueError at ")
    assert "private" not in str(listed)
    assert (stored_timeline(reader.id), reader.walk()) == ([], [f"p_{dead.subject_id}"])


def test_a_command_annotates_and_replays(reader, dead):
    run("dead_letters", "note", dead.id, "--text", "Fixed in the next release")
    assert "Fixed in the next" in run("dead_letters")
    for wrong in (["replay"], ["discard", dead.id, dead.id + 1]):
        with pytest.raises(CommandError):
            run("dead_letters", *wrong)
    run("dead_letters", "replay", "--all")
    drain()
    assert stored_timeline(reader.id) == [dead.subject_id]


def test_the_admin_annotates_and_discards(reader, dead):
    admin = Staff("superuser", is_superuser=True)
    assert admin.post(f"{LIST}{dead.id}/change/", {"note": "<b>seen</b>"}).status_code == 302
    assert "&lt;b&gt;seen" in admin.get(LIST).text
    chosen = {"action": "discard", "_selected_action": dead.id}
    assert Staff("moderator").post(LIST, chosen).status_code == 403
    admin.post(LIST, chosen)
    assert (Event.objects.count(), reader.walk()) == (0, [f"p_{dead.subject_id}"])


def test_only_old_dead_letters_are_pruned(dead):
    dead_letters.prune_dead_letters()
    assert Event.objects.update(dead_at=Now() - dead_letters.KEPT_FOR * 1.1) == 1
    dead_letters.prune_dead_letters()
    assert not Event.objects.exists()


def test_a_row_from_a_later_release_is_not_guessed_at(author):
    author.post()
    Event.objects.update(schema_version=2)
    use_up_attempts()
    assert dead_letters.dead_letters().get().last_error.startswith("UnknownSchema")


def test_a_paused_consumer_waits_and_holds_up_no_other(reader, author):
    reader.follow(author)
    reader.feed()
    assert "timelines       paused" in run("consumers", "pause", "timelines")
    posts = author.post_many(3)
    reader.like(posts[0])
    while work_once():
        pass
    assert (reader.walk(), reader.view(posts[0])["like_count"]) == ([], 1)
    assert set(Event.objects.values_list("consumer", "attempts")) == {("timelines", 0)}
    run("consumers", "resume", "timelines")
    work_once()
    assert reader.walk() == posts
    with pytest.raises(CommandError, match="They are: affinity"):
        run("consumers", "pause", "nothing")


def test_forcing_pull_and_stopping_loses_no_post(reader, author):
    reader.follow(author)
    reader.feed()
    posts = []
    for state in ("on", "off"):
        run("force_pull", state)
        posts.insert(0, author.post())
        drain()
    reasons = [Post.objects.get(id=number(post)).route_reason for post in posts]
    assert (reasons, reader.walk()) == (["small_audience", "forced"], posts)
