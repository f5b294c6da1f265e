"""64-bit ids: milliseconds since 1970, then 20 bits of a PostgreSQL sequence.

PostgreSQL makes them (`feed_id`), so there is one clock and nothing to configure per host.
"""

import re
from datetime import UTC, datetime, timedelta
from typing import Annotated

from django.db import models
from msgspec import Meta

SEQUENCE_BITS = 20
MAX_ID = 2**63 - 1
USER = "u_"
POST = "p_"
EPOCH = datetime(1970, 1, 1, tzinfo=UTC)

# Strings as the API gives them, with the examples that its schema shows.
UserId = Annotated[str, Meta(examples=["u_1886276001200000007"])]
PostId = Annotated[str, Meta(examples=["p_1886276730481541119"])]
Time = Annotated[
    str, Meta(examples=["2027-01-02T12:41:11.459Z"], extra_json_schema={"format": "date-time"})
]

_DIGITS = re.compile(r"[1-9][0-9]{0,18}")


class NewId(models.Func):
    """A fresh id for the present moment."""

    template = "feed_id(clock_timestamp())"
    output_field = models.BigIntegerField()
    allowed_default = True


class NextVersion(models.Func):
    """A version above the given one that has never been used, even before a database restore."""

    function = "feed_next_version"
    arity = 1
    output_field = models.BigIntegerField()


def creation_time_field() -> "models.GeneratedField":
    """`created_at`, derived from the id so that the two can never order rows differently."""
    return models.GeneratedField(
        expression=models.Func("id", function="feed_id_time", output_field=models.DateTimeField()),
        output_field=models.DateTimeField(),
        db_persist=True,
    )


def first_id_at(moment: datetime) -> int:
    return (moment - EPOCH) // timedelta(milliseconds=1) << SEQUENCE_BITS


def id_time(id_: int) -> datetime:
    return EPOCH + timedelta(milliseconds=id_ >> SEQUENCE_BITS)


def parse_number(digits: str) -> int | None:
    return int(digits) if _DIGITS.fullmatch(digits) and int(digits) <= MAX_ID else None


def parse_id(text: str, prefix: str) -> int | None:
    return parse_number(text.removeprefix(prefix)) if text.startswith(prefix) else None


def format_time(moment: datetime) -> str:
    return moment.astimezone(UTC).isoformat(timespec="milliseconds").replace("+00:00", "Z")
