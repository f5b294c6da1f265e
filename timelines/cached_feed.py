"""The feed from Redis alone, for while PostgreSQL is down. What Redis lacks is left out."""

from collections.abc import Iterator
from contextlib import suppress
from functools import partial

from prometheus_client import Counter

from feedsite.cursors import seal, unseal
from feedsite.errors import database_unavailable
from feedsite.ids import MAX_ID
from feedsite.limits import Activity, Meter, call_metered
from feedsite.packing import unpack_ids
from feedsite.redis import RedisUnavailable, link, read_values
from graph.context import CONTEXTS, Context
from graph.gate import Viewer
from graph.passes import Pass, find_pass
from graph.profiles import PROFILES
from outbox.invalidation import ALL_STALE
from posts.filling import fill_page
from posts.loading import Loaded, Reader
from posts.marks import MARKS, Marks
from posts.presentation import PostView, present
from posts.records import POSTS
from timelines.feed import FeedPage, poll_scope, walk_scope
from timelines.places import PollPlace, RankedPlace, WalkPlace
from timelines.pull_list import PULL_LIST
from timelines.rule import belonging_in_feed
from timelines.runs import Run, merge
from timelines.store import TIMELINES, open_timeline
from timelines.streams import STREAMS, open_stream

STALE_ANSWERS = Counter("feed_stale_answers", "Feed pages served from Redis without PostgreSQL.")


def read_cached_feed(
    credential: str, limit: int, cursor: str | None, since: str | None = None
) -> tuple[int, FeedPage]:
    """Returns the reader's id too. With no pass, or nothing cached, it refuses with 503."""
    with suppress(RedisUnavailable):
        if (held := find_pass(credential)) and (page := _read(held, limit, cursor, since)):
            STALE_ANSWERS.inc()
            return held.account_id, page
    raise database_unavailable()


def _read(held: Pass, limit: int, cursor: str | None, since: str | None) -> FeedPage | None:
    id_ = held.account_id
    meter = None if held.is_service else Meter(Activity.READ, id_)
    key = TIMELINES.of(id_)
    ((timeline, *own),) = call_metered(meter, ("MGET", key, *Reader.keys(id_)))
    run, stored = open_timeline(timeline, link.stamp_of(key), version=None), CONTEXTS.peek(own[0])
    if run is None or stored is None or stored[0] < held.context_version:
        return None
    viewer = Viewer(id_, stored[0], 0, 0, 0, 0, held.settled_id, True, ALL_STALE, held.is_service)
    if since:
        # Nothing is posted without PostgreSQL, and the same cursor will miss nothing afterwards.
        unseal(since, PollPlace, poll_scope(viewer), field="since")
        return FeedPage([], None, False, since, degraded=True)
    context, (before, poll) = Context(viewer, own[0]), _start(viewer, cursor)
    take = partial(merge, [run, *_streams(context)], lowest=run.floor)
    page = fill_page(
        take, partial(_sift, viewer, context, _marks(own[1])), limit, before, spare=limit
    )
    if cursor and not page.posts:
        return None
    poll = poll or PollPlace.of(held.settled_id, [int(post.item_id[2:]) for post in page.posts])
    # Only PostgreSQL knows that the end has been reached.
    onward = seal(WalkPlace(page.position, poll), walk_scope(viewer))
    return FeedPage(page.posts, onward, True, seal(poll, poll_scope(viewer)), degraded=True)


def _start(viewer: Viewer, cursor: str | None) -> tuple[int, PollPlace | None]:
    if not cursor:
        return MAX_ID, None
    place: WalkPlace | RankedPlace = unseal(cursor, WalkPlace | RankedPlace, walk_scope(viewer))
    return place.before if isinstance(place, WalkPlace) else place.newest + 1, place.poll


def _streams(context: Context) -> list[Run]:
    author_ids = [context.account_id, *PULL_LIST.among(context.circle, list_version=0)]
    cached = zip(author_ids, read_values(STREAMS.of_each(author_ids)), strict=True)
    return [open_stream(author_id, 0, value) for author_id, value in cached if value]


def _marks(cached: bytes | None) -> Marks:
    if stored := MARKS.peek(cached):
        return Marks(unpack_ids(stored[1].liked), unpack_ids(stored[1].reposted))
    return Marks((), ())


def _sift(
    viewer: Viewer, context: Context, marks: Marks, ids: list[int]
) -> Iterator[PostView | None]:
    posts = POSTS.peek(ids)
    posts |= POSTS.peek({post.original_id for post in posts.values()} - {0})
    authors = PROFILES.peek({post.author_id for post in posts.values()})
    loaded = Loaded(posts, authors, {}, marks, viewer.sees_external_ids)
    for item in map(belonging_in_feed(loaded, context).get, ids):
        yield present(item, loaded) if item else None
