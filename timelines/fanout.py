"""Brings followers' timelines in line with one post: in if it is live, out if it is deleted.

Each step reads the post's present state, so steps can repeat and arrive in any order.
"""

from collections.abc import Sequence
from itertools import pairwise

from prometheus_client import Counter

from feedsite.database import query, read_sql
from feedsite.ids import MAX_ID
from outbox.events import Message
from outbox.journal import note
from timelines import store

PLAN = "fanout.plan"
CHUNK = "fanout.chunk"

# Up to this many followers are served by the task that routed the post.
INLINE_AUDIENCE = 2000
CHUNK_SIZE = 5000
CHUNKS_PER_PLAN = 50

WRITES = Counter("feed_timeline_writes", "Timeline writes by outcome.", ["outcome"])

_AUDIENCE = read_sql("timelines", "audience")
_CHUNK_ENDS = read_sql("timelines", "chunk_ends")


def fan_out(post_id: int, author_id: int, followers: int) -> Sequence[Message]:
    if followers > INLINE_AUDIENCE:
        return [Message(PLAN, post_id, {"author": author_id, "after": 0})]
    return run_chunk(_chunk(post_id, author_id, 0, MAX_ID))


def plan_chunks(message: Message) -> Sequence[Message]:
    """Cuts the next stretch of followers into ranges. Each becomes a row that is retried alone."""
    post_id, author_id, after = (
        message.subject_id,
        message.payload["author"],
        message.payload["after"],
    )
    parameters = {"author": author_id, "after": after, "size": CHUNK_SIZE, "most": CHUNKS_PER_PLAN}
    edges = [position for (position,) in query(_CHUNK_ENDS, parameters)]
    chunks = [_chunk(post_id, author_id, start, end) for start, end in pairwise(edges)]
    if len(chunks) < CHUNKS_PER_PLAN:
        return [*chunks, _chunk(post_id, author_id, edges[-1], MAX_ID)]
    return [Message(PLAN, post_id, {"author": author_id, "after": edges[-1]}), *chunks]


def run_chunk(message: Message) -> Sequence[Message]:
    post_id = message.subject_id
    ((deleted, reader_ids),) = query(_AUDIENCE, {"post": post_id, **message.payload})
    if deleted:
        WRITES.labels("removed").inc(store.remove(post_id, reader_ids))
    else:
        pushed = store.push(post_id, reader_ids)
        WRITES.labels("inserted").inc(pushed.inserted)
        WRITES.labels("duplicate").inc(pushed.duplicates)
        note(
            f"A chunk is done: {pushed.inserted:,} of its {len(reader_ids):,} timelines written."
            " Only followers who have read lately have one."
        )
    return ()


def _chunk(post_id: int, author_id: int, after: int, through: int) -> Message:
    return Message(CHUNK, post_id, {"author": author_id, "after": after, "through": through})
