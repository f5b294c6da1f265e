"""Multiplies the measured costs up to larger sites. docs/sizing.md gives the assumptions."""

from bench.costs import LOG, REDIS_TRAFFIC, TIERS, Costs
from bench.fanout import FOLLOWERS_EACH
from bench.mixed import MIX
from bench.report import figure, heading
from timelines.store import MAX_AGE

DAILY_READERS = (100_000, 1_000_000, 40_000_000, 500_000_000)
# For each daily reader: 100,000 reads and 7,000 posts a second at 40 million.
PEAK_READS, PEAK_POSTS = 100_000 / 40e6, 7000 / 40e6
PEAK_TO_MEAN = 3
BUSY_SHARE = 0.5
DAY = 24 * 3600


def print_sizing(costs: Costs) -> None:
    heading("Sizing for " + ", ".join(f"{readers:,}" for readers in DAILY_READERS) + " readers")
    for name, for_each in _for_each_reader(costs).items():
        figure(name, "".join(f"{_rounded(for_each * readers):>11}" for readers in DAILY_READERS))


def _for_each_reader(costs: Costs) -> dict[str, float]:
    peak = {"read": PEAK_READS, "post": PEAK_POSTS}
    peak |= {kind: PEAK_READS * MIX[kind] / MIX["read"] for kind in ("like", "follow")}
    peak["rebuild"] = peak["follow"] + PEAK_TO_MEAN / MAX_AGE.total_seconds()
    daily = {kind: rate / PEAK_TO_MEAN * DAY for kind, rate in peak.items()}

    def at_peak(resource: str) -> float:
        return sum(rate * costs.each[kind][resource] for kind, rate in peak.items())

    row = costs.row_bytes
    stored = row["account"] + FOLLOWERS_EACH * (row["follow"] + row["affinity"])
    stored += 365 * (
        daily["post"] * row["post"] + daily["like"] * (row["like"] + row["interaction"])
    )
    return {
        "reads a second at the peak": PEAK_READS,
        "posts a second at the peak": PEAK_POSTS,
        **{f"cores for {tier}": at_peak(tier) / BUSY_SHARE for tier in TIERS},
        "Redis, GB": (costs.reader_bytes + daily["post"] * costs.cached_post_bytes) / 1e9,
        "PostgreSQL after a year, GB": stored / 1e9,
        "write-ahead log, MB a second": at_peak(LOG) / 1e6,
        "to clients, Mbit a second": PEAK_READS * costs.page_bytes * 8 / 1e6,
        "to and from Redis, Mbit a second": at_peak(REDIS_TRAFFIC) * 8 / 1e6,
    }


def _rounded(value: float) -> str:
    two_figures = float(f"{value:.2g}")
    return f"{two_figures:,.0f}" if two_figures >= 10 else f"{two_figures:g}"
