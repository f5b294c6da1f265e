"""Liking and unliking."""

from feedsite.database import execute
from graph.gate import Viewer
from graph.withdrawals import record_withdrawals
from outbox.events import Message, emit, one_change
from posts.counts import change_counts
from posts.interactions import announce_interaction
from posts.marks import renew_marks
from posts.reading import Found, find_post

POST_LIKED = "post.liked"
POST_UNLIKED = "post.unliked"


def like(viewer: Viewer, item_id: int) -> Found:
    """Returns the post that is now liked."""
    found = find_post(viewer, item_id)
    post_id = found.post.id
    with one_change():
        renew_marks(viewer.account_id)
        if execute(
            "INSERT INTO posts_like (account_id, post_id) VALUES (%(account)s, %(post)s)"
            " ON CONFLICT DO NOTHING",
            {"account": viewer.account_id, "post": post_id},
        ):
            change_counts("likes", [post_id], +1)
            announce_interaction(viewer.account_id, post_id)
            emit(Message(POST_LIKED, post_id, {"actor": viewer.account_id}))
    return found


@one_change()
def unlike(account_id: int, post_id: int) -> None:
    """Works on a post that can no longer be seen, and says nothing of whether there is one."""
    renew_marks(account_id)
    if execute(
        "DELETE FROM posts_like WHERE account_id = %(account)s AND post_id = %(post)s",
        {"account": account_id, "post": post_id},
    ):
        change_counts("likes", [post_id], -1)
        announce_interaction(account_id, post_id)
        emit(Message(POST_UNLIKED, post_id, {"actor": account_id}))
        record_withdrawals("like", [(account_id, post_id)])
