import io
import random
import re
from xml.etree import ElementTree

import pytest
from django.core.management import CommandError, call_command
from django.test import Client

from graph.models import Account
from outbox.models import Event
from posts.models import Case, Post
from tests.oracle import expected_feed
from tests.support.people import Caller
from tests.support.workers import drain
from timelines.demo.drawing import SCENES
from timelines.demo.personas import retire_personas
from timelines.demo.trickle import act_once


def seed():
    output = io.StringIO()
    call_command("seed_demo", stdout=output)
    return output.getvalue()


def one_click(handle):
    return Client().post("/demo/login", {"handle": handle}).status_code


def test_the_demo_from_seeding_to_becoming_a_real_site(site, settings):
    settings.FEED_PULL_THRESHOLD = 200
    seed()
    accounts, text = Account.objects.count(), seed()
    assert Account.objects.count() == accounts > 300
    logins = re.findall(r"(\w+) / (\w+)", text)
    assert [Client().login(username=name, password=word) for name, word in logins] == [True, True]
    assert (one_click("reader"), "Try the demo" in Client().get("/login").text) == (404, False)

    settings.FEED_DEMO = True
    assert [one_click(name) for name in ("reader", "admin", "night_sky")] == [302, 404, 404]
    drain()
    chance = random.Random(1)
    for _ in range(20):
        act_once(chance)
    assert {"post.created", "post.interacted"} <= set(Event.objects.values_list("kind", flat=True))
    drain()
    reader = Caller(re.search(r"Bearer (\w+)", text)[1])
    assert reader.walk(50) == expected_feed(Account.objects.get(handle="reader").id)
    pulled = Post.objects.filter(route="pull").values_list("author__handle", flat=True)
    assert (set(pulled), Case.objects.filter(closed_by=None).count()) == ({"morning_bulletin"}, 3)

    retire_personas()
    assert one_click("reader") == 404
    with pytest.raises(CommandError, match="real site"):
        seed()


def test_the_demo_keeps_out_of_a_real_database(reader, settings):
    settings.FEED_DEMO = True
    with pytest.raises(CommandError, match="real accounts"):
        seed()
    act_once()
    assert (one_click("reader"), Post.objects.count()) == (404, 0)


@pytest.mark.parametrize("scene", SCENES)
def test_pictures_are_drawn_only_in_the_demo(site, settings, scene):
    assert Client().get(f"/demo/pictures/{scene}/1.svg").status_code == 404
    settings.FEED_DEMO = True
    first, second = (Client().get(f"/demo/pictures/{scene}/{n}.svg").text for n in (1, 2))
    assert (len(ElementTree.fromstring(first)) > 3, first == second) == (True, False)
