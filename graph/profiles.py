"""What showing and judging a post needs to know of its author, cached by account id."""

import math
from collections.abc import Sequence

import msgspec

from feedsite.database import Row, id_array, query
from feedsite.ids import USER, UserId
from feedsite.keys import KeyFamily
from outbox.cache import RecordCache

AUTHOR_COLUMNS = ", ".join(
    f"author.{name}"
    for name in (
        *("id", "handle", "display_name", "avatar_url"),
        *("is_private", "suspended_until", "deleted_at"),
    )
)


class ShortProfile(msgspec.Struct, frozen=True, gc=False):
    user_id: UserId
    handle: str
    display_name: str
    avatar_url: str | None
    is_private: bool


class Author(msgspec.Struct, array_like=True, frozen=True, gc=False):
    id: int
    profile: ShortProfile
    is_private: bool
    # A Unix time, so that a suspension ends without anyone having to act.
    hidden_until: float


def author_from(row: Row) -> Author:
    """Takes the values of AUTHOR_COLUMNS."""
    id_, handle, display_name, avatar_url, is_private, suspended_until, deleted_at = row
    hidden_until = math.inf if deleted_at else suspended_until.timestamp() if suspended_until else 0
    profile = ShortProfile(f"{USER}{id_}", handle, display_name, avatar_url, is_private)
    return Author(id_, profile, is_private, hidden_until)


def _load(ids: Sequence[int]) -> dict[int, Author]:
    rows = query(
        f"SELECT {AUTHOR_COLUMNS} FROM graph_account AS author"
        " WHERE id = ANY((SELECT %(ids)s::bigint[])::bigint[])",
        {"ids": id_array(ids)},
    )
    return {row[0]: author_from(row) for row in rows}


PROFILES = RecordCache("profiles", KeyFamily("u"), Author, _load)
