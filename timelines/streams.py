"""Authors' streams: their newest post ids, cached under a version that each post raises.

A stream is never changed in place, so any copy with a high enough version is right, whether it
is in Redis, in a Redis that went back in time, or in this process.
"""

from collections.abc import Mapping
from contextlib import suppress

import msgspec
from django.conf import settings

from feedsite.keys import KeyFamily
from feedsite.packing import pack_ids, unpack_ids
from feedsite.redis import RedisUnavailable, jittered, link
from graph.follows import MAX_FOLLOWING
from posts.reading import newest_post_ids
from timelines.runs import Run

STREAMS = KeyFamily("s")
TTL_SECONDS = 24 * 3600
MAX_KEPT_IN_PROCESS = MAX_FOLLOWING


class _Stream(msgspec.Struct, frozen=True, gc=False):
    version: int
    run: Run


_kept: dict[int, _Stream] = {}


def open_stream(author_id: int, version: int, cached: bytes | None) -> Run:
    """Takes what Redis held under the author's key, and goes to PostgreSQL if it is too old."""
    if cached:
        stored = unpack_ids(cached)
        if stored[0] >= version:
            return Run(stored[2:], stored[1])
    size = settings.FEED_TIMELINE_SIZE
    run = Run.of_newest(newest_post_ids(author_id, size), size)
    with suppress(RedisUnavailable):
        value = pack_ids([version, run.floor, *run.ascending])
        link.call("SET", STREAMS.of(author_id), value, "EX", jittered(TTL_SECONDS))
    return Run(unpack_ids(pack_ids(run.ascending)), run.floor)


def shared_streams(versions: Mapping[int, int]) -> list[Run]:
    """Streams of pulled authors. Many readers want the same few, so the process keeps them."""
    runs, missing = [], []
    for author_id, version in versions.items():
        kept = _kept.get(author_id)
        if kept is not None and kept.version >= version:
            runs.append(kept.run)
        else:
            missing.append(author_id)
    if missing:
        if len(_kept) + len(missing) > MAX_KEPT_IN_PROCESS:
            _kept.clear()
        values = link.call("MGET", *STREAMS.of_each(missing))
        for author_id, cached in zip(missing, values, strict=True):
            run = open_stream(author_id, versions[author_id], cached)
            _kept[author_id] = _Stream(versions[author_id], run)
            runs.append(run)
    return runs
