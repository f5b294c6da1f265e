"""Reads a date and time as people and programs spell them, and never guesses between two."""

import re
from contextlib import suppress
from dataclasses import dataclass
from datetime import UTC, datetime, timedelta, tzinfo
from typing import Literal

from dateutil import parser

from feedsite.errors import Invalid
from feedsite.ids import EPOCH
from posts.moderation.reasons import FOR_GOOD

MAX_LENGTH = 80

_UNIX_SECONDS = re.compile(r"[0-9]{9,10}(\.[0-9]+)?")
_UNIX_MILLISECONDS = re.compile(r"[0-9]{12,13}")
# 202401311430 is also a count of milliseconds, and the parser reads 14.30 as 14:00:00.30.
_MISLEADING = re.compile(r"^(19|20)[0-9]{10}$|[ T][0-9]{1,2}(:?[0-9]{2})?\.[0-9]{1,2}(?![.0-9])")
_YEAR_FIRST = re.compile(r"[0-9]{4}\D")
# A bare number could be many things, and the parser reads "GMT+2" as two hours west.
_LOOSE_TRAP = re.compile(r"^[0-9]+([.,][0-9]+)?$|(GMT|UTC) ?[+-]0*:?0*[1-9]", re.IGNORECASE)
# The parser fills what is missing from a default; two defaults show whether it had to.
_DEFAULTS = (datetime(2000, 1, 1), datetime(2004, 3, 2))  # noqa: DTZ001

DateOrder = Literal["dmy", "mdy"]


@dataclass(frozen=True)
class TimeReader:
    zone: tzinfo = UTC
    order: DateOrder | None = None

    def read_optional(self, text: str, column: str) -> datetime | None:
        # The first day of year 1 is how Go and .NET write "no time".
        is_empty = not text.strip() or text.lstrip().startswith("0001-01-01")
        return None if is_empty else self.read(text, column)

    def read(self, text: str, column: str = "created_at") -> datetime:
        text = text.strip()
        if not text:
            raise Invalid(f"{column} is empty.")
        if _MISLEADING.search(text):
            raise _unreadable(text, column)
        if _UNIX_SECONDS.fullmatch(text):
            return EPOCH + timedelta(seconds=float(text))
        if _UNIX_MILLISECONDS.fullmatch(text):
            return EPOCH + timedelta(milliseconds=int(text))
        try:
            moment = datetime.fromisoformat(text)
        except ValueError:
            moment = self._read_loosely(text, column)
        moment = moment if moment.tzinfo else moment.replace(tzinfo=self.zone)
        if moment < EPOCH:
            raise Invalid(f"{column} is before 1970.")
        return min(moment, FOR_GOOD)  # Any later, and a zone's offset could pass the year 9999.

    def _read_loosely(self, text: str, column: str) -> datetime:
        if _YEAR_FIRST.match(text):
            day_first = [False]
        else:
            day_first = [True, False] if self.order is None else [self.order == "dmy"]
        readings: set[datetime] = set()
        with suppress(ValueError, OverflowError):
            if len(text) <= MAX_LENGTH and not _LOOSE_TRAP.search(text):
                readings = {_parse(text, first) for first in day_first}
        if len(readings) > 1:
            raise Invalid(
                f"{column} {text!r} could be day first or month first."
                " Run again with --date-order dmy or --date-order mdy."
            )
        if not readings:
            raise _unreadable(text, column)
        return readings.pop()


def _unreadable(text: str, column: str) -> Invalid:
    return Invalid(
        f"{column} {text[:MAX_LENGTH]!r} is not a whole date with a known time zone."
        " Write it like 2024-01-31T09:30:00Z."
    )


def _parse(text: str, day_first: bool) -> datetime:
    one, other = (
        parser.parse(text, default=default, dayfirst=day_first, tzinfos=_zone)
        for default in _DEFAULTS
    )
    if one != other:
        raise ValueError("part of the date is missing")
    return one


def _zone(name: str | None, offset: int | None) -> int | None:
    if name and offset is None:
        raise ValueError("an abbreviation such as CST means different zones in different places")
    return offset
