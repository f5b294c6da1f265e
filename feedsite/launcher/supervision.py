"""Keeps processes running until a signal says to stop."""

import signal
import time
from collections import defaultdict
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, suppress
from types import FrameType
from typing import NoReturn, Protocol

from feedsite.launcher.reporting import LaunchError, notify

MAX_RESTARTS = 5
RESTART_WINDOW_SECONDS = 60
CHECK_SECONDS = 0.5


class Supervised(Protocol):
    name: str

    def is_running(self) -> bool: ...

    def start(self) -> None: ...


def supervise(processes: Sequence[Supervised]) -> NoReturn:
    restarts: dict[str, list[float]] = defaultdict(list)
    while True:
        time.sleep(CHECK_SECONDS)
        for process in processes:
            if process.is_running():
                continue
            now = time.monotonic()
            recent = [at for at in restarts[process.name] if now - at < RESTART_WINDOW_SECONDS]
            if len(recent) >= MAX_RESTARTS:
                raise LaunchError(
                    f"{process.name} died again after {MAX_RESTARTS} restarts in "
                    f"{RESTART_WINDOW_SECONDS} seconds, so everything was stopped."
                )
            restarts[process.name] = [*recent, now]
            notify(f"{process.name} died; restarting it.")
            process.start()


@contextmanager
def until_stop_signal() -> Iterator[None]:
    """Leaves the block quietly at the first Ctrl-C, SIGTERM or SIGHUP."""
    numbers = [signal.SIGINT, signal.SIGTERM]
    if signal.getsignal(signal.SIGHUP) != signal.SIG_IGN:  # As it is under nohup.
        numbers.append(signal.SIGHUP)

    def interrupt(_number: int, _frame: FrameType | None) -> None:
        # The shutdown is bounded, and a second signal would cut it short.
        for number in numbers:
            signal.signal(number, signal.SIG_IGN)
        notify("Stopping.")
        raise KeyboardInterrupt

    for number in numbers:
        signal.signal(number, interrupt)
    with suppress(KeyboardInterrupt):
        yield
