"""Posts outside the home feed: by id, by author, and in threads."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import partial
from typing import NamedTuple

from feedsite.cursors import seal
from feedsite.database import query, read_sql
from feedsite.errors import Forbidden, NotFound
from feedsite.ids import MAX_ID, POST, parse_id
from feedsite.paging import Page, Paging
from feedsite.text import check_external_id
from graph.context import open_context
from graph.gate import Viewer, not_yours
from graph.profiles import PROFILES, Author
from outbox.invalidation import ALL_STALE
from posts.filling import Take, fill_page
from posts.loading import Loaded, Reader, load_unmarked
from posts.marks import look_up_marks
from posts.models import Post
from posts.presentation import PostView, present
from posts.records import POSTS, PostRecord
from posts.visibility import visible_items

_BY_AUTHOR = read_sql("posts", "by_author")
_REPLIES = read_sql("posts", "replies")


class Found(NamedTuple):
    post: PostRecord
    loaded: Loaded

    @property
    def author(self) -> Author:
        return self.loaded.authors[self.post.author_id]

    def view_for(self, account_id: int) -> PostView:
        """With their marks as they now are, which is newer than the gate after a write."""
        marks = look_up_marks(account_id, [self.post.id])
        return present(self.post, replace(self.loaded, marks=marks))


def no_such_post() -> NotFound:
    """The one answer for a post that does not exist and for one that may not be seen."""
    return NotFound("There is no such post.")


def post_id_in_path(text: str) -> int:
    if post_id := parse_id(text, POST):
        return post_id
    raise NotFound("There is no such post. A post's id looks like p_123.")


def post_id_named(viewer: Viewer, text: str) -> int:
    """Takes `p_ID` or `ext:EXTERNAL_ID`."""
    if not text.startswith("ext:"):
        return post_id_in_path(text)
    if not viewer.sees_external_ids:
        raise Forbidden(
            "Naming a post by external id needs a service key.", code="service_key_required"
        )
    named = Post.objects.filter(external_id=check_external_id(text.removeprefix("ext:"), "post"))
    for post_id in named.values_list("id", flat=True):
        return post_id
    raise no_such_post()


def view_posts(viewer: Viewer, ids: Sequence[int]) -> list[PostView]:
    """Those of the posts that the viewer may see, in the order given."""
    return [view for view in _sift(Reader.of(viewer), ids) if view is not None]


def view_post(viewer: Viewer, post_id: int) -> PostView:
    for view in view_posts(viewer, [post_id]):
        return view
    raise no_such_post()


def view_own_write(viewer: Viewer, post_id: int, *, is_new: bool = False) -> PostView:
    """What was written is newer than the gate, and its answer must not wait on Redis."""
    loaded = load_unmarked(viewer, [post_id], ALL_STALE)
    if (post := loaded.posts[post_id]).gone:
        raise no_such_post()
    return present(post, loaded) if is_new else Found(post, loaded).view_for(viewer.account_id)


def find_post(viewer: Viewer, item_id: int) -> Found:
    """A post that the viewer may see, and so engage with. A repost stands for its original."""
    loaded = load_unmarked(viewer, [item_id], viewer.stale)
    item = visible_items(loaded, open_context(viewer)).get(item_id)
    if item is None:
        raise no_such_post()
    return Found(loaded.posts[item.original_id or item_id], loaded)


def controlled_author(viewer: Viewer, post_id: int) -> int:
    """The author of a post that the viewer may change. That includes one that was taken down."""
    live = Post.objects.filter(id=post_id, deleted_at=None)
    for author_id in live.values_list("author_id", flat=True):
        if not viewer.controls(author_id):
            find_post(viewer, post_id)  # Someone who may not see it must not get a 403.
            raise not_yours()
        return author_id
    raise no_such_post()


def original_id_of(viewer: Viewer, item_id: int) -> int:
    """For undoing a mark, which must work on a post that can no longer be seen."""
    item = POSTS.get_many([item_id], viewer.stale).get(item_id)
    return (item and item.original_id) or item_id


def newest_post_ids(author_id: int, count: int, before: int = MAX_ID) -> list[int]:
    rows = query(_BY_AUTHOR, {"author": author_id, "before": before, "limit": count})
    return [id_ for (id_,) in rows]


def author_page(viewer: Viewer, author_id: int, paging: Paging) -> Page[PostView]:
    reader = Reader.of(viewer)
    if not reader.context.may_read(PROFILES.get_many([author_id], viewer.stale)[author_id]):
        return Page([], None)
    return _page(reader, partial(newest_post_ids, author_id), paging, paging.position())


def reply_page(viewer: Viewer, post_id: int, paging: Paging) -> Page[PostView]:
    parent_id = find_post(viewer, post_id).post.id

    def take(count: int, after: int) -> list[int]:
        return [
            id_ for (id_,) in query(_REPLIES, {"post": parent_id, "after": after, "limit": count})
        ]

    return _page(Reader.of(viewer), take, paging, paging.position(start=0))


def _page(reader: Reader, take: Take, paging: Paging, start: int) -> Page[PostView]:
    page = fill_page(take, partial(_sift, reader), paging.limit, start)
    return Page(page.posts, seal(page.position, paging.scope) if page.has_more else None)


def _sift(reader: Reader, ids: Sequence[int]) -> Iterator[PostView | None]:
    loaded = reader.load(ids)
    for item in map(visible_items(loaded, reader.context).get, ids):
        yield present(item, loaded) if item else None
