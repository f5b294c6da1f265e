from typing import Any

from django.core.management.base import CommandError, CommandParser

from feedsite.commands import PlainCommand
from feedsite.ids import POST, USER
from feedsite.launcher.arguments import number_up_to
from feedsite.redis import RedisUnavailable
from graph.accounts import find_account
from graph.references import parse_reference
from timelines.operating.verification import (
    has_timeline,
    missing_from_feed,
    readers_with_timelines,
    repair,
)


class Command(PlainCommand):
    help = "Compares a sample of timelines with PostgreSQL. Exits with 1 if any is left wrong."

    def add_arguments(self, parser: CommandParser) -> None:
        which = parser.add_mutually_exclusive_group()
        which.add_argument(
            "--sample", type=number_up_to(10**9), default=1000, help="default: %(default)s"
        )
        which.add_argument("--all", action="store_true", help="every timeline")
        which.add_argument("--user", help="one reader: u_ID, @handle or ext:EXTERNAL_ID")
        parser.add_argument("--repair", action="store_true", help="drop those that are wrong")

    def handle(self, *args: Any, sample: int, user: str | None, **options: Any) -> None:
        checked = wrong = 0
        readers = (
            filter(has_timeline, [find_account(parse_reference(user, "--user")).id])
            if user
            else readers_with_timelines(None if options["all"] else sample)
        )
        try:
            for reader_id in readers:
                checked += 1
                if missing := missing_from_feed(reader_id):
                    wrong += 1
                    self.stdout.write(
                        f"{USER}{reader_id} lacks {len(missing):,}, the newest {POST}{missing[-1]}"
                    )
                    if options["repair"]:
                        repair(reader_id)
        except RedisUnavailable as error:
            raise CommandError(f"Redis is unavailable: {error}") from None
        if user and not checked:
            self.stdout.write(f"{user} has no timeline. Their next read builds one.")
            return
        outcome = "repaired" if options["repair"] else "wrong"
        self.stdout.write(f"Checked {checked:,} timelines; {wrong:,} {outcome}.")
        if wrong and not options["repair"]:
            raise CommandError("Run it again with --repair.")
