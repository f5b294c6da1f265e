"""A post as the API and the pages show it."""

import msgspec

from feedsite.ids import POST
from graph.profiles import ShortProfile
from posts.loading import Loaded
from posts.records import PostRecord


class PostView(msgspec.Struct, gc=False):
    item_id: str
    post_id: str
    author_id: str
    content: str
    media_urls: tuple[str, ...]
    created_at: str
    edited_at: str | None
    author: ShortProfile
    like_count: int = 0
    reply_count: int = 0
    repost_count: int = 0
    liked: bool = False
    reposted: bool = False
    reply_to: str | None = None
    reposted_by: ShortProfile | None = None
    reposted_at: str | None = None


def present(post: PostRecord, loaded: Loaded) -> PostView:
    post_id = f"{POST}{post.id}"
    author = loaded.profiles[post.author_id]
    return PostView(
        post_id,
        post_id,
        author.user_id,
        post.content,
        post.media_urls,
        post.created_at,
        post.edited_at,
        author,
    )
