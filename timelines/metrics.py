"""What delivering and reading are counted by."""

from django.conf import settings
from prometheus_client import Histogram

from feedsite.api.middleware import LATENCY_BUCKETS
from outbox.tallies import Tally, Timings
from timelines.routing import SMALL_AUDIENCE

READ_SECONDS = Histogram(
    "feed_read_seconds",
    "Time to read a feed page, by the order served and the slowest source of its candidates.",
    ["mode", "source"],
    buckets=LATENCY_BUCKETS,
)
READ_BYTES = Tally(
    "feed_read_bytes",
    "Of the ids that reads merged, by how their authors reach readers.",
    ["author_class"],
)
SQL_READS = Tally("feed_sql_reads", "Reads of feed candidates from PostgreSQL.", ["outcome"])

ROUTED = Tally("feed_posts_routed", "Posts, by their route.", ["author_class", "route", "reason"])
WRITES = Tally(
    "feed_timeline_writes",
    "Writes to timelines and streams: inserted, duplicate, removed or failed.",
    ["author_class", "outcome"],
)
WRITTEN_BYTES = Tally("feed_written_bytes", "Added to timelines and streams.", ["author_class"])
SHARD_WRITES = Tally("feed_shard_writes", "Timelines that fan-out addressed.", ["shard"])
DELIVERY_SECONDS = Timings(
    "feed_delivery_seconds", "From a post's commit to its last timeline, or its stream.", ["tasks"]
)


def author_class(followers: int) -> str:
    if followers >= settings.FEED_PULL_THRESHOLD:
        return "celebrity"
    return "large" if followers > SMALL_AUDIENCE else "small"
