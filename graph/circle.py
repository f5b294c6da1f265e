"""A reader and the accounts that they follow, as a set."""

from collections.abc import Collection, Iterator, Sequence
from typing import Protocol

import numpy as np

from feedsite.packing import holds

# Above this many follows, building a set costs more than all of a page's searches in the list.
MAX_HASHED = 1000


class Circle(Collection[int], Protocol):
    def intersection(self, ids: Collection[int], /) -> set[int]: ...


def circle_of(account_id: int, following: Sequence[int]) -> Circle:
    if len(following) <= MAX_HASHED:
        return {account_id, *following}
    return _WideCircle(account_id, following)


class _WideCircle:
    __slots__ = ("_account_id", "_ascending")

    def __init__(self, account_id: int, ascending: Sequence[int]) -> None:
        self._account_id, self._ascending = account_id, ascending

    def __contains__(self, id_: object) -> bool:
        return id_ == self._account_id or (isinstance(id_, int) and holds(self._ascending, id_))

    def __iter__(self) -> Iterator[int]:
        return iter([self._account_id, *self._ascending])

    def __len__(self) -> int:
        return len(self._ascending) + 1

    def intersection(self, ids: Collection[int], /) -> set[int]:
        followed, asked = np.asarray(self._ascending), np.fromiter(ids, np.int64, len(ids))
        nearest = followed.take(followed.searchsorted(asked), mode="clip")
        return set(asked[(nearest == asked) | (asked == self._account_id)].tolist())
