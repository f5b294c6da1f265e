"""Keeps the demo alive: now and then a member posts, likes or reposts, as anyone would."""

import random
from contextlib import suppress

from feedsite.errors import Refusal
from feedsite.paging import DEFAULT_LIMIT
from graph.gate import viewer_for
from graph.models import Account
from posts.likes import like
from posts.reading import post_id_in_path
from posts.reposts import repost
from posts.writing import Draft, create_post
from timelines.demo.cast import REGULARS_EACH
from timelines.demo.clubs import clubs, member_prefix
from timelines.demo.personas import personas
from timelines.modes import read_feed
from timelines.trace import Trace

EVERY_SECONDS = 4
POSTING, REPOSTING = 0.2, 0.04


def act_once(chance: random.Random | None = None) -> None:
    chance = chance or random.Random()
    handle, club = chance.choice(list(clubs().items()))
    members = Account.objects.filter(external_id__startswith=member_prefix(handle), deleted_at=None)
    ids = list(
        members.exclude(suspended_until__isnull=False).order_by("id").values_list("id", flat=True)
    )
    if not (ids and personas()):
        return
    viewer = viewer_for(chance.choice(ids[: 2 * REGULARS_EACH]))
    roll = chance.random()
    with suppress(Refusal):  # A visitor may have deleted or locked what was picked.
        if roll < POSTING:
            create_post(viewer, Draft(club.improvise(chance)))
        elif posts := read_feed(viewer, DEFAULT_LIMIT, None, Trace()).posts:
            action = repost if roll < POSTING + REPOSTING else like
            action(viewer, post_id_in_path(chance.choice(posts).post_id))
