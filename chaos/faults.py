"""Each fault does its harm, lets the load run into it, and undoes only what an operator would."""

import os
import signal
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from random import Random
from typing import ClassVar, Protocol

import psutil

from chaos.ledger import Ledger
from feedsite.database import DATABASE_OUTAGES, forget_dropped_connection, query
from feedsite.launcher.server import Server
from feedsite.launcher.services import Services
from feedsite.launcher.stack import Stack
from feedsite.launcher.waiting import wait_until
from timelines.fanout import CHUNK


class Running(Protocol):
    @property
    def pid(self) -> int | None: ...


@dataclass
class Faults:
    stack: Stack
    services: Services
    ledger: Ledger
    chance: Random
    post_to_crowd: Callable[[], object]
    # A process notices that it is back within a probe's timeout and its pause.
    postgres_recovery_seconds: ClassVar[float] = 1.0

    def by_name(self) -> dict[str, Callable[[], None]]:
        return {
            "kill-web": self.kill_web,
            "kill-worker": self.kill_worker_mid_chunk,
            "kill-beat": lambda: self._kill("beat"),
            "restart-postgres": lambda: self._stop(self.stack.postgres, "postgres"),
            "crash-postgres": self.crash_postgres,
            "freeze-postgres": lambda: self._freeze(self.stack.postgres, "postgres"),
        }

    def kill_web(self) -> None:
        with self.ledger.outage_of("web"):
            self._kill("web")
            self.services.wait_until_ready()

    def kill_worker_mid_chunk(self) -> None:
        """Freezes the worker to look, and lets it go on unless a chunk is under way."""
        worker, deadline = self.services.children["worker"].process, time.monotonic() + 10
        while worker and time.monotonic() < deadline:
            self.post_to_crowd()
            for _ in range(40):
                os.killpg(worker.pid, signal.SIGSTOP)
                if _is_mid_chunk():
                    self.ledger.counts["workers killed mid-chunk"] += 1
                    return self._kill("worker")
                os.killpg(worker.pid, signal.SIGCONT)
                time.sleep(0.002)
        return self._kill("worker")

    def crash_postgres(self) -> None:
        with self._outage("postgres"):
            self._crash(self.stack.postgres)

    def _kill(self, name: str) -> None:
        self.services.children[name].kill()
        time.sleep(self.chance.uniform(0, 0.5))
        self.services.children[name].start()

    def _stop(self, server: Server, name: str) -> None:
        with self._outage(name):
            server.stop()
            self._linger()
            server.start()

    def _freeze(self, server: Running, name: str) -> None:
        with self._outage(name), frozen(server):
            time.sleep(self.chance.uniform(0.5, 3.5))  # Either side of the deadlines.

    def _crash(self, server: Server) -> None:
        _signal_family(server, signal.SIGKILL)
        wait_until(lambda: not server.is_running(), 10)
        server.stop()
        server.start()

    def _linger(self) -> None:
        time.sleep(self.chance.uniform(0.4, 1.5))

    @contextmanager
    def _outage(self, name: str) -> Iterator[None]:
        with self.ledger.outage_of(name):
            yield
            time.sleep(self.postgres_recovery_seconds if name == "postgres" else 0.25)


@contextmanager
def frozen(server: Running) -> Iterator[None]:
    family = _signal_family(server, signal.SIGSTOP)
    try:
        yield
    finally:
        for process in family:
            with suppress(psutil.NoSuchProcess):
                process.resume()


def _signal_family(server: Running, number: signal.Signals) -> list[psutil.Process]:
    leader = psutil.Process(server.pid or -1)
    leader.suspend()  # So that it starts no child meanwhile.
    family = [leader, *leader.children(recursive=True)]
    for process in family:
        with suppress(psutil.NoSuchProcess):
            process.send_signal(number)
    return family


def _is_mid_chunk() -> bool:
    forget_dropped_connection()
    with suppress(*DATABASE_OUTAGES):
        started = "kind = %(kind)s AND attempts > 0 AND due_at > now() + interval '14.5 seconds'"
        return bool(query(f"SELECT FROM outbox_event WHERE {started}", {"kind": CHUNK}))
    return False
