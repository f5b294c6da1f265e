from typing import Any

from django.core.management.base import BaseCommand, CommandParser

from timelines.switches import force_pull, is_pull_forced


class Command(BaseCommand):
    help = "Routes every new post by pull, or stops doing so, without a restart."

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("state", nargs="?", choices=["on", "off"], help="default: only show it")

    def handle(self, *args: Any, state: str | None, **options: Any) -> None:
        if state:
            force_pull(state == "on")
        self.stdout.write(f"Pull is {'forced' if is_pull_forced() else 'not forced'}.")
