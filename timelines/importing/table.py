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
from timelines.importing.header import Columns, find_layout
from timelines.importing.json_lines import parse_json_lines

HEAD_LINES = 30
MAX_LINE_LENGTH = 100_000
ENCODING_ADVICE = "Save the file as UTF-8, or name its encoding: --encoding cp1252, say, or utf-16."
QUOTE_ADVICE = "If quotes in this file are just text, add --plain-quotes."
GZIP_MAGIC = b"\x1f\x8b"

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
    first = "".join(head).lstrip()[:2000]
    if first.startswith("{"):
        yield from parse_json_lines(chain(head, lines), columns, note)
        return
    if re.match(r"\[\s*\{", first):
        raise Invalid("The file is one JSON list. Write one object a line, as `jq -c '.[]'` does.")
    layout = find_layout(head, columns)
    if unknown := [name for name in layout.names if name not in ("", ESCAPED, *columns.names)]:
        note(columns.ignoring(unknown))
    flag = layout.names.index(ESCAPED) if ESCAPED in layout.names else len(layout.names)
    width = len(layout.names)
    # A column that the file lacks reads from one empty cell added to each row.
    places = [layout.names.index(name) if name in layout.names else width for name in columns.names]
    pick, header = itemgetter(*places), [*layout.names]
    named_width = max(place for place, name in enumerate(header) if name) + 1
    padding = [""] * (width + 1)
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
        elif "\n" in whole and layout.delimiter == "\t" and _swallowed_rows(cells, named_width):
            last = layout.skipped + reader.line_num
            yield (
                line,
                Invalid(f"A quote joins this row to those up to line {last}. {QUOTE_ADVICE}"),
            )
        elif whole.strip():
            cells = cells[:width] + padding
            is_escaped = cells[flag] and cells[flag].strip().lower() == "true"
            yield line, pick(list(map(unescape_cell, cells)) if is_escaped else cells)


def _swallowed_rows(cells: list[str], width: int) -> bool:
    """Many TSV writers never quote. A cell whose lines each make a whole row came from one."""
    return all(line.count("\t") == width - 1 for line in "\t".join(cells).split("\n") if line)
