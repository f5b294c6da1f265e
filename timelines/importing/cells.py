"""Reads the kinds of cell that several importers have."""

from datetime import datetime

from feedsite.errors import Invalid
from feedsite.ids import SEQUENCE_BITS, first_id_at, id_time, parse_id
from feedsite.text import check_external_id
from posts.content import check_post_time
from timelines.importing.times import TimeReader

YES = ("true", "t", "yes", "y", "1")
NO = ("false", "f", "no", "n", "0", "")


def read_name(cell: str, column: str) -> str:
    return check_external_id(cell.strip(), column)


def read_flag(cell: str, column: str) -> bool:
    word = cell.strip().lower()
    if word not in YES and word not in NO:
        raise Invalid(f"{column} must be true or false, not {cell[:40]!r}.")
    return word in YES


def read_own_id(cell: str, prefix: str) -> int | None:
    """The id that an exported row had, which it keeps."""
    if not cell.strip():
        return None
    if (id_ := parse_id(cell.strip(), prefix)) is None:
        raise Invalid(f"feedsite_id looks like {prefix}123, not {cell[:40]!r}.")
    check_post_time(id_time(id_))
    return id_


def read_past_time(times: TimeReader, cell: str) -> datetime | None:
    if moment := times.read_optional(cell, "created_at"):
        check_post_time(moment)
    return moment


def position_at(moment: datetime, line: int) -> int:
    """Orders a follow, block or mute among others of the same moment as the file does."""
    return first_id_at(moment) + line % (1 << SEQUENCE_BITS)


def read_reason(cell: str) -> str:
    """A table that keeps a flag there says `false` of everyone in good standing."""
    return "" if cell.lower() in NO else cell
