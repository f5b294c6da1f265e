"""A post as the API and the pages show it."""

from typing import Annotated, Any

import msgspec
from msgspec import UNSET, UnsetType

from feedsite.ids import POST, PostId, Time, UserId
from feedsite.packing import holds
from graph.profiles import ShortProfile
from posts.loading import Loaded
from posts.records import PostRecord


class PostView(msgspec.Struct, gc=False):
    item_id: PostId
    post_id: PostId
    author_id: UserId
    content: str
    media_urls: tuple[str, ...]
    created_at: Time
    edited_at: Time | None
    author: ShortProfile
    like_count: int
    reply_count: int
    repost_count: int
    liked: bool
    reposted: bool
    reply_to: PostId | None
    reposted_by: ShortProfile | None = None
    reposted_at: Time | None = None
    data: Annotated[Any, msgspec.Meta(description="The team's own JSON object, or null.")] = None
    external_id: str | UnsetType | None = UNSET
    # Only in a ranked feed that is asked to explain itself.
    score: float | UnsetType = UNSET
    score_parts: dict[str, float] | UnsetType = UNSET


def present(item: PostRecord, loaded: Loaded) -> PostView:
    post = loaded.posts[item.original_id] if item.original_id else item
    post_id, author, marks = (
        f"{POST}{post.id}",
        loaded.authors[post.author_id].profile,
        loaded.marks,
    )
    liked = holds(marks.liked, post.id) if marks.liked else False
    reposted = holds(marks.reposted, post.id) if marks.reposted else False
    view = PostView(
        post_id,
        post_id,
        author.user_id,
        post.utf8.decode(),
        post.media_urls,
        post.created_at,
        post.edited_at,
        author,
        # Counts lag and marks do not, but "liked by you and by no one" would look broken.
        post.like_count or int(liked),
        post.reply_count,
        post.repost_count or int(reposted),
        liked,
        reposted,
        f"{POST}{post.parent_id}" if post.parent_id else None,
    )
    if post.data:
        view.data = msgspec.Raw(post.data)
    if loaded.shows_external_ids:
        view.external_id = post.external_id
    if item.original_id:
        view.item_id = f"{POST}{item.id}"
        view.reposted_by = loaded.authors[item.author_id].profile
        view.reposted_at = item.created_at
    return view
