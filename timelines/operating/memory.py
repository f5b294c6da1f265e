"""What Redis's memory is used for."""

from collections import Counter
from dataclasses import dataclass

from feedsite.keys import family_of
from feedsite.redis import link

SAMPLE_SIZE = 300
NAMES = {
    "t": "timelines",
    "s": "streams",
    "p": "posts",
    "e": "posts",
    "u": "profiles",
    "c": "contexts",
    "m": "marks",
    "o": "snapshots",
    "a": "passes",
    "g": "passes",
    "r": "rate_limits",
}


@dataclass(frozen=True)
class Memory:
    used_bytes: int
    limit_bytes: int
    evicted_keys: int
    # Estimated from a sample of keys.
    bytes_by_kind: dict[str, float]


def measure_memory() -> Memory:
    memory, total = link.info("memory"), link.call("DBSIZE")
    keys = [key for key in link.call_many(*[("RANDOMKEY",)] * SAMPLE_SIZE) if key]
    sizes = link.call_many(*(("MEMORY", "USAGE", key) for key in keys)) if keys else []
    by_kind: Counter[str] = Counter(dict.fromkeys(NAMES.values(), 0))
    for key, size in zip(keys, sizes, strict=True):
        by_kind[NAMES.get(family_of(key), "other")] += size or 0
    return Memory(
        int(memory["used_memory"]),
        int(memory.get("maxmemory", 0)),
        int(link.info("stats")["evicted_keys"]),
        {kind: size * total / SAMPLE_SIZE for kind, size in by_kind.items()},
    )
