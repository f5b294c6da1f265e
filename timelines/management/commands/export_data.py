import gzip
import os
from pathlib import Path
from typing import Any

from django.core.management.base import CommandError, CommandParser

from feedsite.commands import PlainCommand
from timelines.exporting.files import FORMATS, write_rows
from timelines.importing.kinds import IMPORTERS


class Command(PlainCommand):
    help = "Writes what import_data reads. The file's name chooses: .csv, .tsv or .jsonl, and .gz."

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("kind", choices=IMPORTERS)
        parser.add_argument("file", type=Path, help="or - for standard output")
        parser.add_argument("--format", choices=FORMATS, help="default: by the name, or else csv")

    def handle(self, *args: Any, kind: str, file: Path, **options: Any) -> None:
        ending = file.name.lower().removesuffix(".gz").rpartition(".")[2].replace("ndjson", "jsonl")
        format_ = options["format"] or (ending if ending in FORMATS else "csv")
        if str(file) in ("-", "/dev/stdout"):
            write_rows(kind, format_, self.stdout._out)
            return
        # Beside it and then renamed, so that a failure leaves no file that looks whole.
        draft = file.with_name(f".{file.name}.{os.getpid()}")
        open_ = gzip.open if file.suffix.lower() == ".gz" else open
        try:
            draft.touch(mode=0o600)
            with open_(draft, "wt", encoding="utf-8", newline="") as text:
                count = write_rows(kind, format_, text)
            draft.replace(file)
        except OSError as error:
            raise CommandError(f"Cannot write {file}: {error.strerror}.") from None
        finally:
            draft.unlink(missing_ok=True)
        self.stdout.write(f"Exported {count:,} {kind}.")
