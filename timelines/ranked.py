"""The ranked feed: a first page fixes an order, and later pages follow it."""

from contextlib import suppress
from functools import partial
from math import ceil

import msgspec

from feedsite.cursors import seal
from feedsite.errors import Invalid
from feedsite.ids import POST
from feedsite.limits import call_metered
from feedsite.packing import unpack_ids
from feedsite.redis import RedisUnavailable
from graph.gate import Viewer
from posts.filling import fill_page
from posts.loading import Reader
from posts.presentation import PostView
from ranking.pipeline import MAX_CANDIDATES, Ranked, rank
from ranking.snapshots import fetch_command, open_snapshot, save_snapshot
from ranking.stages import Abandoned, Stages
from timelines.candidates import Candidates
from timelines.feed import FeedPage, first_page, later_page, poll_scope, walk_scope
from timelines.places import PollPlace, RankedPlace, WalkPlace
from timelines.settling import with_fresh_mark
from timelines.shortlist import Contenders
from timelines.sifting import sift_feed
from timelines.trace import Trace

RANKED = "ranked"
# The snapshot has passed the rule once, so little of it is dropped later.
SPARE = 3
# A full timeline keeps a few slots free, and the candidates that it lacks are not worth a query.
ENOUGH = 0.95


def newest_candidates(candidates: Candidates) -> tuple[list[int], bool]:
    return candidates.newest(MAX_CANDIDATES, ceil(MAX_CANDIDATES * ENOUGH))


def first_ranked_page(viewer: Viewer, limit: int, explain: bool, trace: Trace) -> FeedPage:
    viewer, stages = with_fresh_mark(viewer), Stages(trace.lap)
    try:
        candidates = trace.gather(viewer)
        ids, has_older = newest_candidates(candidates)
        contenders = Contenders(candidates.reader, ids)
        stages.finish(then="rule")
        shortlist = contenders.shortlist()
        stages.finish(then="features")
        snapshot = rank(stages, viewer.account_id, shortlist, explain)
        token = _save(viewer, snapshot) if len(shortlist.items.id) > limit else b""
    except Abandoned as abandoned:
        abandoned.count()
        page = first_page(viewer, limit, trace)
        return msgspec.structs.replace(page, degraded=True)
    shown = unpack_ids(snapshot.packed_ids)[:limit]
    # Candidates from SQL include undelivered posts, which a walk that lost its snapshot would lack.
    poll = PollPlace.of(viewer.settled_id, ids if candidates.is_cached else shown)
    place = RankedPlace(token, 0, ids[0] if ids else 0, ids[-1] if has_older else 0, poll)
    trace.lap("snapshot")
    page = _page(viewer, place, snapshot, contenders.present(shown), len(shown), explain)
    if has_older and len(shown) < limit:
        # The rule dropped nearly all of them, so the walk past the candidates begins on this page.
        older = later_page(viewer, WalkPlace(place.oldest, poll), limit - len(shown), trace)
        page.posts += older.posts
        page.next_cursor, page.has_more = older.next_cursor, older.has_more
        page.mode = RANKED if shown else older.mode
    return page


def later_ranked_page(
    viewer: Viewer, place: RankedPlace, limit: int, explain: bool, trace: Trace
) -> FeedPage:
    snapshot, id_ = None, viewer.account_id
    with suppress(RedisUnavailable):
        own, stored = call_metered(
            trace.take_meter(), ("MGET", *Reader.keys(id_)), fetch_command(id_)
        )
        snapshot = open_snapshot(place.token, stored)
    if snapshot is None:
        # What was shown is lost with it. Starting again from its newest item skips nothing.
        Abandoned("snapshot", "lost").count()
        page = later_page(viewer, WalkPlace(place.newest + 1, place.poll), limit, trace)
        return msgspec.structs.replace(page, degraded=True)
    if explain and snapshot.parts is None:
        raise Invalid("Ask for explain on the first page too.", field="explain")
    order, offset = unpack_ids(snapshot.packed_ids), place.offset

    def take(count: int, _position: int) -> list[int]:
        nonlocal offset
        offset += count
        return list(order[offset - count : offset])

    filled = fill_page(take, partial(sift_feed, Reader(viewer, own), trace, ()), limit, 0, SPARE)
    trace.lap("rule")
    return _page(
        viewer, place, snapshot, filled.posts, place.offset + len(filled.examined), explain
    )


def _save(viewer: Viewer, snapshot: Ranked) -> bytes:
    try:
        return save_snapshot(viewer.account_id, snapshot)
    except RedisUnavailable:
        raise Abandoned("snapshot", "error") from None


def _page(
    viewer: Viewer,
    place: RankedPlace,
    snapshot: Ranked,
    posts: list[PostView],
    reached: int,
    explain: bool,
) -> FeedPage:
    order = unpack_ids(snapshot.packed_ids)
    onward: RankedPlace | WalkPlace | None = None
    if reached < len(order):
        onward = msgspec.structs.replace(place, offset=reached)
    elif place.oldest:
        onward = WalkPlace(place.oldest, place.poll)
    cursor = None if onward is None else seal(onward, walk_scope(viewer))
    page = FeedPage(posts, cursor, onward is not None, seal(place.poll, poll_scope(viewer)), RANKED)
    if explain:
        page.weights_version = snapshot.weights_version
        positions = {f"{POST}{order[index]}": index for index in range(place.offset, reached)}
        for post in posts:
            index = positions[post.item_id]
            post.score_parts = {name: part[index] for name, part in (snapshot.parts or {}).items()}
            post.score = sum(post.score_parts.values())
    return page
