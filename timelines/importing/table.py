"""Reads a CSV, TSV or JSON Lines file, gzipped or not, as a stream of numbered rows."""

import csv
import gzip
import io
import re
import zlib
from collections.abc import Callable, Iterator
from itertools import chain, islice
from operator import itemgetter
from typing import IO, TextIO

from feedsite.errors import Invalid
from feedsite.text import is_storable
from timelines.importing.escaping import ESCAPED, unescape_cell
from timelines.importing.header import Columns, Layout, find_layout, json_start
from timelines.importing.json_lines import parse_json_lines

HEAD_LINES = 30
MAX_LINE_LENGTH = 100_000
ENCODING_ADVICE = "Save the file as UTF-8, or name its encoding: --encoding cp1252, say, or utf-16."
QUOTE_ADVICE = "If quotes in this file are just text, add --plain-quotes."
GZIP_MAGIC = b"\x1f\x8b"
PROSE = ("display_name", "bio")
# Reading one of these as empty would show what should be hidden, so no row may leave it off.
GUARDS = ("is_private", "pending")

# The line it starts on, then its cells in the order of `Columns.names`, or why it has none.
Row = tuple[int, tuple[str, ...] | Invalid]


def read_rows(
    file: IO[bytes], columns: Columns, encoding: str, quotes: bool, note: Callable[[str], object]
) -> Iterator[Row]:
    buffered = io.BufferedReader(file)  # type: ignore[type-var]
    stream = gzip.GzipFile(fileobj=buffered) if buffered.peek(2)[:2] == GZIP_MAGIC else buffered
    try:
        text = io.TextIOWrapper(stream, encoding=encoding, errors="surrogateescape")
        yield from _parse(_lines(text), columns, quotes, note)
    except UnicodeError as error:
        raise Invalid(f"The file cannot be read as text ({error}). {ENCODING_ADVICE}") from None
    except (gzip.BadGzipFile, zlib.error, EOFError) as error:
        raise Invalid(f"The gzip file is damaged or cut short: {error}.") from None


def _lines(text: TextIO) -> Iterator[str]:
    while line := text.readline(MAX_LINE_LENGTH):
        if len(line) == MAX_LINE_LENGTH:
            raise Invalid(f"A line is over {MAX_LINE_LENGTH:,} characters long: {line[:60]!r}.")
        yield line


def _parse(
    lines: Iterator[str], columns: Columns, quotes: bool, note: Callable[[str], object]
) -> Iterator[Row]:
    head = list(islice(lines, HEAD_LINES))
    if head and "\0" in head[0]:
        raise UnicodeError("its first line has NUL bytes")
    if re.match(r"\s*\[\s*\{", "".join(head)):
        raise Invalid("The file is one JSON list. Write one object a line, as `jq -c '.[]'` does.")
    if (skipped := json_start(head, columns)) is not None:
        yield from parse_json_lines(chain(head[skipped:], lines), skipped, columns, note)
        return
    layout = find_layout(head, columns)
    if unknown := [name for name in layout.names if name not in ("", ESCAPED, *columns.names)]:
        note(columns.ignoring(unknown))
    flag = layout.names.index(ESCAPED) if ESCAPED in layout.names else len(layout.names)
    width = len(layout.names)
    # A column that the file lacks reads from one empty cell added to each row.
    places = [layout.names.index(name) if name in layout.names else width for name in columns.names]
    pick, header = itemgetter(*places), [*layout.names]
    named_width = max(place for place, name in enumerate(header) if name) + 1
    padding, is_export = [""] * (width + 1), ESCAPED in header
    guard = max((place for place, name in enumerate(header) if name in GUARDS), default=-1)
    reader = csv.reader(
        chain(head[layout.skipped :], lines),
        delimiter=layout.delimiter,
        skipinitialspace=layout.spaced,
        strict=True,
        quoting=csv.QUOTE_MINIMAL if quotes else csv.QUOTE_NONE,
    )
    while True:
        line = layout.skipped + reader.line_num + 1
        try:
            cells = next(reader)
        except StopIteration:
            return
        except csv.Error as error:
            last = layout.skipped + reader.line_num
            reach = f", which runs to line {last}," if last > line else ""
            yield (
                line,
                Invalid(f"The row{reach} has a stray or unclosed quote ({error}). {QUOTE_ADVICE}"),
            )
            continue
        if len(cells) > named_width and "".join(cells[named_width:]).strip():
            problem = f"The row has {len(cells)} cells, not {named_width}."
            yield (
                line,
                Invalid(f"{problem} Put quotes around text that holds {layout.delimiter!r}."),
            )
        elif not is_storable(whole := "".join(cells)):
            yield line, Invalid(f"The row has a NUL, or bytes that are not text. {ENCODING_ADVICE}")
        elif "\n" in whole and not is_export and _swallowed_rows(cells, layout, named_width):
            last = layout.skipped + reader.line_num
            yield (
                line,
                Invalid(f"A quote joins this row to those up to line {last}. {QUOTE_ADVICE}"),
            )
        elif len(cells) <= guard and whole.strip():
            problem = f"The row ends before its {header[guard]}."
            yield line, Invalid(f"{problem} Put quotes around text that has several lines.")
        elif whole.strip():
            if ("NULL" in whole or "\\N" in whole) and not is_export:
                cells = _without_nulls(cells, layout, columns)
            cells = cells[:width] + padding
            is_escaped = cells[flag] and cells[flag].strip().lower() == "true"
            yield line, pick(list(map(unescape_cell, cells)) if is_escaped else cells)


def _swallowed_rows(cells: list[str], layout: Layout, width: int) -> bool:
    """Some writers never quote. A cell whose lines each make a whole row came from one."""
    text = layout.delimiter.join(cells)
    rows = [line.split(layout.delimiter) for line in text.split("\n") if line]
    if any(len(row) != width for row in rows):
        return False
    if layout.delimiter == "\t":
        return True
    # Prose has commas, so there each line must also have a time in its place.
    places = [place for place, name in enumerate(layout.names) if name == "created_at"]
    return any(len({re.sub(r"\d+", "0", row[place]) for row in rows}) == 1 for place in places)


def _without_nulls(cells: list[str], layout: Layout, columns: Columns) -> list[str]:
    """A database's dump writes an empty value as `\\N` or `NULL`, which prose can say too."""

    def is_null(name: str, cell: str) -> bool:
        return name in columns.optional and cell in ((r"\N",) if name in PROSE else (r"\N", "NULL"))

    named = zip(layout.names, cells, strict=False)
    return ["" if is_null(name, cell) else cell for name, cell in named]
