"""Reads a CSV, TSV or JSON Lines file, gzipped or not, as a stream of numbered rows."""

import gzip
import io
import re
import zlib
from collections.abc import Callable, Iterator
from itertools import chain, islice
from typing import IO, TextIO

from feedsite.errors import Invalid
from timelines.importing.delimited import ENCODING_ADVICE, Row, parse_delimited
from timelines.importing.escaping import ESCAPED
from timelines.importing.header import Columns, find_layout, json_start
from timelines.importing.json_lines import parse_json_lines

HEAD_LINES = 30
MAX_LINE_LENGTH = 100_000
GZIP_MAGIC = b"\x1f\x8b"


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
    yield from parse_delimited(chain(head[layout.skipped :], lines), layout, columns, quotes)
