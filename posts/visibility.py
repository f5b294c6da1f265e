"""Who may see a post."""

from posts.records import PostRecord


def is_visible(post: PostRecord) -> bool:
    return not post.deleted
