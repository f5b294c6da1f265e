import html

import pytest
from django.core.management import CommandError

from outbox.pausing import pause, paused_consumers
from tests.moderation.conftest import Staff
from tests.operating.test_dead_letters import run
from tests.support.people import number
from tests.support.state import redis_down
from tests.support.workers import drain, work_once
from timelines import store
from timelines.switches import is_pull_forced

HEALTH, INSPECTOR = "/admin/timelines/health/", "/admin/timelines/inspector/"


@pytest.fixture
def admin(site):
    return Staff("superuser", is_superuser=True)


@pytest.fixture
def verdict(admin, reader):
    def verdict(item_id):
        page = admin.get(INSPECTOR, {"reader": "reader", "post": item_id}).text
        assert ("It is in the feed" in page) == (item_id in reader.walk())
        return html.unescape(page)

    return verdict


def test_the_inspector_names_each_rule(reader, author, other, service, verdict):
    reader.follow(author)
    post, strangers = author.post("a spoiler"), other.post()
    reply, repeat, repost = author.reply(strangers), author.repost(post), author.repost(strangers)
    drain()
    assert "It is number" in verdict(post)
    assert "stops at “Rule 1" in verdict(strangers)
    assert "stops at “Rule 4" in verdict(reply)
    assert "stops at “Rule 5: not a repeat" in verdict(repeat)
    other.block(reader)
    assert "original may be seen”. There is a block" in verdict(repost)
    reader.mute_word("spoiler")
    assert "not muted”. It has one of" in verdict(post)
    service.take_down(post)
    assert "may be seen”. It was taken down." in verdict(post)
    assert "no such post" in verdict("p_1")


def test_the_inspector_and_the_check_find_where_delivery_stands(reader, author, verdict):
    reader.follow(author)
    old = author.post()
    drain()
    reader.feed()
    post = author.post()
    assert "is waiting for a worker" in verdict(post)
    assert "1 timelines; 0 wrong" in run("verify_timelines")
    pause("timelines"), work_once()
    assert "timelines is paused" in verdict(post)
    store.remove(number(old), [reader.id])
    assert "Run verify_timelines" in verdict(old)


def test_a_damaged_timeline_is_found_and_repaired(reader, author, other, service):
    reader.follow(author), other.follow(author)
    posts = [
        service.acting_as(author).post(created_at=f"2020-01-0{n}T00:00:00Z") for n in (3, 2, 1)
    ]
    drain()
    reader.feed(), other.feed()
    store.remove(number(posts[2]), [reader.id])
    with pytest.raises(CommandError, match="--repair"):
        run("verify_timelines", "--all")
    assert "0 wrong" in run("verify_timelines", "--user", "@other")
    assert f"{reader.user_id} lacks 1, the newest {posts[2]}" in run("verify_timelines", "--repair")
    assert reader.walk() == posts


def test_the_health_page_shows_trouble_and_has_the_switches(admin, author):
    author.post()
    assert "No sign of life from beat" in admin.get(HEALTH).text
    admin.post(HEALTH, {"pause": "timelines"}), admin.post(HEALTH, {"force_pull": "on"})
    assert (paused_consumers(), is_pull_forced()) == ({"timelines"}, True)
    with redis_down():
        assert "Redis is unavailable" in admin.get(HEALTH).text
    moderator = Staff("moderator")
    answers = [
        moderator.get(HEALTH),
        moderator.get(INSPECTOR),
        moderator.post(HEALTH, {"resume": "timelines"}),
    ]
    assert [answer.status_code for answer in answers] == [403] * 3


def test_a_timeline_that_was_not_looked_at_does_not_pass(reader):
    assert "has no timeline" in run("verify_timelines", "--user", "@reader")
    reader.feed()
    with redis_down(), pytest.raises(CommandError, match="Redis is unavailable"):
        run("verify_timelines", "--user", "@reader")
