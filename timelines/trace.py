"""One read of a feed: the meter that it is to charge, and a record of how it went."""

import time

from feedsite.limits import Meter
from graph.gate import Viewer
from timelines.candidates import Candidates, gather_candidates


class Trace:
    __slots__ = ("_lap_began", "_meter", "candidates", "seconds")

    def __init__(self, meter: Meter | None = None) -> None:
        self._meter, self._lap_began = meter, time.perf_counter()
        self.candidates: Candidates | None = None
        self.seconds: dict[str, float] = {}

    def take_meter(self) -> Meter | None:
        """Only the first round trip gets it, so a read that falls back is charged once."""
        meter, self._meter = self._meter, None
        return meter

    def gather(self, viewer: Viewer) -> Candidates:
        if self.candidates is None:
            self.candidates = gather_candidates(viewer, self.take_meter())
        return self.candidates

    def lap(self, stage: str) -> None:
        """Puts the time since the last lap down to that stage."""
        began, self._lap_began = self._lap_began, time.perf_counter()
        self.seconds[stage] = self.seconds.get(stage, 0.0) + self._lap_began - began
