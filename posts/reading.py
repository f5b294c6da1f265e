"""Posts outside the home feed: by id, and by author."""

from collections.abc import Sequence

from feedsite.database import query, read_sql
from feedsite.errors import NotFound
from feedsite.paging import Page, Paging
from graph.gate import Viewer
from outbox.invalidation import ALL_STALE
from posts.loading import load_posts
from posts.presentation import PostView, present
from posts.records import POSTS, PostRecord
from posts.visibility import is_visible

_BY_AUTHOR = read_sql("posts", "by_author")


def view_posts(viewer: Viewer, ids: Sequence[int]) -> list[PostView]:
    """Those of the posts that the viewer may see, in the order given."""
    loaded = load_posts(ids, viewer.stale)
    posts = (loaded.posts[id_] for id_ in ids if id_ in loaded.posts)
    return [present(post, loaded) for post in posts if is_visible(post)]


def view_post(viewer: Viewer, post_id: int) -> PostView:
    for view in view_posts(viewer, [post_id]):
        return view
    raise NotFound("There is no such post.")


def view_own_write(post_id: int) -> PostView:
    """A post that this request wrote, read from PostgreSQL: an answer must not wait on Redis."""
    loaded = load_posts([post_id], ALL_STALE)
    return present(loaded.posts[post_id], loaded)


def find_post(viewer: Viewer, post_id: int) -> PostRecord:
    post = POSTS.get_many([post_id], viewer.stale).get(post_id)
    if post is None or not is_visible(post):
        raise NotFound("There is no such post.")
    return post


def newest_post_ids(author_id: int, before: int, limit: int) -> list[int]:
    rows = query(_BY_AUTHOR, {"author": author_id, "before": before, "limit": limit})
    return [id_ for (id_,) in rows]


def author_page(viewer: Viewer, author_id: int, paging: Paging) -> Page[PostView]:
    ids = newest_post_ids(author_id, paging.position(), paging.limit + 1)
    return Page(view_posts(viewer, ids[: paging.limit]), paging.next_cursor(ids))
