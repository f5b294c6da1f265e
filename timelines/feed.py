"""Reading the home feed: walking back through it, and polling for what is new."""

import msgspec

from feedsite.cursors import seal, unseal
from feedsite.ids import MAX_ID
from graph.gate import Viewer
from posts.presentation import PostView
from timelines.candidates import gather_candidates
from timelines.filling import fill_page
from timelines.places import MAX_SERVED, PollPlace, WalkPlace
from timelines.settling import with_fresh_mark

CHRONOLOGICAL = "chronological"


class FeedPage(msgspec.Struct, gc=False):
    posts: list[PostView]
    next_cursor: str | None
    has_more: bool
    poll_cursor: str
    mode: str = CHRONOLOGICAL
    degraded: bool = False


def read_feed(viewer: Viewer, limit: int, cursor: str | None = None) -> FeedPage:
    scope = f"feed {viewer.account_id}"
    if cursor:
        place = unseal(cursor, WalkPlace, scope)
        page = fill_page(viewer, gather_candidates(viewer), limit, before=place.before)
        poll = place.poll
    else:
        viewer = with_fresh_mark(viewer)
        candidates = gather_candidates(viewer)
        page = fill_page(viewer, candidates, limit, before=MAX_ID)
        known = page.examined
        if page.has_more and page.position > viewer.settled_id:
            # These are the walk's to show, on its later pages.
            known = known + candidates.take(
                MAX_SERVED, before=page.position, after=viewer.settled_id
            )
        poll = PollPlace.of(viewer.settled_id, known)
    next_cursor = seal(WalkPlace(page.position, poll), scope) if page.has_more else None
    return FeedPage(page.posts, next_cursor, page.has_more, seal(poll, _poll_scope(viewer)))


def poll_feed(viewer: Viewer, limit: int, since: str) -> FeedPage:
    place = unseal(since, PollPlace, _poll_scope(viewer), field="since")
    # The mark is taken before any candidate is read, so all that it covers is among them.
    viewer = with_fresh_mark(viewer)
    next_mark = place.next_mark if place.before < MAX_ID else max(place.mark, viewer.settled_id)
    served = place.served()
    page = fill_page(
        viewer, gather_candidates(viewer), limit, before=place.before, after=place.mark, skip=served
    )
    served.update(page.examined)
    if page.has_more:
        needed = (id_ for id_ in served if id_ > next_mark or id_ < page.position)
        place = PollPlace.of(place.mark, needed, page.position, next_mark)
    else:
        place = PollPlace.of(next_mark, served)
    return FeedPage(page.posts, None, page.has_more, seal(place, _poll_scope(viewer)))


def _poll_scope(viewer: Viewer) -> str:
    return f"poll {viewer.account_id}"
