"""Keyset paging for plain lists."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Generic, TypeVar

from feedsite import cursors
from feedsite.ids import MAX_ID

DEFAULT_LIMIT = 20
MAX_LIMIT = 50

Item = TypeVar("Item")


@dataclass(frozen=True)
class Page(Generic[Item]):
    items: list[Item]
    next_cursor: str | None

    @property
    def has_more(self) -> bool:
        return self.next_cursor is not None


@dataclass(frozen=True)
class Paging:
    """One request for a page. `scope` names the list and its reader."""

    scope: str
    cursor: str | None
    limit: int

    def position(self, start: int = MAX_ID) -> int:
        return cursors.unseal(self.cursor, int, self.scope) if self.cursor else start

    def next_cursor(self, positions: Sequence[int]) -> str | None:
        """Takes the positions of up to `limit + 1` rows; the extra one shows that more follow."""
        if len(positions) <= self.limit:
            return None
        return cursors.seal(positions[self.limit - 1], self.scope)
