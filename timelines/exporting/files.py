"""Writes rows as CSV, TSV or JSON Lines."""

import csv
import tempfile
from collections.abc import Iterable, Mapping
from typing import IO

import msgspec
from django.http import FileResponse

from timelines.exporting.rows import exported_rows
from timelines.importing.escaping import ESCAPED, escape_row
from timelines.importing.kinds import IMPORTERS

DELIMITERS = {"csv": ",", "tsv": "\t"}
FORMATS = (*DELIMITERS, "jsonl")
JSON_LINES = "application/jsonl"


def write_rows(kind: str, format_: str, file: IO[str]) -> int:
    count, names = 0, IMPORTERS[kind].columns.names
    with exported_rows(kind) as rows:
        if format_ not in DELIMITERS:
            for count, row in enumerate(rows, start=1):  # noqa: B007
                file.write(f"{msgspec.json.encode(row).decode()}\n")
            return count
        # All quoted, so that a spreadsheet that expects another delimiter finds no cell inside one.
        writer = csv.writer(
            file, delimiter=DELIMITERS[format_], quoting=csv.QUOTE_ALL, lineterminator="\n"
        )
        writer.writerow([*names, ESCAPED])
        for count, row in enumerate(rows, start=1):  # noqa: B007
            writer.writerow(escape_row([_as_cell(row[name]) for name in names]))
    return count


def own_data(account_id: int) -> FileResponse:
    """Everything that one person has made, a JSON object a line."""
    file = tempfile.TemporaryFile()  # noqa: SIM115 (the response closes it)
    for kind in IMPORTERS:
        with exported_rows(kind, account_id) as rows:
            file.writelines(_as_lines(kind, rows))
    file.seek(0)
    return FileResponse(
        file, as_attachment=True, filename="feedsite.jsonl", content_type=JSON_LINES
    )


def _as_lines(kind: str, rows: Iterable[Mapping[str, object]]) -> Iterable[bytes]:
    return (msgspec.json.encode({"kind": kind, **row}) + b"\n" for row in rows)


def _as_cell(value: object) -> str:
    if value is None or isinstance(value, str):
        return value or ""
    return msgspec.json.encode(value).decode()
