"""Backs up and restores an embedded site with the very commands of docs/deploying.md."""

import re
import subprocess
from copy import deepcopy
from itertools import permutations

import pytest

from feedsite.launcher.services import WebOptions, running_services
from feedsite.launcher.stack import running_stack
from feedsite.launcher.waiting import wait_until
from tests.deploying.support import PATH, ROOT, Remote
from tests.launcher.shell import Shell
from tests.oracle import Item, World
from tests.support.people import number

MANUAL = (ROOT / "docs/deploying.md").read_text()
DEFINE, BACK_UP, LOAD, EMPTY_REDIS = (
    re.search(pattern, MANUAL, re.DOTALL)[1]
    for pattern in (
        r"`(pg\(\) \{ feedsite .*?)`",
        r"### Back up.*?```sh\n(.*?)```",
        r"\*\*Load the dump.*?```sh\n(.*?)```",
        r"\| Embedded \| `(rm .*?)`",
    )
)


@pytest.fixture
def shell(tmp_path):
    return Shell(tmp_path)


def follow_the_manual(shell, commands):
    subprocess.run(
        ["/bin/sh", "-ec", f"{DEFINE}\n{commands}"],
        cwd=shell.home,
        env=shell.environment | {"PATH": PATH},
        check=True,
        timeout=120,
    )


def processes(shell, stack, *names):
    own = {"DJANGO_SETTINGS_MODULE": "feedsite.settings", "ALLOWED_HOSTS": "127.0.0.1"}
    web = WebOptions(port=shell.port)
    return running_services(stack.environment | own, names, web=web, concurrency=1)


class Site:
    """Three people who follow each other, and the oracle's record of what they do."""

    def __init__(self, url, key):
        self.world, self.service, self.people = World(), Remote(url, key), {}
        for handle in ("first", "second", "third"):
            user_id = self.service.ok("POST", "/v1/users", {"handle": handle})["user_id"]
            self.people[number(user_id)] = Remote(url, key, **{"X-Act-As": user_id})
        for follower, followee in permutations(self.people, 2):
            self.people[follower].ok("PUT", f"/v1/users/u_{followee}/follow")
            self.world.follows.add((follower, followee))

    def post(self, who, content):
        post_id = number(self.people[who].post(content))
        self.world.items[post_id] = Item(post_id, who, content)
        return self.world.items[post_id]

    def like(self, who, item):
        self.people[who].like(f"p_{item.id}")
        self.world.likes.add((who, item.id))

    def pending(self):
        return self.service.get("/v1/status")["outbox"]["pending"]

    def feeds(self):
        return [
            [(number(p["item_id"]), p["content"], p["like_count"]) for p in posts]
            for posts in (person.collect("/v1/feed") for person in self.people.values())
        ]

    def settles_to(self, world):
        liked = [item_id for _, item_id in world.likes]
        expected = [
            [(item.id, item.content, liked.count(item.id)) for item in world.feed(who)]
            for who in self.people
        ]
        assert wait_until(lambda: self.pending() == 0, 60)
        wait_until(lambda: self.feeds() == expected, 10)
        assert self.feeds() == expected


def test_a_restore_gives_back_every_feed_as_of_the_backup(shell):
    with running_stack(shell.data) as stack:
        key = shell.run("feedsite", "service_key", "backend").stdout.strip()
        with processes(shell, stack, "web"):
            site = Site(shell.url, key)
            first, second, third = site.people
            edited, deleted, liked = (site.post(who, "before") for who in site.people)
            site.like(first, liked), site.like(second, liked)
            assert (pending := site.pending()) >= 3
            follow_the_manual(shell, BACK_UP)
            backed_up = deepcopy(site.world)

            with processes(shell, stack, "worker", "beat"):
                site.feeds()
                site.people[first].edit(f"p_{edited.id}", "after")
                site.people[second].delete(f"p_{deleted.id}")
                edited.content, deleted.deleted = "after", True
                site.like(third, edited), site.post(third, "after")
                site.settles_to(site.world)

    assert b"after" in stack.redis.snapshot.read_bytes()
    with running_stack(shell.data):  # Spares each command starting the servers for itself.
        follow_the_manual(shell, LOAD)
    follow_the_manual(shell, EMPTY_REDIS)

    with running_stack(shell.data) as stack, processes(shell, stack, "web"):
        assert site.pending() == pending
        with processes(shell, stack, "worker", "beat"):
            site.settles_to(backed_up)
            site.world = backed_up
            site.post(second, "life goes on")
            site.settles_to(site.world)


def test_pg_reports_a_program_that_fails_or_is_missing(shell, stack):
    failed = shell.run("feedsite", "pg", "sh", "-c", "exit 3", **stack.environment)
    assert (failed.returncode, failed.stderr) == (3, "CommandError: sh failed.\n")
    missing = shell.run("feedsite", "pg", "pg_dunp", **stack.environment)
    assert missing.returncode == 1
    assert "Cannot run pg_dunp" in missing.stderr
