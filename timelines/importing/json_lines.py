"""Reads JSON Lines into the same rows of text as a CSV file gives."""

from collections.abc import Callable, Iterable, Iterator
from functools import lru_cache

import msgspec

from feedsite.errors import Invalid
from timelines.importing.header import Columns, column_name

MAX_UNKNOWN_NAMED = 50

_decode = msgspec.json.Decoder(dict[str, msgspec.Raw]).decode
_name_of = lru_cache(maxsize=256)(column_name)


def parse_json_lines(
    lines: Iterable[str], skipped: int, columns: Columns, note: Callable[[str], object]
) -> Iterator[tuple[int, tuple[str, ...] | Invalid]]:
    unknown: set[str] = set()
    for number, line in enumerate(lines, start=skipped + 1):
        if not line.strip():
            continue
        try:
            cells = {_name_of(key): _as_text(value) for key, value in _decode(line).items()}
        except (msgspec.DecodeError, UnicodeError, RecursionError) as error:
            yield (
                number,
                Invalid(f"The line is not one JSON object in the file's encoding: {error}."),
            )
            continue
        if (new := cells.keys() - columns.names - unknown) and len(unknown) < MAX_UNKNOWN_NAMED:
            unknown |= new
            note(columns.ignoring(sorted(new)))
        if missing := [name for name in columns.required if name not in cells]:
            yield number, Invalid(f"The object has no {' and no '.join(missing)}.")
        else:
            yield number, tuple(cells.get(name, "") for name in columns.names)


def _as_text(value: msgspec.Raw) -> str:
    """Numbers, lists and objects stay as they were written."""
    written = bytes(value)
    if written.startswith(b'"'):
        return msgspec.json.decode(written, type=str)
    return "" if written == b"null" else written.decode()
