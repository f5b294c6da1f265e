"""The `feedsite` command: Django's manage.py, with embedded servers for commands that need them."""

import os
import sys
from contextlib import AbstractContextManager, nullcontext

import django
from django.core.management import (
    execute_from_command_line,
    get_commands,
    handle_default_options,
    load_command_class,
)
from django.core.management.base import CommandParser

from feedsite.launcher.embedded import embedded_psql, embedded_servers
from feedsite.launcher.reporting import plain_errors

INTERRUPTED = 130
# Their options shape the settings, so they set Django up themselves.
LAUNCHERS = {"up", "demo"}
DESCRIBING = {"help", "--help", "-h", "version", "--version"}
WITHOUT_SERVERS = {
    *("check", "collectstatic", "compilemessages", "diffsettings", "findstatic", "makemessages"),
    *("sendtestemail", "startapp", "startproject"),
    "serve",  # Holds them itself, to supervise them.
}
# These must see the schema as it is.
WITHOUT_MIGRATING = {
    *("makemigrations", "migrate", "optimizemigration", "showmigrations", "sqlmigrate"),
    "squashmigrations",
}


def main() -> None:
    os.environ.setdefault("DJANGO_SETTINGS_MODULE", "feedsite.settings")
    try:
        with plain_errors():
            _run(sys.argv[1] if sys.argv[1:] else "help", sys.argv[2:])
    except KeyboardInterrupt:
        sys.exit(INTERRUPTED)


def _run(name: str, arguments: list[str]) -> None:
    if name in LAUNCHERS:
        load_command_class("feedsite", name).run_from_argv(sys.argv)
    elif name in DESCRIBING:
        execute_from_command_line()
    else:
        _set_up_django(arguments)
        with _servers_for(name, arguments):
            execute_from_command_line()


def _set_up_django(arguments: list[str]) -> None:
    # Left to Django, a bad setting is reported as "Unknown command".
    parser = CommandParser(add_help=False, allow_abbrev=False, called_from_command_line=True)
    parser.add_argument("--settings")
    parser.add_argument("--pythonpath")
    handle_default_options(parser.parse_known_args(arguments)[0])
    django.setup()


def _servers_for(name: str, arguments: list[str]) -> AbstractContextManager[object]:
    names_a_database = any(argument.startswith("--database") for argument in arguments)
    if (
        name not in get_commands()
        or (name in WITHOUT_SERVERS and not names_a_database)
        or {"-h", "--help"}.intersection(arguments)
    ):
        return nullcontext()
    if name in ("dbshell", "pg"):
        # A database that is about to be backed up or replaced must be left as it is.
        return embedded_psql(migrate=name == "dbshell")
    return embedded_servers(migrate=name not in WITHOUT_MIGRATING)
