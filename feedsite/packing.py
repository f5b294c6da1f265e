"""Sorted ids as 8 bytes each, read in place: the form that Redis and the read path share."""

from array import array
from bisect import bisect_left
from collections.abc import Iterable, Sequence
from typing import cast

ID_BYTES = 8


def pack_ids(ids: Iterable[int]) -> bytes:
    return array("q", ids).tobytes()


def unpack_ids(packed: bytes, offset: int = 0) -> Sequence[int]:
    return cast("Sequence[int]", memoryview(packed)[offset:].cast("q"))


def holds(ascending: Sequence[int], wanted: int) -> bool:
    index = bisect_left(ascending, wanted)
    return index < len(ascending) and ascending[index] == wanted
