"""Rounds of faults under load, each followed by an audit."""

import threading
import time
from argparse import Namespace
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from random import Random
from urllib.parse import urlsplit

from chaos.actor import Actor, Site
from chaos.audit import audit
from chaos.ledger import Ledger
from chaos.redis_faults import RedisFaults
from chaos.scale.faults import ScaleFaults
from chaos.scale.servers import ScaledServers
from feedsite.launcher.services import running_services
from feedsite.launcher.stack import Stack
from graph.accounts import create_account
from graph.service_keys import create_service_key
from graph.tokens import LOGIN_LIFETIME, Scope, issue_token
from tests.support.factories import add_followers

PEOPLE = 8
# Three chunks for the first, and over the threshold for the second.
STARS_FOLLOWERS = (11_000, 12_500)
FAULTS_A_ROUND = 20
THINKING_SECONDS = 0.04


def run(options: Namespace, stack: Stack, others: Stack | ScaledServers) -> int:
    """The others are a broker, or all that a scaled site has."""
    chance, ledger = Random(options.seed), Ledger()
    environment = {"CHAOS_SABOTAGE": options.sabotage or ""}
    spare = ["beat"] if options.scale else []
    with running_services(environment) as services, running_services(environment, spare):
        actors, announcer = _assemble(urlsplit(services.url).netloc, ledger, chance)
        common = stack, services, ledger, chance, announcer.post
        faults = (
            RedisFaults(*common, others)
            if isinstance(others, Stack)
            else ScaleFaults(*common, others)
        ).by_name()
        if unknown := set(options.only or ()) - faults.keys():
            raise SystemExit(f"There is no fault {unknown.pop()}. They are: {', '.join(faults)}.")
        plan = _plan(options.only or list(faults), options.faults, chance)
        slowest = 0.0
        for start in range(0, len(plan), FAULTS_A_ROUND):
            with _load(actors):
                for number, name in enumerate(plan[start : start + FAULTS_A_ROUND], start + 1):
                    time.sleep(chance.uniform(0.1, 0.8))
                    print(f"{number:>4} {name}", flush=True)
                    faults[name]()
                last_fault_at = time.monotonic()
            seconds = audit(ledger, actors, last_fault_at)
            slowest = max(slowest, seconds)
            print(f"     audited; the outbox was empty after {seconds:.1f} s", flush=True)
            if ledger.violations:
                break
    for name, count in sorted(ledger.counts.items()):
        print(f"{count:>9,} {name}")
    print(f"{len(ledger.violations):,} violations. Convergence took at most {slowest:.1f} s.")
    return 1 if ledger.violations else 0


def _plan(names: list[str], count: int, chance: Random) -> list[str]:
    """Every kind comes once before any comes again."""
    return [name for _ in range(count) for name in chance.sample(names, len(names))][:count]


def _assemble(address: str, ledger: Ledger, chance: Random) -> tuple[list[Actor], Actor]:
    """Also returns a second client of the first star, for the faults to post with."""
    accounts = [create_account(f"person_{number}") for number in range(PEOPLE)]
    user_ids = [f"u_{account.id}" for account in accounts]
    as_service = {"Authorization": f"Bearer {create_service_key('chaos')}"}
    site = Site(address, ledger, as_service, user_ids, user_ids[: len(STARS_FOLLOWERS)])
    *actors, announcer = (
        Actor(
            f"u_{account.id}",
            issue_token(account, list(Scope), LOGIN_LIFETIME).secret,
            site,
            Random(chance.random()),
        )
        for account in (*accounts, accounts[0])
    )
    fans = actors[len(STARS_FOLLOWERS) :]
    for fan in fans:
        for star, followers in zip(accounts, STARS_FOLLOWERS, strict=False):
            add_followers(star.id, followers // len(fans))  # Spreads the fans over the chunks.
        for other in set(user_ids) - {fan.user_id}:
            fan.set_tie("follow", other, True)
    return actors, announcer


@contextmanager
def _load(actors: Sequence[Actor]) -> Iterator[None]:
    is_over = threading.Event()

    def keep_on(act: Callable[[], None]) -> None:
        while not is_over.wait(THINKING_SECONDS):
            act()

    with ThreadPoolExecutor(len(actors)) as pool:
        running = [pool.submit(keep_on, actor.act) for actor in actors]
        try:
            yield
        finally:
            is_over.set()
        for future in running:
            future.result()
