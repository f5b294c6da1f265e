import argparse
import os
import subprocess
from typing import Any

from django.core.management.base import BaseCommand, CommandError, CommandParser
from django.db import connection

VARIABLES = {
    "dbname": "PGDATABASE",
    "host": "PGHOST",
    "port": "PGPORT",
    "user": "PGUSER",
    "password": "PGPASSWORD",
    "sslmode": "PGSSLMODE",
    "sslrootcert": "PGSSLROOTCERT",
    "sslcert": "PGSSLCERT",
    "sslkey": "PGSSLKEY",
}


class Command(BaseCommand):
    help = "Runs one of PostgreSQL's programs, such as pg_dump, on the site's database."
    requires_system_checks = []

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("program")
        parser.add_argument("arguments", nargs=argparse.REMAINDER)

    def handle(self, *args: Any, program: str, arguments: list[str], **options: Any) -> None:
        given = connection.get_connection_params()
        aim = {name: str(given[key]) for key, name in VARIABLES.items() if given.get(key)}
        try:
            done = subprocess.run([program, *arguments], env=os.environ | aim, check=False)
        except OSError as error:
            raise CommandError(f"Cannot run {program}: {error.strerror}.") from None
        if done.returncode:
            raise CommandError(f"{program} failed.", returncode=done.returncode)
