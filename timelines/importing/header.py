"""Finds a file's delimiter and columns from its first lines."""

import csv
import re
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass

from feedsite.errors import Invalid

DELIMITERS = "\t,;|"
# Cells that give away a header with other names than ours, which must not be loaded as a row.
_HEADER_WORD = re.compile(
    r"(_?((follow(er|ee|ed|ing)?|source|target|src|dst|from|to|user|friend|account)s?|id))+"
)


@dataclass(frozen=True)
class Columns:
    required: tuple[str, ...]
    optional: tuple[str, ...] = ()
    header_is_optional: bool = False

    @property
    def names(self) -> tuple[str, ...]:
        return self.required + self.optional

    def are_among(self, names: Sequence[str]) -> bool:
        return set(self.required) <= set(names)

    def ignoring(self, unknown: Sequence[str]) -> str:
        return f"Ignoring the columns {', '.join(unknown)}. Known: {', '.join(self.names)}."


@dataclass(frozen=True)
class Layout:
    delimiter: str
    # The file's columns, in its order.
    names: Sequence[str]
    # How many lines come before the first row.
    skipped: int
    spaced: bool


def find_layout(head: Sequence[str], columns: Columns) -> Layout:
    for number, line in enumerate(head, start=1):
        for delimiter in DELIMITERS:
            names = _names(line, delimiter)
            if columns.are_among(names):
                for name in columns.names:
                    if names.count(name) > 1:
                        raise Invalid(f"Line {number} names the column {name} twice.")
                return Layout(delimiter, names, number, f"{delimiter} " in line)
    if columns.header_is_optional and (layout := _without_header(head, columns)):
        return layout
    first = next((line.strip() for line in head if line.strip()), None)
    raise Invalid(
        f"No header with the columns {', '.join(columns.required)} was found: "
        + ("the file is empty." if first is None else f"the file begins {first[:100]!r}.")
    )


def _without_header(head: Sequence[str], columns: Columns) -> Layout | None:
    def fits(line: str, delimiter: str) -> bool:
        return len([cell for cell in _cells(line, delimiter) if cell]) == len(columns.required)

    votes = Counter(delimiter for line in head for delimiter in DELIMITERS if fits(line, delimiter))
    if not votes:
        return None
    ((delimiter, _),) = votes.most_common(1)
    for skipped, line in enumerate(head):
        if line.strip() and not line.startswith(("#", "sep=")):
            later = [other for other in head[skipped + 1 :] if fits(other, delimiter)]
            if fits(line, delimiter) and _is_no_row(line, later, delimiter):
                return None
            return Layout(delimiter, columns.required, skipped, spaced=True)
    return None


def _is_no_row(line: str, later: Sequence[str], delimiter: str) -> bool:
    """It has a header's words, or has words above numbers, or spaces above cells with none."""

    def shape(row: str) -> list[tuple[bool, bool]]:
        cells = (cell.strip() for cell in _cells(row, delimiter) if cell)
        return [(not cell.isdigit(), " " in cell) for cell in cells]

    shapes = [cell for row in later for cell in shape(row)]
    is_unlike = bool(shapes) and max(shape(line)) > max(shapes) and min(shape(line))[0]
    return is_unlike or all(map(_HEADER_WORD.fullmatch, filter(None, _names(line, delimiter))))


def json_start(head: Sequence[str], columns: Columns) -> int | None:
    """How many lines come before the first object, if the file is JSON Lines."""
    for skipped, line in enumerate(head):
        if re.match(r'\s*\{\s*("|$)', line):
            return skipped
        if any(columns.are_among(_names(line, each)) for each in DELIMITERS):
            break
    return None


def column_name(written: str) -> str:
    """`Created At`, `createdAt` and `created-at` all name `created_at`."""
    return "_".join(re.findall(r"[^\W_]+", re.sub(r"(?<=[a-z])(?=[A-Z])", " ", written).lower()))


def _names(line: str, delimiter: str) -> list[str]:
    return list(map(column_name, _cells(line, delimiter)))


def _cells(line: str, delimiter: str) -> list[str]:
    try:
        return next(csv.reader([line], delimiter=delimiter, skipinitialspace=True), [])
    except csv.Error:
        return []
