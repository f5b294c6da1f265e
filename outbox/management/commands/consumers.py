from typing import Any

from django.core.management.base import CommandParser

from feedsite.commands import PlainCommand
from outbox.backlog import measure_consumers
from outbox.pausing import pause, resume


class Command(PlainCommand):
    help = "Shows each outbox consumer's backlog, and pauses or resumes one without a restart."

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("action", nargs="?", choices=["pause", "resume"])
        parser.add_argument("name", nargs="?", default="", help="the consumer")

    def handle(self, *args: Any, action: str | None, name: str, **options: Any) -> None:
        if action:
            (pause if action == "pause" else resume)(name)
        for consumer in measure_consumers()[0]:
            self.stdout.write(
                f"{consumer.name:<16}{'paused' if consumer.is_paused else 'running':<9}"
                f"{consumer.pending:>9,} pending, the oldest for {consumer.oldest_seconds:.1f} s"
            )
