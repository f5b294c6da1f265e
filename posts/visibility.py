"""Who may see a post. This alone governs permalinks, profiles, threads, and who may engage."""

from graph.context import Context
from graph.profiles import Author
from posts.loading import Loaded
from posts.records import PostRecord


def may_see(post: PostRecord, author: Author, viewer: Context) -> bool:
    return not post.gone and viewer.may_read(author)


def may_see_item(item: PostRecord, loaded: Loaded, viewer: Context) -> bool:
    """A repost is seen only along with its original."""
    if item.original_id and not may_see_item(loaded.posts[item.original_id], loaded, viewer):
        return False
    return may_see(item, loaded.authors[item.author_id], viewer)
