"""Who may see a post. This alone governs permalinks, profiles, threads, and who may engage."""

from collections.abc import Iterable

from graph.context import Context
from graph.profiles import Author
from posts.loading import Loaded
from posts.records import PostRecord


def visible(
    posts: Iterable[PostRecord], authors: Iterable[Author], viewer: Context
) -> dict[int, PostRecord]:
    """Each author is judged once, and a post by anyone else is left out."""
    readable = {author.id for author in authors if viewer.may_read(author)}
    return {post.id: post for post in posts if post.author_id in readable and not post.gone}


def visible_items(loaded: Loaded, viewer: Context) -> dict[int, PostRecord]:
    """A repost is seen only along with its original."""
    seen = visible(loaded.posts.values(), loaded.authors.values(), viewer)
    return {id_: item for id_, item in seen.items() if (item.original_id or id_) in seen}
