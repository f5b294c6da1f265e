"""Keeps a spreadsheet from running an exported cell, in a way that an import undoes exactly.

A row says in a column of its own whether it is escaped, so no one else's file is ever unescaped.
"""

import re
from collections.abc import Sequence

ESCAPED = "escaped"

_FORMULA = re.compile(r"[\s']*[=+\-@＝＋－＠]")  # noqa: RUF001
# A reader of lines would change a carriage return, and a tab can look like a cell's end.
_CODES = {"\\": "\\\\", "\r": "\\r", "\t": "\\t"}
_ENCODING = str.maketrans(_CODES)
_CODE = re.compile(r"\\[\\rt]")
_DECODED = {code: character for character, code in _CODES.items()}


def escape_row(cells: Sequence[str]) -> list[str]:
    """Adds the cell for the column `ESCAPED`."""
    if not any("\r" in cell or "\t" in cell or _FORMULA.match(cell) for cell in cells):
        return [*cells, ""]
    coded = [cell.translate(_ENCODING) for cell in cells]
    return [*(f"'{cell}" if _FORMULA.match(cell) else cell for cell in coded), "true"]


def unescape_cell(cell: str) -> str:
    bare = cell.removeprefix("'") if _FORMULA.match(cell) else cell
    return _CODE.sub(lambda code: _DECODED[code[0]], bare)
