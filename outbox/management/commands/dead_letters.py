from typing import Any

import msgspec
from django.core.management.base import CommandError, CommandParser

from feedsite.commands import PlainCommand
from outbox import dead_letters

LISTED = (
    *("id", "event_id", "kind", "schema_version", "consumer", "subject_id", "correlation_id"),
    *("dead_at", "last_error", "note"),
)


class Command(PlainCommand):
    help = "Lists the outbox's dead letters as JSON lines, or replays, discards or annotates some."

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument(
            "action", nargs="?", default="list", choices=["list", "replay", "discard", "note"]
        )
        parser.add_argument("ids", nargs="*", type=int, help="as listed")
        parser.add_argument("--all", action="store_true", help="instead of naming ids")
        parser.add_argument("--consumer", help="only this consumer's")
        parser.add_argument("--text", default="", help="the note")

    def handle(self, *args: Any, action: str, ids: list[int], text: str, **options: Any) -> None:
        if action != "list" and bool(ids) == options["all"]:
            raise CommandError(f"Name the ids to {action}, or else give --all.")
        rows = dead_letters.dead_letters().order_by("id")
        rows = rows.filter(id__in=ids) if ids else rows
        rows = rows.filter(consumer=options["consumer"]) if options["consumer"] else rows
        found = list(rows.values_list("id", flat=True))
        if missing := sorted(set(ids).difference(found)):
            raise CommandError(f"There is no dead letter {missing[0]}. Nothing was changed.")
        if action == "list":
            for row in rows.values(*LISTED).iterator():
                self.stdout.write(msgspec.json.encode(row).decode())
        elif action == "note":
            self.stdout.write(f"Annotated {dead_letters.annotate(found, text)}.")
        elif action == "replay":
            self.stdout.write(f"Replayed {dead_letters.replay(found)}.")
        else:
            self.stdout.write(f"Discarded {dead_letters.discard(found)}.")
