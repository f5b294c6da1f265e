"""Every feature, and the warm page, on three sizes of site that run side by side."""

import random
from collections.abc import Iterator, Sequence
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from statistics import median

import psutil
from django.core.management import call_command

from bench.activity import draw_readers, stir
from bench.client import Client, User, wait_until_drained
from bench.moderation import admin_pages, moderator_id
from bench.pages import login_cookies
from bench.reads import FEED, check_first_page, in_turns
from bench.report import figure, heading, target
from bench.sites import SMALL, TENFOLD, USUAL, Size
from bench.tour import Sights, tour_api, tour_commands, tour_pages
from bench.visitor import Visitor
from feedsite.database import query
from feedsite.launcher.services import Services, running_services
from graph.models import Account, Follow
from graph.service_keys import create_service_key
from posts.models import Post

TOURS = 7
READERS_CHECKED = 20


@dataclass(frozen=True)
class Site:
    size: Size
    services: Services
    client: Client
    readers: Sequence[User]


def measure_sizes(readers: int, seconds: float, chance: random.Random, scratch: Path) -> None:
    if not query("SELECT FROM pg_database WHERE datname = %(name)s", {"name": TENFOLD.database}):
        raise SystemExit("The kept data was built without its other sizes. Name a new directory.")
    heading("Three sizes: accounts, follows and posts")
    with ExitStack() as cleanup:
        sites = [
            cleanup.enter_context(_running(size, readers, chance))
            for size in (SMALL, USUAL, TENFOLD)
        ]
        _measure_growth(sites, seconds)
        _measure_features(sites, scratch)


@contextmanager
def _running(size: Size, reader_count: int, chance: random.Random) -> Iterator[Site]:
    with size.chosen():
        call_command("migrate", verbosity=0)  # Kept data may be older than the code.
    with running_services(size.environment) as services:
        client = Client(services.url)
        with size.chosen():
            figure(size.name, ", ".join(f"{m.objects.count():,}" for m in (Account, Follow, Post)))
            readers = draw_readers(reader_count, chance)
            stir(client, readers, chance)
            for reader in readers[:READERS_CHECKED]:
                check_first_page(client, reader)
        yield Site(size, services, client, readers)


def _measure_growth(sites: Sequence[Site], seconds: float) -> None:
    heading("A warm page at each size, requests a second")
    for site in sites:
        for reader in site.readers:
            site.client.call(reader, "GET", FEED)
    rates = in_turns(
        {s.size.name: partial(s.client.requests_a_second, FEED, s.readers, seconds) for s in sites}
    )
    target("ten times the data, in time", rates[USUAL.name] / rates[TENFOLD.name], most=1.2)
    for name in ("web", "worker"):
        _, usual, tenfold = megabytes = [_largest_process(s.services, name) for s in sites]
        figure(f"the largest {name} process, MB", ", ".join(f"{each:.0f}" for each in megabytes))
        target(f"ten times the data, in {name} memory", tenfold / usual, most=1.1)


def _largest_process(services: Services, name: str) -> float:
    leader = services.children[name].process
    family = psutil.Process(leader.pid).children() if leader else []
    return float(max(process.memory_info().rss for process in family)) / 2**20


def _measure_features(sites: Sequence[Site], scratch: Path) -> None:
    heading("Every feature, one call at a time: median milliseconds at each size")
    visitors = [Visitor(site.client) for site in sites]
    for site, visitor in zip(sites, visitors, strict=True):
        with site.size.chosen():
            sights, cookies = Sights.find(create_service_key("tour")), login_cookies(moderator_id())
            pages = admin_pages(site.readers[0].id)
            for reader in site.readers[:TOURS]:
                tour_api(visitor, sights, reader)
                tour_pages(visitor, sights, reader)
                for name, path in pages.items():
                    visitor.page(cookies, name, f"/admin/{path}", "</html>")
                wait_until_drained()
            tour_commands(visitor, scratch)
        visitor.check_that_no_operation_is_untimed()
    medians = {key: [1000 * median(v.times[key]) for v in visitors] for key in visitors[0].times}
    for interface in dict.fromkeys(interface for interface, _ in medians):
        rows = {name: times for (its, name), times in medians.items() if its == interface}
        overall = [median(column) for column in zip(*rows.values(), strict=True)]
        for name, times in {**rows, f"the median of {len(rows)}": overall}.items():
            figure(f"{interface}: {name}", "".join(f"{each:9.1f}" for each in times))
