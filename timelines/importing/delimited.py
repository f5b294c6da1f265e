"""Reads the rows of a CSV or TSV file, and says what is wrong with each that is misshapen."""

import csv
import re
from collections.abc import Iterator
from operator import itemgetter

from feedsite.errors import Invalid
from feedsite.text import is_storable
from timelines.importing.escaping import ESCAPED, unescape_cell
from timelines.importing.header import Columns, Layout

ENCODING_ADVICE = "Save the file as UTF-8, or name its encoding: --encoding cp1252, say, or utf-16."
QUOTE_ADVICE = "If quotes in this file are just text, add --plain-quotes."
PROSE = ("display_name", "bio")
# Reading one of these as empty would show what should be hidden, so no row may leave it off.
GUARDS = ("is_private", "pending")

# The line it starts on, then its cells in the order of `Columns.names`, or why it has none.
Row = tuple[int, tuple[str, ...] | Invalid]


def parse_delimited(
    lines: Iterator[str], layout: Layout, columns: Columns, quotes: bool
) -> Iterator[Row]:
    shape = _Shape(layout, columns)
    reader = csv.reader(
        lines,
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
            problem = f"The row{reach} has a stray or unclosed quote ({error})."
            yield line, Invalid(f"{problem} {QUOTE_ADVICE}")
            continue
        whole = "".join(cells)
        if problem := shape.problem_of(cells, whole, layout.skipped + reader.line_num):
            yield line, Invalid(problem)
        elif whole.strip():
            yield line, shape.arrange(cells, whole)


class _Shape:
    """What the header says a row is like. `whole` is a row's cells, joined."""

    def __init__(self, layout: Layout, columns: Columns) -> None:
        names = layout.names
        self._layout, self._columns, self._width = layout, columns, len(names)
        self._is_export = ESCAPED in names
        self._named_width = max(place for place, name in enumerate(names) if name) + 1
        self._guard = max((place for place, name in enumerate(names) if name in GUARDS), default=-1)
        # A column that the file lacks reads from one empty cell added to each row.
        self._padding = [""] * (len(names) + 1)
        self._flag, *places = (
            names.index(name) if name in names else len(names) for name in (ESCAPED, *columns.names)
        )
        self._pick = itemgetter(*places)

    def problem_of(self, cells: list[str], whole: str, last_line: int) -> str:
        layout, width = self._layout, self._named_width
        if len(cells) > width and "".join(cells[width:]).strip():
            advice = f"Put quotes around text that holds {layout.delimiter!r}."
            return f"The row has {len(cells)} cells, not {width}. {advice}"
        if not is_storable(whole):
            return f"The row has a NUL, or bytes that are not text. {ENCODING_ADVICE}"
        if "\n" in whole and not self._is_export and _swallowed_rows(cells, layout, width):
            return f"A quote joins this row to those up to line {last_line}. {QUOTE_ADVICE}"
        if len(cells) <= self._guard and whole.strip():
            advice = "Put quotes around text that has several lines."
            return f"The row ends before its {layout.names[self._guard]}. {advice}"
        return ""

    def arrange(self, cells: list[str], whole: str) -> tuple[str, ...]:
        if ("NULL" in whole or "\\N" in whole) and not self._is_export:
            cells = _without_nulls(cells, self._layout, self._columns)
        cells = cells[: self._width] + self._padding
        if cells[self._flag] and cells[self._flag].strip().lower() == "true":
            cells = list(map(unescape_cell, cells))
        row: tuple[str, ...] = self._pick(cells)
        return row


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
