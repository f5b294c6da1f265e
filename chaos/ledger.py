"""What was acknowledged, what was broken when, and every promise seen to fail."""

import math
import time
from collections import Counter
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field


@dataclass
class Written:
    """A post. Its text is its name and its version, so a reader can tell an old one."""

    post_id: str
    name: str
    # When each version was acknowledged.
    versions: list[float]
    removed_at: float = math.inf


@dataclass
class Outage:
    server: str
    began: float
    ended: float = math.inf


@dataclass
class Ledger:
    posts: dict[str, Written] = field(default_factory=dict)
    outages: list[Outage] = field(default_factory=list)
    violations: list[str] = field(default_factory=list)
    counts: Counter[str] = field(default_factory=Counter)

    def violate(self, what: str) -> None:
        self.violations.append(what)
        if len(self.violations) <= 10:
            print(f"  VIOLATION: {what}", flush=True)

    @contextmanager
    def outage_of(self, server: str) -> Iterator[None]:
        self.outages.append(outage := Outage(server, time.monotonic()))
        yield
        outage.ended = time.monotonic()

    def was_out(self, servers: set[str], began: float, ended: float) -> bool:
        return any(
            o.server in servers and o.began <= ended and began <= o.ended for o in self.outages
        )
