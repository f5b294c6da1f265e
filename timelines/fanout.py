"""Brings followers' timelines in line with one post: in if it is live, out if it is deleted.

Each step reads the post's present state, so steps can repeat and arrive in any order.
"""

from collections.abc import Sequence
from functools import partial
from itertools import pairwise

from feedsite.database import query, read_sql
from feedsite.ids import MAX_ID
from feedsite.keys import SHARDS
from feedsite.packing import ID_BYTES
from feedsite.redis import RedisUnavailable
from feedsite.replica import replica
from outbox.events import Message
from outbox.journal import note
from timelines import store
from timelines.metrics import SHARD_WRITES, WRITES, WRITTEN_BYTES, author_class

PLAN = "fanout.plan"
CHUNK = "fanout.chunk"

# Up to this many followers are served by the task that routed the post.
INLINE_AUDIENCE = 2000
CHUNK_SIZE = 5000
CHUNKS_PER_PLAN = 50

_SHARD_LABELS = [(str(shard),) for shard in range(SHARDS)]
_AUDIENCE = read_sql("timelines", "audience")
_CHUNK_ENDS = read_sql("timelines", "chunk_ends")


def first_plan(post_id: int, author_id: int) -> Message:
    return Message(PLAN, post_id, {"author": author_id, "after": 0})


def plan_chunks(message: Message) -> Sequence[Message]:
    """Cuts the next stretch of followers into ranges. Each becomes a row that is retried alone."""
    post_id, author_id, after = (
        message.subject_id,
        message.payload["author"],
        message.payload["after"],
    )
    parameters = {"author": author_id, "after": after, "size": CHUNK_SIZE, "most": CHUNKS_PER_PLAN}
    edges = [position for (position,) in replica.read(partial(query, _CHUNK_ENDS, parameters))]
    chunks = [_chunk(post_id, author_id, start, end) for start, end in pairwise(edges)]
    if len(chunks) < CHUNKS_PER_PLAN:
        return [*chunks, _chunk(post_id, author_id, edges[-1], MAX_ID)]
    return [Message(PLAN, post_id, {"author": author_id, "after": edges[-1]}), *chunks]


def run_chunk(message: Message) -> Sequence[Message]:
    post_id = message.subject_id
    (audience,) = replica.read(partial(query, _AUDIENCE, {"post": post_id, **message.payload}))
    write_timelines(post_id, *audience)
    return ()


def write_timelines(post_id: int, deleted: bool, followers: int, reader_ids: Sequence[int]) -> None:
    kind = author_class(followers)
    if deleted:
        WRITES.add(store.remove(post_id, reader_ids), kind, "removed")
        return
    try:
        pushed = store.push(post_id, reader_ids)
    except RedisUnavailable:
        WRITES.add(len(reader_ids), kind, "failed")
        raise
    WRITES.add(pushed.inserted, kind, "inserted")
    WRITES.add(pushed.duplicates, kind, "duplicate")
    WRITES.add(pushed.dropped, kind, "failed")
    WRITTEN_BYTES.add(pushed.inserted * ID_BYTES, kind)
    SHARD_WRITES.count([_SHARD_LABELS[id_ % SHARDS] for id_ in reader_ids])
    note(
        f"A chunk is done: {pushed.inserted:,} of its {len(reader_ids):,} timelines written."
        " Only those who have read lately have one."
    )


def _chunk(post_id: int, author_id: int, after: int, through: int) -> Message:
    return Message(CHUNK, post_id, {"author": author_id, "after": after, "through": through})
