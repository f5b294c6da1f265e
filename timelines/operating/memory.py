"""What Redis's memory is used for."""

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
    """Summed over a cluster's masters."""
    nodes = link.nodes()
    by_kind = dict.fromkeys(NAMES.values(), 0.0)
    for node in nodes:
        sample_size, total = max(SAMPLE_SIZE // len(nodes), 1), node.call("DBSIZE")
        keys = [key for key in node.call_many(*[("RANDOMKEY",)] * sample_size) if key]
        sizes = node.attempt([("MEMORY", "USAGE", key) for key in keys])
        for key, size in zip(keys, sizes, strict=True):
            if isinstance(size, int):  # Unless it has just expired, or moved to another node.
                kind = NAMES.get(family_of(key), "other")
                by_kind[kind] = by_kind.get(kind, 0) + size * total / sample_size
    reports = [node.info("memory") | node.info("stats") for node in nodes]
    used, limit, evicted = (
        sum(int(report.get(name, 0)) for report in reports)
        for name in ("used_memory", "maxmemory", "evicted_keys")
    )
    return Memory(used, limit, evicted, by_kind)
