"""The embedded Redis: Valkey when fetched, Valkey or Redis when installed."""

import json
import signal
import subprocess
from pathlib import Path

import psutil
import redis

from feedsite.launcher.account import ServerAccount
from feedsite.launcher.programs import REDIS, Program, find_local_program, find_program
from feedsite.launcher.reporting import notify
from feedsite.launcher.server import Server

SHARE_OF_MEMORY = 0.25


class Redis(Server):
    name = "redis"
    stop_signal = signal.SIGTERM
    patience = 2

    @property
    def snapshot(self) -> Path:
        """Written when the server stops, and loaded when it starts."""
        return self.home / "dump.rdb"

    @property
    def _version_file(self) -> Path:
        return self.home / "version"

    def program(self) -> Program:
        if self._version_file.exists():
            major = int(self._version_file.read_text().rpartition(" ")[2])
            if program := find_local_program(REDIS, major):
                return program
        return find_program(REDIS)

    def _spawn(self, program: Program, account: ServerAccount) -> subprocess.Popen[bytes]:
        home = account.private_directory(self.home)
        sockets = account.private_directory(self.directory.sockets)
        self._adopt_snapshot(program, account)
        configuration = {
            "port": 0,
            "unixsocket": str(sockets / self.directory.redis_socket.name),
            "unixsocketperm": 600,
            "requirepass": self.directory.redis_password,
            "dir": str(home),
            "dbfilename": self.snapshot.name,
            "save": "900 1",
            "stop-writes-on-bgsave-error": "no",
            "maxmemory": int(psutil.virtual_memory().total * SHARE_OF_MEMORY),
            # Only keys with an expiry are evicted, which spares the broker's queues.
            "maxmemory-policy": "volatile-lru",
        }
        lines = (
            f"{name} {json.dumps(value, ensure_ascii=False)}\n"
            for name, value in configuration.items()
        )
        # On standard input, the password stays out of the process list.
        return account.spawn([program.path, "-"], "".join(lines))

    def _adopt_snapshot(self, program: Program, account: ServerAccount) -> None:
        version = f"{program.path.name} {program.major}"
        if self.snapshot.exists():
            if self._version_file.exists() and self._version_file.read_text() != version:
                notify(
                    f"Dropping the Redis snapshot of {self._version_file.read_text()} to run "
                    f"{version}. Timelines will be rebuilt from PostgreSQL."
                )
                self.snapshot.unlink()
            else:
                account.give(self.snapshot)
        draft = self._version_file.with_suffix(".new")
        draft.write_text(version)
        draft.replace(self._version_file)

    def _clear_leftovers(self) -> None:
        for unfinished in self.home.glob("temp-*.rdb"):
            unfinished.unlink()

    def _answers(self) -> bool:
        try:
            with redis.Redis.from_url(self.directory.redis_url, socket_timeout=2) as client:
                return bool(client.ping())
        except redis.RedisError:
            return False
