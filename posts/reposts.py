"""Reposting and undoing it. A repost is a post with no content of its own."""

from datetime import datetime

from feedsite.errors import Forbidden
from graph.gate import Viewer
from outbox.events import one_change
from posts.counts import change_counts
from posts.marks import renew_marks
from posts.models import Post
from posts.reading import Found, find_post
from posts.removal import delete_post
from posts.reposters import note_reposter
from posts.writing import Draft, insert_post


def repost(viewer: Viewer, item_id: int, created_at: datetime | None = None) -> Found:
    """Returns the post that is now reposted."""
    found = find_post(viewer, item_id)
    original = found.post
    if found.author.is_private:
        raise Forbidden("A private account's posts cannot be reposted.", code="private_post")
    with one_change():
        renew_marks(viewer.account_id)
        if _own_repost(viewer.account_id, original.id) is None:
            insert_post(viewer.account_id, Draft(created_at=created_at), repost_of=original.id)
            change_counts("reposts", [original.id], +1)
            note_reposter(original.id, viewer.account_id)
    return found


def undo_repost(account_id: int, post_id: int) -> None:
    """Works on a post that can no longer be seen, and says nothing of whether there is one."""
    if repost_id := _own_repost(account_id, post_id):
        delete_post(repost_id, account_id)


def _own_repost(account_id: int, post_id: int) -> int | None:
    reposts = Post.objects.filter(author_id=account_id, repost_of_id=post_id, deleted_at=None)
    return next(iter(reposts.values_list("id", flat=True)), None)
