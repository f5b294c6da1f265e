"""One read of a feed: the meter that it is to charge, and a record of how it went."""

import time
from functools import cache

from feedsite.limits import Meter
from graph.gate import Viewer
from graph.passes import Keeper
from timelines.candidates import Candidates, gather_candidates
from timelines.metrics import READ_SECONDS

_seconds_of = cache(READ_SECONDS.labels)


class Trace:
    __slots__ = ("_began", "_keeper", "_lap_began", "_meter", "candidates", "seconds")

    def __init__(self, meter: Meter | None = None, keeper: Keeper | None = None) -> None:
        self._meter, self._keeper = meter, keeper
        self._began = self._lap_began = time.perf_counter()
        self.candidates: Candidates | None = None
        self.seconds: dict[str, float] = {}

    def take_meter(self) -> Meter | None:
        """Only the first round trip gets it, so a read that falls back is charged once."""
        meter, self._meter = self._meter, None
        return meter

    def gather(self, viewer: Viewer) -> Candidates:
        if self.candidates is None:
            self.candidates = gather_candidates(viewer, self.take_meter(), self._keeper)
        return self.candidates

    def lap(self, stage: str) -> None:
        """Puts the time since the last lap down to that stage."""
        began, self._lap_began = self._lap_began, time.perf_counter()
        self.seconds[stage] = self.seconds.get(stage, 0.0) + self._lap_began - began

    def finish(self, mode: str) -> None:
        source = self.candidates.source if self.candidates else "snapshot"
        _seconds_of(mode, source).observe(time.perf_counter() - self._began)
