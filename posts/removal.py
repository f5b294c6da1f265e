"""Deleting posts: one that its author deletes, or all of a deleted account's."""

from collections.abc import Sequence

from django.db import transaction

from feedsite.database import Row, id_array, query, read_sql
from feedsite.redis import link
from graph.accounts import lock_accounts
from outbox.events import Message, emit
from outbox.invalidation import MAX_REPORTED
from posts.counts import change_counts
from posts.interactions import announce_interaction
from posts.marks import MARKS
from posts.moderation.evidence import release_evidence
from posts.reading import newest_post_ids
from posts.records import POSTS

POST_DELETED = "post.deleted"
ERASE_CONTENT = "account.erase_content"
# Small enough that its invalidations do not make every reader go around the cache.
BATCH_SIZE = MAX_REPORTED // 2

_DELETE = read_sql("posts", "delete")
_ERASE_LIKES = read_sql("posts", "erase_likes")


@transaction.atomic
def delete_post(post_id: int, author_id: int) -> None:
    for _, parent_id, original_id in _delete([post_id], author_id):
        emit(Message(POST_DELETED, post_id))
        announce_interaction(author_id, parent_id or original_id, post_id)


def erase_content(message: Message) -> Sequence[Message]:
    """Nothing is fanned out: losing the follow makes each follower's timeline rebuild."""
    account_id = message.subject_id
    with transaction.atomic():
        erased = _delete(newest_post_ids(account_id, BATCH_SIZE), account_id)
        unliked = query(_ERASE_LIKES, {"account": account_id, "limit": BATCH_SIZE})
        change_counts("likes", [post_id for (post_id,) in unliked], -1)
    if erased or unliked:
        return [Message(ERASE_CONTENT, account_id)]
    release_evidence(account_id=account_id)
    link.call("DEL", MARKS.keys.of(account_id))
    return ()


def _delete(post_ids: Sequence[int], author_id: int) -> list[Row]:
    lock_accounts([author_id])
    rows = query(_DELETE, {"posts": id_array(post_ids), "author": author_id})
    POSTS.invalidate(row[0] for row in rows)
    change_counts("replies", [row[1] for row in rows], -1)
    change_counts("reposts", [row[2] for row in rows], -1)
    return rows
