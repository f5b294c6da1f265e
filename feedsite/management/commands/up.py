import os
import shlex
import shutil
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

import django
from django.conf import settings
from django.core.management.base import BaseCommand, CommandError, CommandParser
from django.db import connections

import feedsite.environment  # noqa: F401 (loads .env, which the defaults below must not hide)
from feedsite.launcher.arguments import add_port_option
from feedsite.launcher.directory import DataDirectory, chosen_directory
from feedsite.launcher.embedded import apply_migrations
from feedsite.launcher.locks import try_lock
from feedsite.launcher.ports import LOOPBACK, claimable_address
from feedsite.launcher.reporting import LaunchError, notify
from feedsite.launcher.services import METRICS_SETTING, WebOptions, running_services
from feedsite.launcher.stack import running_stack
from feedsite.launcher.supervision import supervise, until_stop_signal


class Command(BaseCommand):
    help = "Starts PostgreSQL and Redis, migrates, then runs web, worker and beat until Ctrl-C."
    requires_system_checks = []  # They run once the options have shaped the settings.
    default_directory_name = "data"
    default_settings = {"FEED_HTTPS": "off"}
    is_demo = False

    def add_arguments(self, parser: CommandParser) -> None:
        add_port_option(parser)
        parser.add_argument(
            "--data-dir",
            type=Path,
            default=chosen_directory(self.default_directory_name),
            help="Where the databases and secrets are kept (default: %(default)s).",
        )

    def handle(self, *args: Any, port: int, data_dir: Path, **options: Any) -> None:
        directory = DataDirectory(data_dir)
        self._set_up_django(directory)
        url = f"http://{LOOPBACK}:{port}"
        with until_stop_signal(), _sole_launcher(directory, url):
            claimable_address(LOOPBACK, port)  # Before the slow steps.
            notify(f"Starting in {directory.path}.")
            with running_stack(directory.path, explicit=os.environ) as stack:
                apply_migrations(stack)
                welcome = self.prepare(url)
                connections.close_all()
                environment = {**stack.environment, METRICS_SETTING: _emptied_metrics(directory)}
                with running_services(environment, web=WebOptions(port=port)) as services:
                    self._announce(url, welcome, directory)
                    supervise([*stack.servers, *services.children.values()])

    def prepare(self, url: str) -> str:
        """Runs after migrating, and returns what to print under the URL."""
        return ""

    def _set_up_django(self, directory: DataDirectory) -> None:
        if settings.configured:
            raise CommandError("Run this through the `feedsite` command or manage.py.")
        os.environ["FEED_DATA_DIR"] = str(directory.path)
        for name, default in {**self.default_settings, "SECRET_KEY": directory.secret_key}.items():
            os.environ[name] = os.environ.get(name) or default
        os.environ["FEED_DEMO"] = "on" if self.is_demo else "off"
        django.setup()
        self.check()

    def _announce(self, url: str, welcome: str, directory: DataDirectory) -> None:
        # After `make demo`, the command is in a .venv that is not on PATH.
        program = "feedsite" if shutil.which("feedsite") == sys.argv[0] else sys.argv[0]
        aim = f"FEED_DATA_DIR={shlex.quote(str(directory.path))} {shlex.quote(program)}"
        paragraphs = [
            f"Feedsite is running at {url}",
            welcome.strip("\n"),
            f"To aim another command at this data: {aim} COMMAND",
            "Ctrl-C stops everything.",
        ]
        self.stdout.write("\n" + "\n\n".join(filter(None, paragraphs)))
        self.stdout.flush()


def _emptied_metrics(directory: DataDirectory) -> str:
    folder = directory.path / "prometheus"
    folder.mkdir(mode=0o700, exist_ok=True)
    for file in folder.glob("*.db"):
        file.unlink()
    return str(folder)


@contextmanager
def _sole_launcher(directory: DataDirectory, url: str) -> Iterator[None]:
    file = directory.path / "launcher.lock"
    with try_lock(file) as descriptor:
        if descriptor is None:
            raise LaunchError(
                f"Feedsite is already running from {directory.path}, {file.read_text()}. "
                "Stop it first, or give this one its own --data-dir and --port."
            )
        file.write_text(f"at {url} (pid {os.getpid()})")
        yield
