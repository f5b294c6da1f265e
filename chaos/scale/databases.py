"""PgBouncer in front of a stack's PostgreSQL, and a streaming replica behind it."""

import os
import shutil
import subprocess
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

import psycopg

from chaos.scale.daemon import Daemon, is_root, reserve_port
from feedsite.launcher.account import UNPRIVILEGED_USER
from feedsite.launcher.directory import DATABASE_NAME, DATABASE_USER, POSTGRES_PORT
from feedsite.launcher.ports import LOOPBACK
from feedsite.launcher.reporting import LaunchError
from feedsite.launcher.stack import Stack, running_stack

# Fewer than the site's threads, so that transactions really do share connections.
POOL_SIZE = 6


class Pooler(Daemon):
    def __init__(self, home: Path, primary: Stack) -> None:
        program = shutil.which(
            "pgbouncer", path=os.pathsep.join([*os.get_exec_path(), "/usr/sbin"])
        )
        if program is None:
            raise LaunchError("PgBouncer is not installed. On Debian: apt-get install pgbouncer")
        port, password = reserve_port(), primary.directory.postgres_password
        self.url = f"postgresql://{DATABASE_USER}:{password}@{LOOPBACK}:{port}/{DATABASE_NAME}"
        as_user = ["--user", UNPRIVILEGED_USER] * is_root()
        super().__init__(home, [program, *as_user, home / "pgbouncer.ini"])
        (home / "users").write_text(f'"{DATABASE_USER}" "{password}"\n')
        (home / "pgbouncer.ini").write_text(
            f"[databases]\n* = host={primary.directory.sockets} port={POSTGRES_PORT}\n"
            f"[pgbouncer]\nlisten_addr = {LOOPBACK}\nlisten_port = {port}\nunix_socket_dir =\n"
            f"auth_type = scram-sha-256\nauth_file = {home / 'users'}\n"
            f"pool_mode = transaction\ndefault_pool_size = {POOL_SIZE}\nserver_login_retry = 1\n"
        )

    def answers(self) -> bool:
        with suppress(psycopg.OperationalError), psycopg.connect(self.url) as connection:
            return bool(connection.execute("SELECT true").fetchall())
        return False


@contextmanager
def replica_of(primary: Stack, path: Path) -> Iterator[Stack]:
    cluster = path / "postgres" / "cluster"
    cluster.parent.mkdir(parents=True)
    shutil.copy(primary.directory.path / "secrets.json", path)
    program = primary.postgres.program().path.resolve().with_name("pg_basebackup")
    options = ["--write-recovery-conf", "--checkpoint=fast", "--no-sync"]
    source = ["--dbname", primary.directory.database_url, "--create-slot", "--slot=replica"]
    subprocess.run([program, *options, *source, "--pgdata", cluster], check=True)
    for file in (cluster, *cluster.rglob("*")) if is_root() else ():
        shutil.chown(file, UNPRIVILEGED_USER)
    with running_stack(path, explicit={"REDIS_URL": "none"}, throw_away=True) as stack:
        yield stack


@contextmanager
def delayed(replica: Stack, seconds: float) -> Iterator[None]:
    """It receives every change at once, and applies each commit that much later."""
    _set_delay(replica, seconds)
    try:
        yield
    finally:
        _set_delay(replica, 0)


def _set_delay(replica: Stack, seconds: float) -> None:
    with psycopg.connect(replica.directory.database_url, autocommit=True) as connection:
        connection.execute(f"ALTER SYSTEM SET recovery_min_apply_delay = {round(seconds * 1000)}")
        connection.execute("SELECT pg_reload_conf(), pg_sleep(0.1)")
