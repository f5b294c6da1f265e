from typing import Any

from django.core.management.base import CommandParser

from feedsite.commands import PlainCommand
from feedsite.ids import format_time
from graph.service_keys import (
    create_service_key,
    keys_named,
    revoke_service_keys,
    rotate_service_keys,
    service_keys,
)


class Command(PlainCommand):
    help = "Makes a service key and prints it. Only its hash is kept, so it is shown this once."

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("name", nargs="?", default="", help="what the key is for")
        instead = parser.add_mutually_exclusive_group()
        instead.add_argument("--list", action="store_true", help="list the keys instead")
        instead.add_argument("--revoke", action="store_true", help="revoke the keys with this name")
        instead.add_argument(
            "--rotate", action="store_true", help="replace them; they work for 24 more hours"
        )
        instead.add_argument("--read-only", action="store_true", help="it can change nothing")

    def handle(self, *args: Any, name: str, **options: Any) -> None:
        if options["list"]:
            for key in service_keys().order_by("id"):
                powers = "read-only" if key.is_read_only else "full"
                used = format_time(key.last_used_at) if key.last_used_at else "never"
                self.stdout.write(
                    f"{format_time(key.created_at)}  {powers:<9}  last used {used:<24}  {key.name}"
                )
        elif options["revoke"]:
            self.stdout.write(f"Revoked {revoke_service_keys(name)}.")
        elif options["rotate"]:
            self.stdout.write(rotate_service_keys(keys_named(name)))
        else:
            self.stdout.write(create_service_key(name, read_only=options["read_only"]))
