"""Holds a directory's servers running. Processes share them, and the last one out stops them."""

import os
import shutil
import sys
import tempfile
from collections.abc import Iterator, Mapping
from contextlib import ExitStack, contextmanager
from pathlib import Path

from feedsite.launcher.directory import DataDirectory
from feedsite.launcher.locks import lock, try_lock
from feedsite.launcher.postgres import Postgres
from feedsite.launcher.redis import Redis
from feedsite.launcher.server import Server
from feedsite.launcher.tether import if_killed

REMOVE = "--remove"


class Stack:
    """The servers of one directory, leaving out any whose URL is in `explicit`."""

    def __init__(self, path: Path, explicit: Mapping[str, str], *, durable: bool = True) -> None:
        self.directory = DataDirectory(path)
        self.postgres = Postgres(self.directory, durable=durable)
        self.redis = Redis(self.directory, durable=durable)
        self.holders_lock = self.directory.path / "holders.lock"
        by_setting = {"DATABASE_URL": self.postgres, "REDIS_URL": self.redis}
        self.servers: list[Server] = [
            server for setting, server in by_setting.items() if not explicit.get(setting)
        ]
        embedded = {
            "DATABASE_URL": self.directory.database_url,
            "REDIS_URL": self.directory.redis_url,
            "SECRET_KEY": self.directory.secret_key,
        }
        #: The settings that aim another process at these servers.
        self.environment = {name: explicit.get(name) or value for name, value in embedded.items()}

    def stop_if_unused(self) -> None:
        if not self.directory.path.exists():
            self._stop()
            return
        # Holding the lock makes a newcomer wait, and then start the servers afresh.
        with try_lock(self.holders_lock) as descriptor:
            if descriptor is not None:
                self._stop()

    def _stop(self) -> None:
        self.redis.stop()
        self.postgres.stop()
        if self.directory.sockets.parent != self.directory.path:
            shutil.rmtree(self.directory.sockets.parent, ignore_errors=True)


@contextmanager
def running_stack(
    path: Path, *, explicit: Mapping[str, str] | None = None, throw_away: bool = False
) -> Iterator[Stack]:
    """Starts or joins the servers in `path`. It does not migrate.

    A server whose URL is in `explicit` (`os.environ`, say) is not started. `throw_away` turns
    fsync off and deletes the directory at the end.
    """
    stack = Stack(path, explicit or {}, durable=not throw_away)
    arguments = [str(stack.directory.path), *([REMOVE] if throw_away else [])]
    with ExitStack() as cleanup:
        cleanup.enter_context(if_killed([sys.executable, "-P", "-m", __name__, *arguments]))
        cleanup.callback(_leave, stack, remove=throw_away)
        cleanup.enter_context(lock(stack.holders_lock, shared=True))
        for server in stack.servers:
            server.start()
        holder = os.getpid()
        try:
            yield stack
        finally:
            if os.getpid() != holder:  # A forked child's exit must not release its parent's hold.
                cleanup.pop_all()


@contextmanager
def temporary_stack(*, explicit: Mapping[str, str] | None = None) -> Iterator[Stack]:
    """A throw-away stack in a new temporary directory."""
    path = Path(tempfile.mkdtemp(prefix="feedsite-"))
    with running_stack(path, explicit=explicit, throw_away=True) as stack:
        yield stack


def _leave(stack: Stack, *, remove: bool) -> None:
    stack.stop_if_unused()
    if remove:
        shutil.rmtree(stack.directory.path, ignore_errors=True)


if __name__ == "__main__" and Path(sys.argv[1]).exists():
    _leave(Stack(Path(sys.argv[1]), {}), remove=REMOVE in sys.argv[2:])
