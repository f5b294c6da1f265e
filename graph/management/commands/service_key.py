from typing import Any

from django.core.management.base import CommandParser

from feedsite.commands import PlainCommand
from feedsite.ids import format_time
from graph.tokens import create_service_key, revoke_service_keys, service_keys


class Command(PlainCommand):
    help = "Makes a service key and prints it. Only its hash is kept, so it is shown this once."

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("name", nargs="?", default="", help="what the key is for")
        instead = parser.add_mutually_exclusive_group()
        instead.add_argument("--list", action="store_true", help="list the keys instead")
        instead.add_argument("--revoke", action="store_true", help="revoke the keys with this name")

    def handle(self, *args: Any, name: str, **options: Any) -> None:
        if options["list"]:
            for key in service_keys().order_by("id"):
                self.stdout.write(f"{format_time(key.created_at)}  {key.name}")
        elif options["revoke"]:
            self.stdout.write(f"Revoked {revoke_service_keys(name)}.")
        else:
            self.stdout.write(create_service_key(name))
