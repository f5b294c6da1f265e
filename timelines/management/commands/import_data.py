import codecs
from argparse import ArgumentTypeError
from pathlib import Path
from typing import Any
from zoneinfo import ZoneInfo

from django.core.management.base import BaseCommand, CommandError, CommandParser
from rich.console import Console
from rich.progress import Progress

from feedsite.database import DATABASE_OUTAGES
from feedsite.errors import Refusal
from feedsite.postgres.patience import Deadline
from timelines.importing.batches import Options
from timelines.importing.kinds import IMPORTERS
from timelines.importing.rehearsal import Rehearsal
from timelines.importing.report import Outcome, Report
from timelines.importing.table import read_rows
from timelines.importing.times import TimeReader

STATEMENT_SECONDS = 3600


class Command(BaseCommand):
    help = (
        "Loads a CSV, TSV or JSON Lines file, gzipped or not. Running it again adds nothing twice."
    )

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("kind", choices=IMPORTERS)
        parser.add_argument("file", type=Path)
        parser.add_argument(
            "--create-users", action="store_true", help="create the accounts that the file names"
        )
        parser.add_argument(
            "--dry-run", action="store_true", help="report as usual, and store nothing"
        )
        parser.add_argument(
            "--plain-quotes", action="store_true", help="quotes are text, not CSV quoting"
        )
        parser.add_argument("--encoding", type=_encoding, default="utf-8", help="default: utf-8")
        parser.add_argument(
            "--timezone", type=_zone, default="UTC", help="of times that name none; default: UTC"
        )
        parser.add_argument("--date-order", choices=["dmy", "mdy"], help="of dates like 01/02/2024")

    def handle(self, *args: Any, kind: str, file: Path, **options: Any) -> None:
        times = TimeReader(options["timezone"], options["date_order"])
        rehearsal = Rehearsal() if options["dry_run"] else None
        importer = IMPORTERS[kind](Options(options["create_users"], times, rehearsal))
        console = Console(file=self.stderr._out)
        report = Report(lambda text: console.out(text, highlight=False))
        try:
            with (
                Progress(console=console) as progress,
                file.open("rb") as raw,
                Deadline(STATEMENT_SECONDS),
            ):
                tracked = progress.wrap_file(raw, file.stat().st_size, description=kind.title())
                rows = read_rows(
                    tracked,
                    importer.columns,
                    options["encoding"],
                    not options["plain_quotes"],
                    report.note,
                )
                importer.run(rows, report)
        except OSError as error:
            raise CommandError(f"Cannot read {file}: {error.strerror}.") from None
        except DATABASE_OUTAGES as error:
            raise CommandError(
                f"PostgreSQL failed ({error}). It is safe to run this again."
            ) from None
        except Refusal as refusal:
            kept = f" Until then: {report.summary(kind)}" if report.loaded else ""
            raise CommandError(refusal.message + kept) from None
        self.stdout.write(
            "Dry run, so nothing is stored. " * bool(rehearsal) + report.summary(kind)
        )
        accepted = report.loaded + report.counts[Outcome.DUPLICATE]
        if report.counts[Outcome.REJECTED] and not accepted:
            raise CommandError("Every row was rejected.")


def _encoding(name: str) -> str:
    try:
        "".encode(name)  # Refuses codecs that are not for text, such as hex.
        known = codecs.lookup(name).name
    except LookupError:
        raise ArgumentTypeError(f"{name!r} is not a text encoding") from None
    return "utf-8-sig" if known == "utf-8" else known


def _zone(name: str) -> ZoneInfo:
    try:
        return ZoneInfo(name)
    except (LookupError, ValueError, OSError):
        raise ArgumentTypeError(f"{name!r} is not a time zone such as Europe/Paris") from None
