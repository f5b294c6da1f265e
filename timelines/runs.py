"""A run of ids that is complete from some id upwards: what timelines and streams both are."""

from collections.abc import Sequence

import msgspec


class Run(msgspec.Struct, frozen=True, gc=False):
    ascending: Sequence[int]
    # Nothing from this id up is missing. Zero means that the run holds all history.
    floor: int

    @classmethod
    def of_newest(cls, newest_first: Sequence[int], asked_for: int) -> "Run":
        return cls(newest_first[::-1], newest_first[-1] if len(newest_first) == asked_for else 0)
