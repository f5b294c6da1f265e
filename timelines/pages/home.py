"""The feed, and the pill that says when it has more."""

import secrets
from functools import partial

from django.http import HttpResponse

from feedsite.errors import Invalid
from feedsite.ids import USER
from feedsite.limits import Activity
from feedsite.paging import DEFAULT_LIMIT
from posts.moderation.notices import latest_notice
from timelines.feed import poll_feed
from timelines.modes import read_feed
from timelines.pages.cards import cards
from timelines.pages.hood import describe_read, watched_journey
from timelines.pages.outage import keeper_for
from timelines.pages.visit import Visit, page
from timelines.suggestions import suggested_people
from timelines.trace import Trace

SUGGESTED_WHEN_EMPTY = 8
# Looking up a variable that is missing costs a template ten times as much.
BLANK = {"content": "", "media": ""}


@page("GET")
def home(visit: Visit, ranked: bool) -> HttpResponse:
    trace = Trace(visit.meter(Activity.READ), keeper_for(visit))
    cursor = visit.request.GET.get("cursor")
    viewer = visit.viewer
    trace.lap("gate")
    # Always explained for those who may look, since a later page cannot start to be.
    explain = ranked and visit.may_look_under_hood
    try:
        feed = read_feed(viewer, DEFAULT_LIMIT, cursor, trace, ranked=ranked, explain=explain)
    except Invalid:
        return visit.go(visit.request.path)
    hood = describe_read(visit, feed, trace, ranked) if visit.hood_is_open else None
    context = {
        "feed": feed,
        "ranked": ranked,
        "cards": cards(feed.posts, viewer.account_id, hood and hood.footnotes),
        "next_cursor": feed.next_cursor,
        "is_first": not cursor,
        "hood": hood,
    }
    if visit.in_place:
        return visit.part("feed/items.html", context)
    if not (cursor or feed.posts or feed.has_more):
        context["people"] = suggested_people(visit.lists, SUGGESTED_WHEN_EMPTY)
    context |= {"key": secrets.token_hex(16), "blank": BLANK, "journey": watched_journey(visit)}
    context["notice"] = partial(latest_notice, viewer.account_id)  # Called only if there is one.
    return visit.show("feed/home.html", context)


@page("GET")
def new_posts(visit: Visit) -> HttpResponse:
    """Always counts from the page's own cursor, so it keeps no state."""
    query, own = visit.request.GET, f"{USER}{visit.account.id}"
    trace = Trace(visit.meter(Activity.READ), keeper_for(visit))
    arrived = poll_feed(visit.viewer, DEFAULT_LIMIT, query.get("since", ""), trace)
    # The reader's own are on the page already.
    count = sum((post.reposted_by or post.author).user_id != own for post in arrived.posts)
    label = f"{count}{'+' if count and arrived.has_more else ''}"
    if label == query.get("shown", "0"):
        return HttpResponse(status=204)
    return visit.part("feed/pill.html", {"count": count, "label": label})
