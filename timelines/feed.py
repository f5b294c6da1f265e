"""Reading the chronological feed: walking back through it, and polling for what is new."""

from collections.abc import Collection
from functools import partial

import msgspec
from msgspec import UNSET, UnsetType

from feedsite.cursors import seal, unseal
from feedsite.ids import MAX_ID
from graph.gate import Viewer
from posts.filling import Filled, fill_page
from posts.presentation import PostView
from timelines.places import MAX_SERVED, PollPlace, WalkPlace
from timelines.settling import with_fresh_mark
from timelines.sifting import sift_feed
from timelines.trace import Trace

CHRONOLOGICAL = "chronological"


class FeedPage(msgspec.Struct, gc=False):
    posts: list[PostView]
    next_cursor: str | None
    has_more: bool
    poll_cursor: str
    mode: str = CHRONOLOGICAL
    degraded: bool = False
    weights_version: int | UnsetType = UNSET


def first_page(viewer: Viewer, limit: int, trace: Trace) -> FeedPage:
    """The viewer's settled mark must be from before the candidates were gathered."""
    page, candidates = _fill(viewer, trace, limit, MAX_ID), trace.gather(viewer)
    known = page.examined
    if page.has_more and page.position > viewer.settled_id and candidates.is_cached:
        # These are the walk's to show. Not so if they came from SQL: that has undelivered posts
        # too, which later pages from Redis would lack.
        known = known + candidates.take(MAX_SERVED, before=page.position, after=viewer.settled_id)
    return _walked(viewer, page, PollPlace.of(viewer.settled_id, known))


def later_page(viewer: Viewer, place: WalkPlace, limit: int, trace: Trace) -> FeedPage:
    return _walked(viewer, _fill(viewer, trace, limit, place.before), place.poll)


def _walked(viewer: Viewer, page: Filled, poll: PollPlace) -> FeedPage:
    cursor = seal(WalkPlace(page.position, poll), walk_scope(viewer)) if page.has_more else None
    return FeedPage(page.posts, cursor, page.has_more, seal(poll, poll_scope(viewer)))


def poll_feed(viewer: Viewer, limit: int, since: str, trace: Trace) -> FeedPage:
    place = unseal(since, PollPlace, poll_scope(viewer), field="since")
    # The mark is taken before any candidate is read, so all that it covers is among them.
    viewer = with_fresh_mark(viewer)
    next_mark = place.next_mark if place.before < MAX_ID else max(place.mark, viewer.settled_id)
    served = place.served()
    page = _fill(viewer, trace, limit, place.before, place.mark, served)
    served.update(page.examined)
    if page.has_more:
        needed = (id_ for id_ in served if id_ > next_mark or id_ < page.position)
        place = PollPlace.of(place.mark, needed, page.position, next_mark)
    else:
        place = PollPlace.of(next_mark, served)
    trace.finish("poll")
    return FeedPage(page.posts, None, page.has_more, seal(place, poll_scope(viewer)))


def _fill(
    viewer: Viewer,
    trace: Trace,
    limit: int,
    before: int,
    after: int = 0,
    skip: Collection[int] = (),
) -> Filled:
    candidates = trace.gather(viewer)
    take = partial(candidates.take, after=after)
    sift = partial(sift_feed, candidates.reader, trace, skip)
    # The rule drops some of most pages, and spare candidates cost less than a second round.
    page = fill_page(take, sift, limit, before, spare=len(skip) + 2 + limit // 2)
    trace.lap("rule")
    return page


def poll_scope(viewer: Viewer) -> str:
    return f"poll {viewer.account_id}"


def walk_scope(viewer: Viewer) -> str:
    return f"feed {viewer.account_id}"
