"""A server that runs for as long as this process, in a folder of its own."""

import os
from collections.abc import Mapping, Sequence
from pathlib import Path

from feedsite.launcher.children import Child
from feedsite.launcher.ports import free_port
from feedsite.launcher.reporting import LaunchError
from feedsite.launcher.waiting import wait_until

START_SECONDS = 90

_reserved: set[int] = set()


class Daemon(Child):
    def __init__(
        self, home: Path, command: Sequence[object], environment: Mapping[str, str] | None = None
    ) -> None:
        home.mkdir(exist_ok=True)
        self._log = home / "log"
        logging = ["/bin/sh", "-c", 'exec "$@" >> "$0" 2>&1', self._log]
        super().__init__(home.name, list(map(str, [*logging, *command])), environment or {})

    @property
    def pid(self) -> int | None:
        return self.process.pid if self.process else None

    def answers(self) -> bool:
        return True

    def await_answer(self) -> None:
        wait_until(lambda: not self.is_running() or self.answers(), START_SECONDS)
        if not (self.is_running() and self.answers()):
            raise LaunchError(f"{self.name} did not start:\n{self._log.read_text()[-2000:]}")

    def restart(self) -> None:
        self.start()
        self.await_answer()


def reserve_port() -> int:
    """Many are chosen before any is bound, so the system could offer one twice."""
    port = next(port for port in iter(free_port, None) if port not in _reserved)
    _reserved.add(port)
    return port


def is_root() -> bool:
    return os.geteuid() == 0
