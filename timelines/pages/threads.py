"""One post: its thread, and the likes, reposts and reports that others give it."""

import secrets
from collections.abc import Callable

from django.http import HttpResponse

from feedsite.ids import POST, parse_id
from feedsite.limits import Activity
from graph.gate import Viewer
from posts.counts import exact_counts
from posts.likes import like, unlike
from posts.moderation.reasons import REPORT_REASONS
from posts.moderation.reports import report_post
from posts.presentation import PostView
from posts.reading import (
    Found,
    no_such_post,
    original_id_of,
    post_id_in_path,
    reply_page,
    view_own_write,
    view_post,
    view_posts,
)
from posts.reposts import repost, undo_repost
from timelines.pages.cards import cards
from timelines.pages.visit import Context, Visit, page

MAX_ANCESTORS = 10
THANKS = "Thank you. A moderator will look at it."


@page("GET", activity=Activity.READ)
def thread(visit: Visit, post: str) -> HttpResponse:
    viewer = visit.viewer
    focus = view_post(viewer, post_id_in_path(post))
    post_id = post_id_in_path(focus.post_id)
    replies = reply_page(viewer, post_id, visit.paging(f"replies to {post_id}"))
    context = {"cards": cards(replies.items, viewer.account_id), "next_cursor": replies.next_cursor}
    if visit.in_place:
        return visit.part("parts/cards.html", context)
    ancestors = _ancestors(viewer, focus)
    top = (ancestors or [focus])[0]
    context |= {
        "focus": cards([with_exact_counts(focus)], viewer.account_id),
        "ancestors": cards(ancestors, viewer.account_id),
        "earlier": top.reply_to and ("more" if len(ancestors) == MAX_ANCESTORS else "hidden"),
        "top_id": top.post_id,
        "post_id": focus.post_id,
        "handle": focus.author.handle,
        "key": secrets.token_hex(16),
    }
    return visit.show("posts/thread.html", context)


@page("POST", activity=Activity.ENGAGE)
def liking(visit: Visit, post: str) -> HttpResponse:
    return _mark(visit, post_id_in_path(post), like, unlike)


@page("POST")
def reposting(visit: Visit, post: str) -> HttpResponse:
    visit.meter(Activity.POST if visit.sent("on") else Activity.ENGAGE).charge()
    return _mark(visit, post_id_in_path(post), repost, undo_repost)


@page("GET", "POST")
def report(visit: Visit, post: str) -> HttpResponse:
    post_id = post_id_in_path(post)

    def submit() -> HttpResponse:
        report_post(visit.account.id, post_id, visit.sent("reason"), visit.sent("comment"))
        if visit.in_place:
            return visit.part("parts/outcome.html", {"message": THANKS})
        return visit.go_back(THANKS)

    context = {**about_post(visit, post_id), "reasons": REPORT_REASONS, "subject": "this post"}
    return visit.form("posts/report.html", context, submit, Activity.REPORT)


def about_post(visit: Visit, post_id: int) -> Context:
    """For a form about a post. It may have gone meanwhile, and what was typed must come back."""
    posts = view_posts(visit.viewer, [post_id])
    if not (posts or visit.is_post):
        raise no_such_post()
    return {"card": cards(posts, visit.account.id), "post_id": f"{POST}{post_id}"}


def with_exact_counts(post: PostView) -> PostView:
    """Counts lag, but one that stood still under the reader's own click would look broken."""
    post.like_count, post.reply_count, post.repost_count = exact_counts(
        post_id_in_path(post.post_id)
    )
    return post


def _mark(
    visit: Visit,
    item_id: int,
    add: Callable[[Viewer, int], Found],
    undo: Callable[[int, int], None],
) -> HttpResponse:
    viewer = visit.viewer
    if visit.sent("on"):
        post_id = add(viewer, item_id).post.id
    else:
        undo(viewer.account_id, post_id := original_id_of(viewer, item_id))
    # The card that was clicked may be a repost of the post.
    clicked = f"{POST}{parse_id(visit.request.GET.get('item', ''), POST) or post_id}"
    if not visit.in_place:
        return visit.go_back(anchor=clicked)
    view_post(viewer, post_id)  # Undoing works on a hidden post, but must not show it.
    post = with_exact_counts(view_own_write(viewer, post_id))
    post.item_id = clicked
    return HttpResponse(cards([post], viewer.account_id))


def _ancestors(viewer: Viewer, post: PostView) -> list[PostView]:
    """Oldest first, as far up as they can be seen."""
    chain = [post]
    while chain[0].reply_to and len(chain) <= MAX_ANCESTORS:
        parent = view_posts(viewer, [post_id_in_path(chain[0].reply_to)])
        if not parent:
            break
        chain = parent + chain
    return chain[:-1]
