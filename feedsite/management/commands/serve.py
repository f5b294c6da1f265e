import os
from typing import Any

from django.core.management.base import BaseCommand, CommandParser

from feedsite.launcher.arguments import add_port_option, number_up_to
from feedsite.launcher.embedded import embedded_servers
from feedsite.launcher.reporting import notify
from feedsite.launcher.services import WebOptions, running_services
from feedsite.launcher.supervision import supervise, until_stop_signal

# Every thread holds a PostgreSQL connection, of which a stock server allows 100.
MAX_DEFAULT_WORKERS = 8


class Command(BaseCommand):
    help = "Runs the production web server."

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument(
            "--host", default=WebOptions.host, help="The address to bind (default: %(default)s)."
        )
        add_port_option(parser)
        parser.add_argument(
            "--workers",
            type=number_up_to(256),
            default=min(os.cpu_count() or 1, MAX_DEFAULT_WORKERS),
            help=f"Worker processes (default: one a core, up to {MAX_DEFAULT_WORKERS}).",
        )
        parser.add_argument(
            "--threads",
            type=number_up_to(64),
            default=WebOptions.threads,
            help="Threads a worker, each with a PostgreSQL connection (default: %(default)s).",
        )

    def handle(
        self, *args: Any, host: str, port: int, workers: int, threads: int, **options: Any
    ) -> None:
        web = WebOptions(host, port, workers, threads)
        with (
            until_stop_signal(),
            embedded_servers() as servers,
            # A database that is down must not keep the server from starting and saying so.
            running_services({"FEED_DEMO": "off"}, ["web"], web=web, wait=False) as services,
        ):
            notify(f"Serving at {services.url} (workers: {workers}, threads each: {threads}).")
            supervise([*servers, *services.children.values()])
