"""Keeps a web worker's request threads together on one core.

Only one of them runs Python at a time, and handing over between cores costs a third of a feed page.
"""

import os
import random
import sys
import threading
import time
from collections.abc import Iterable, Mapping
from contextlib import suppress
from wsgiref.types import StartResponse, WSGIApplication, WSGIEnvironment

import psutil

REVIEW_SECONDS = 1
# In percent of a core.
WORTH_MOVING = 30


def choose_core(current: int, others_load: Mapping[int, float]) -> int:
    """Stays, unless other processes use some core much less than they use this one."""
    limit = others_load.get(current, float("inf")) - WORTH_MOVING
    quieter = [core for core, load in others_load.items() if load < limit]
    return random.choice(quieter) if quieter else current


def on_one_core(application: WSGIApplication) -> WSGIApplication:
    if sys.platform != "linux":
        return application
    process, placed = psutil.Process(), threading.local()
    core = process.cpu_num()

    def review() -> None:
        nonlocal core
        while True:
            loads, own = dict(enumerate(psutil.cpu_percent(percpu=True))), process.cpu_percent()
            loads[core] = loads.get(core, 0) - own
            # By chance, or two workers that share a core would keep leaving it together.
            if random.random() < 0.5:
                core = choose_core(core, {n: loads.get(n, 0) for n in os.sched_getaffinity(0)})
            time.sleep(REVIEW_SECONDS)

    def pinned(environ: WSGIEnvironment, start_response: StartResponse) -> Iterable[bytes]:
        if getattr(placed, "core", None) != core:
            placed.core = core
            with suppress(OSError):  # The core was taken away, or a sandbox forbids this.
                os.sched_setaffinity(0, {core})
        return application(environ, start_response)

    threading.Thread(target=review, name="choose-core", daemon=True).start()
    return pinned
