"""Under the hood: how a page was made, and the way that a new post took."""

import shlex
import time
from collections.abc import Iterator
from contextlib import contextmanager
from functools import partial
from typing import NamedTuple
from urllib.parse import urlencode

from django.db import transaction
from django.http import HttpResponse
from django.template.loader import render_to_string
from django.utils.safestring import SafeString

from feedsite.errors import Forbidden
from feedsite.ids import POST, parse_id
from feedsite.limits import Activity
from outbox import journal
from outbox.models import Event
from posts.models import Post, Route
from posts.presentation import PostView
from timelines.candidates import Source
from timelines.feed import FeedPage
from timelines.pages.visit import HOOD, Visit, page
from timelines.trace import Trace

WATCHED = "watched_post"
SHOWN_FOR_SECONDS = 120

_SOURCES = {
    Source.TIMELINE: ("pushed", "It was fanned out when written, and read from your timeline."),
    Source.PULLED_STREAM: ("pulled", "It was merged in from its author's stream as you read."),
    Source.OWN_STREAM: ("own stream", "Your posts are merged in as you read, with no worker."),
    Source.SQL: ("SQL", "It was read from PostgreSQL, because Redis did not reach this far."),
    Source.REBUILD: ("SQL", "It was read from PostgreSQL just now, to rebuild your timeline."),
}
_BACKFILLED = ("backfilled", "It was read from PostgreSQL when your timeline was last rebuilt.")
_SNAPSHOT = ("snapshot", "Its place was fixed by the first page.")


class Stage(NamedTuple):
    name: str
    milliseconds: float


class Read(NamedTuple):
    stages: list[Stage]
    milliseconds: float
    curl: str
    footnotes: dict[str, SafeString]


class Journey(NamedTuple):
    steps: list[Stage]
    is_over: bool


@page("POST", activity=Activity.ENGAGE)
def switch_hood(visit: Visit) -> HttpResponse:
    _require_access(visit)
    if visit.sent("on"):
        visit.request.session[HOOD] = True
    else:
        visit.request.session.pop(HOOD, None)
    return visit.go_back()


@page("GET", activity=Activity.READ)
def journey(visit: Visit) -> HttpResponse:
    _require_access(visit)
    return visit.part("feed/journey.html", {"journey": watched_journey(visit)})


def describe_read(visit: Visit, feed: FeedPage, trace: Trace, ranked: bool) -> Read:
    stages = [Stage(name, seconds * 1000) for name, seconds in trace.seconds.items()]
    ids = {post.item_id: parse_id(post.item_id, POST) or 0 for post in feed.posts}
    pushed = set(
        Post.objects.filter(id__in=ids.values(), route=Route.PUSH).values_list("id", flat=True)
    )
    footnotes = {
        post.item_id: _footnote(post, trace, ids[post.item_id], ids[post.item_id] in pushed)
        for post in feed.posts
    }
    query = {"mode": "ranked", "explain": "true"} if ranked else {"mode": "chronological"}
    if cursor := visit.request.GET.get("cursor"):
        query["cursor"] = cursor
    address = visit.request.build_absolute_uri(f"/v1/feed?{urlencode(query)}")
    curl = f'curl -H "Authorization: Bearer $TOKEN" {shlex.quote(address)}'
    return Read(stages, sum(stage.milliseconds for stage in stages), curl, footnotes)


@contextmanager
def watching_delivery(visit: Visit) -> Iterator[None]:
    if not visit.hood_is_open:
        yield
        return
    began = time.time()
    with journal.watching() as correlation, transaction.atomic():
        transaction.on_commit(partial(journal.note, "The post and its outbox row were committed."))
        yield
    visit.request.session[WATCHED] = [correlation, began]


def watched_journey(visit: Visit) -> Journey | None:
    if not visit.hood_is_open:
        return None
    correlation, began = visit.request.session.get(WATCHED, ("", 0))
    if time.time() > began + SHOWN_FOR_SECONDS:
        return None
    # Before the steps are read, so that none is missing from a journey that is over.
    is_over = not Event.objects.filter(correlation_id=correlation, dead_at=None).exists()
    steps = journal.steps_of(correlation)
    return Journey([Stage(step.text, (step.unix_time - began) * 1000) for step in steps], is_over)


def _footnote(post: PostView, trace: Trace, item_id: int, was_pushed: bool) -> SafeString:
    label, meaning = _SNAPSHOT
    if trace.candidates:
        source = trace.candidates.source_of(item_id)
        is_backfilled = source == Source.TIMELINE and not was_pushed
        label, meaning = _BACKFILLED if is_backfilled else _SOURCES[source]
    parts = [(name, value) for name, value in (post.score_parts or {}).items() if round(value, 2)]
    context = {"label": label, "meaning": meaning, "parts": parts, "post": post}
    return render_to_string("feed/footnote.html", {**context, "is_scored": bool(post.score_parts)})


def _require_access(visit: Visit) -> None:
    if not visit.may_look_under_hood:
        raise Forbidden("Only staff can look under the hood.")
