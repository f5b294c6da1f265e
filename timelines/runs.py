"""A run of ids that is complete from some id upwards: what timelines and streams both are."""

from bisect import bisect_left
from collections.abc import Iterable, Sequence

import msgspec


class Run(msgspec.Struct, frozen=True, gc=False):
    ascending: Sequence[int]
    # Nothing from this id up is missing. Zero means that the run holds all history.
    floor: int

    @classmethod
    def of_newest(cls, newest_first: Sequence[int], asked_for: int) -> "Run":
        return cls(newest_first[::-1], newest_first[-1] if len(newest_first) == asked_for else 0)


def merge(runs: Iterable[Run], count: int, before: int, lowest: int) -> list[int]:
    """The newest ids that are below `before` and not below `lowest`."""
    merged: list[int] = []
    for run in runs:
        ids = run.ascending
        if not ids or ids[-1] < lowest:
            continue
        end = len(ids) if ids[-1] < before else bisect_left(ids, before)
        start = bisect_left(ids, lowest, max(end - count, 0), end)
        merged += ids[start:end]
        if end - start == count:
            lowest = ids[start]  # This run alone fills the page, so nothing older can count.
    merged.sort(reverse=True)
    return list(dict.fromkeys(merged))[:count]
