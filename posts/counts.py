"""Like, reply and repost counts. A change commits as a row of its own, and a worker adds it in."""

from collections import Counter
from collections.abc import Iterable, Sequence
from typing import Literal

from feedsite.database import execute, id_array, query, read_sql
from outbox.events import Message, emit
from posts.records import POSTS

COUNTS_CHANGED = "post.counts_changed"

_RECORD = read_sql("posts", "record_count_changes")
_EXACT = read_sql("posts", "exact_counts")
_FOLD = read_sql("posts", "fold_counts")


def change_counts(
    kind: Literal["likes", "replies", "reposts"], post_ids: Iterable[int | None], step: int
) -> None:
    if times := Counter(post_id for post_id in post_ids if post_id):
        changes = id_array(count * step for count in times.values())
        execute(_RECORD, {"kind": kind, "posts": id_array(times), "changes": changes})
        emit(*(Message(COUNTS_CHANGED, post_id) for post_id in times))


def fold_counts(message: Message) -> Sequence[Message]:
    """Takes every waiting change of the post, so most events of a burst find nothing left to do."""
    (counts,) = query(_FOLD, {"post": message.subject_id})
    POSTS.refresh_unless(
        message.subject_id,
        lambda post: (post.like_count, post.reply_count, post.repost_count) == counts,
    )
    return ()


def exact_counts(post_id: int) -> tuple[int, int, int]:
    """Likes, replies and reposts, with the changes that no worker has added in yet."""
    ((likes, replies, reposts),) = query(_EXACT, {"post": post_id})
    return likes, replies, reposts
