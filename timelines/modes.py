"""Sends a request for a page to the chronological or the ranked feed. A cursor carries its mode."""

from feedsite.cursors import unseal
from graph.gate import Viewer
from timelines.feed import FeedPage, first_page, later_page, walk_scope
from timelines.places import RankedPlace, WalkPlace
from timelines.ranked import first_ranked_page, later_ranked_page
from timelines.settling import with_fresh_mark
from timelines.trace import Trace


def read_feed(
    viewer: Viewer,
    limit: int,
    cursor: str | None,
    trace: Trace,
    *,
    ranked: bool = False,
    explain: bool = False,
) -> FeedPage:
    page = _read(viewer, limit, cursor, trace, ranked, explain)
    trace.finish(page.mode)
    return page


def _read(
    viewer: Viewer, limit: int, cursor: str | None, trace: Trace, ranked: bool, explain: bool
) -> FeedPage:
    if cursor:
        place: WalkPlace | RankedPlace = unseal(cursor, WalkPlace | RankedPlace, walk_scope(viewer))
        if isinstance(place, RankedPlace):
            return later_ranked_page(viewer, place, limit, explain, trace)
        return later_page(viewer, place, limit, trace)
    if ranked:
        return first_ranked_page(viewer, limit, explain, trace)
    viewer = with_fresh_mark(viewer)
    return first_page(viewer, limit, trace)
