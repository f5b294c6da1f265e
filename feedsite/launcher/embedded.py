"""Gives a command the embedded servers that its settings rely on."""

import os
from collections.abc import Iterator, Sequence
from contextlib import contextmanager

import django
from django.core.management import call_command
from django.db import connection, connections
from django.db.migrations.executor import MigrationExecutor

from feedsite.launcher.directory import POSTGRES_PORT, chosen_directory
from feedsite.launcher.locks import lock
from feedsite.launcher.postgres import Postgres
from feedsite.launcher.reporting import notify
from feedsite.launcher.server import Server
from feedsite.launcher.stack import Stack, running_stack


@contextmanager
def embedded_servers(*, migrate: bool = True) -> Iterator[Sequence[Server]]:
    """Holds those whose URL is not set. Only an embedded database is migrated."""
    django.setup()
    if os.environ.get("DATABASE_URL") and os.environ.get("REDIS_URL"):
        yield []
        return
    with running_stack(chosen_directory(), explicit=os.environ) as stack:
        try:
            if migrate and stack.postgres in stack.servers:
                apply_migrations(stack)
            yield stack.servers
        finally:
            connections.close_all()


@contextmanager
def embedded_psql(*, migrate: bool) -> Iterator[None]:
    """For `dbshell` and `pg`, which look on PATH. The first ignores a host in the URL's query."""
    with embedded_servers(migrate=migrate) as servers:
        for server in servers:
            if isinstance(server, Postgres):
                folder = server.program().path.resolve().parent
                os.environ["PATH"] = os.pathsep.join([str(folder), *os.get_exec_path()])
                os.environ.update(PGHOST=str(server.directory.sockets), PGPORT=str(POSTGRES_PORT))
        yield


def apply_migrations(stack: Stack) -> None:
    with lock(stack.directory.path / "migrate.lock"):
        executor = MigrationExecutor(connection)
        if executor.migration_plan(executor.loader.graph.leaf_nodes()):
            notify("Migrating the database.")
            call_command("migrate", interactive=False, verbosity=0)
    connections.close_all()  # The command may go on to fork.
