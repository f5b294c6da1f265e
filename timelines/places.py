"""What feed cursors hold."""

from collections.abc import Iterable
from itertools import accumulate, pairwise

import msgspec

from feedsite.ids import MAX_ID

# Keeps a cursor near 2 KB. Ids beyond it are forgotten, and may be served again.
MAX_SERVED = 300


class PollPlace(msgspec.Struct, array_like=True, frozen=True, gc=False):
    """The highest id seen would not do, because a lower id can be delivered later."""

    # Nothing up to this id is an arrival any more.
    mark: int
    # The ids above the mark that the reader has had, as gaps, which pack smaller.
    served_gaps: list[int]
    # While one poll is spread over several pages: where it goes on, and the mark it will end with.
    before: int = MAX_ID
    next_mark: int = 0

    @classmethod
    def of(
        cls, mark: int, served: Iterable[int], before: int = MAX_ID, next_mark: int = 0
    ) -> "PollPlace":
        kept = sorted([id_ for id_ in served if id_ > mark])[-MAX_SERVED:]
        return cls(mark, [high - low for low, high in pairwise([mark, *kept])], before, next_mark)

    def served(self) -> set[int]:
        return {self.mark + distance for distance in accumulate(self.served_gaps)}


class WalkPlace(msgspec.Struct, array_like=True, frozen=True, gc=False, tag="c"):
    """A chronological walk. It carries its first page's poll place to every later page."""

    before: int
    poll: PollPlace


class RankedPlace(msgspec.Struct, array_like=True, frozen=True, gc=False, tag="r"):
    token: bytes
    offset: int
    # The range of the snapshot's candidates. `oldest` is 0 if they were the whole feed.
    newest: int
    oldest: int
    poll: PollPlace
