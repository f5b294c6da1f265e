"""The embedded PostgreSQL."""

import shutil
import signal
import subprocess
import sys
from contextlib import suppress
from pathlib import Path

import psycopg

from feedsite.launcher.account import ServerAccount
from feedsite.launcher.directory import DATABASE_NAME, DATABASE_USER, POSTGRES_PORT
from feedsite.launcher.programs import POSTGRES, Program, find_exact_program, find_program
from feedsite.launcher.reporting import LaunchError
from feedsite.launcher.server import Server

# Written to postgresql.conf once, so that the operator can change them there.
TUNING = """
max_connections = 200
shared_buffers = 512MB
work_mem = 8MB
maintenance_work_mem = 256MB
max_wal_size = 4GB
random_page_cost = 1.1
jit = off
log_checkpoints = off
timezone = 'UTC'
"""
THROW_AWAY_TUNING = """
fsync = off
full_page_writes = off
"""
# Text sorts by bytes, which is fast and survives libc upgrades; letter case follows Unicode.
CHARACTER_LOCALE = "en_US.UTF-8" if sys.platform == "darwin" else "C.UTF-8"


class Postgres(Server):
    name = "postgres"
    stop_signal = signal.SIGINT  # Its "fast" shutdown, which does not wait for clients.

    @property
    def cluster(self) -> Path:
        return self.home / "cluster"

    def program(self) -> Program:
        if not self.cluster.exists():
            return find_program(POSTGRES)
        major = int((self.cluster / "PG_VERSION").read_text())
        if program := find_exact_program(POSTGRES, major):
            return program
        raise LaunchError(
            f"{self.directory.path} was made by PostgreSQL {major}, which is not installed and "
            "was not fetched. Install that version, or use another data directory."
        )

    def _spawn(self, program: Program, account: ServerAccount) -> subprocess.Popen[bytes]:
        home = account.private_directory(self.home)
        sockets = account.private_directory(self.directory.sockets)
        if not self.cluster.exists():
            self._create_cluster(program, account, home)
        listening = ["-h", "", "-k", str(sockets), "-p", str(POSTGRES_PORT)]
        return account.spawn([program.path, "-D", home / self.cluster.name, *listening])

    def _create_cluster(self, program: Program, account: ServerAccount, home: Path) -> None:
        # Built aside and renamed, so that an interrupted first start leaves no half cluster.
        draft, password = self.home / "draft", self.home / "password"
        shutil.rmtree(draft, ignore_errors=True)
        password.touch(mode=0o600)
        password.write_text(self.directory.postgres_password)
        account.give(password)
        options = [
            f"--username={DATABASE_USER}",
            f"--pwfile={home / password.name}",
            "--auth=scram-sha-256",
            "--encoding=UTF8",
            "--locale=C",
            f"--lc-ctype={CHARACTER_LOCALE}",
            *([] if self.durable else ["--no-sync"]),
        ]
        initdb = program.path.resolve().with_name("initdb")
        status = account.spawn([initdb, *options, home / draft.name]).wait()
        password.unlink()
        if status == 0:
            with (draft / "postgresql.conf").open("a") as configuration:
                configuration.write(TUNING if self.durable else TUNING + THROW_AWAY_TUNING)
            single_user = [str(program.path), "--single", "-D", str(home / draft.name), "postgres"]
            status = account.spawn(single_user, f"CREATE DATABASE {DATABASE_NAME}\n").wait()
        if status != 0:
            raise self._failure("could not create its cluster")
        draft.rename(self.cluster)

    def _clear_leftovers(self) -> None:
        # PostgreSQL would take a zombie, or a process that reused the pid, for itself.
        socket_lock = self.directory.sockets / f".s.PGSQL.{POSTGRES_PORT}.lock"
        for file in (self.cluster / "postmaster.pid", socket_lock):
            with suppress(FileNotFoundError):
                if file.read_text().partition("\n")[0] == str(self.pid):
                    file.unlink()

    def _answers(self) -> bool:
        try:
            psycopg.connect(
                self.directory.database_url, dbname="postgres", connect_timeout=5
            ).close()
        except psycopg.OperationalError as error:
            if "password authentication failed" in str(error):
                raise LaunchError(
                    f"The secrets.json in {self.directory.path} is not the one its database was "
                    "made with. Restore that file, or use another data directory."
                ) from error
            return False
        return True
