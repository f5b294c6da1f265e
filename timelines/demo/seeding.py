"""Fills an empty database with a community, through the product's own writes."""

from dataclasses import replace
from datetime import timedelta
from random import Random

from django.db import transaction
from django.utils import timezone

from feedsite.database import copy_rows
from feedsite.errors import Conflict
from graph.gate import viewer_for
from graph.models import Account
from posts.counts import change_counts
from posts.likes import like
from posts.moderation.reports import report_account, report_post
from posts.reposts import repost
from posts.writing import Draft, create_post
from timelines.demo.addresses import picture_url
from timelines.demo.cast import REGULARS_EACH, Cast, create_cast
from timelines.demo.clubs import Club, clubs
from timelines.models import DemoPersona

OUTSIDERS_HOURS, RECENT_HOURS, HISTORY_HOURS = 20, 48, 14 * 24
READERS_FAVOURITES = ("tiles", "night")
IMPROVISED_EACH = 20

_BULLETINS = (
    (
        0.4,
        "Tomorrow: bright and cold until noon, then the kind of rain that means it.",
        "hills",
    ),
    (5, "The footbridge reopens today, two weeks early. @hill_paths has already walked it.", ""),
    (23, "Clear skies tonight. @night_sky will be on the common from nine, with telescopes.", ""),
    (47, "Picture of the week: the harbour, just before everyone woke up.", "sea"),
)
_SPAM = (
    "Make 5,000 a week from your sofa!!! Details at https://deals.example/easy-money",
    "Your account has won a prize. Send us your password to claim it.",
)


@transaction.atomic
def ensure_community() -> Account:
    """Returns the account to log in as."""
    if not DemoPersona.objects.exists():
        if Account.objects.exists():
            raise Conflict(
                "This database has real accounts, or has run a real site, so the demo keeps out."
                " Run `feedsite up`, or give the demo a database to itself."
            )
        _History(Random(1)).write()
    return DemoPersona.objects.order_by("account_id")[0].account


class _History:
    def __init__(self, chance: Random) -> None:
        self._chance, self._now = chance, timezone.now()
        self._cast: Cast = create_cast(chance)
        self._likes: set[tuple[int, int]] = set()

    def write(self) -> None:
        cast, chance = self._cast, self._chance
        outsiders = []
        for handle, club in clubs().items():
            outsiders.append(self._write_club(club, cast.members[handle]))
        for hours, text, scene in _BULLETINS:
            media = [picture_url(scene, round(hours))] if scene else []
            self._post(cast.celebrity, Draft(text, media), hours, most_likes=200)
        self._post(cast.private, Draft("Only my followers can see this, and the roses."), 1.5)
        self._post(cast.reader, Draft("Hello! Mostly here for the bread and the night sky."), 30)
        # In bulk, for speed. The reader's went one at a time, so that they count as relationships.
        copy_rows("posts_like", "account_id, post_id", sorted(self._likes))
        change_counts("likes", [post_id for _, post_id in self._likes], +1)
        for post_id, members in zip(outsiders, cast.members.values(), strict=True):
            moment = self._now - timedelta(hours=chance.uniform(0.5, OUTSIDERS_HOURS))
            repost(viewer_for(members[1]), post_id, moment)
        self._misbehave()

    def _write_club(self, club: Club, members: list[int]) -> int:
        """Returns a post by someone whom the reader does not follow."""
        chance, regulars = self._chance, members[:REGULARS_EACH]
        first, *pictured = (club.with_pictures(caption, chance) for caption in club.pictured)
        outsider = self._post(members[-1], first, chance.uniform(OUTSIDERS_HOURS, RECENT_HOURS))
        for draft in (*map(Draft, club.posts), *pictured):
            author_id = chance.choice(regulars[1:]) if draft.media_urls else regulars[0]
            post_id = self._post(author_id, draft, chance.uniform(0, RECENT_HOURS))
            if club.scene in READERS_FAVOURITES and chance.random() < 0.3:
                like(viewer_for(self._cast.reader), post_id)
        for thread in club.threads:
            speakers, hours = chance.sample(regulars, 2), chance.uniform(2, RECENT_HOURS)
            parent = None
            for turn, text in enumerate(thread):
                parent = self._post(speakers[turn % 2], Draft(text, reply_to=parent), hours)
                hours -= chance.uniform(0.1, 0.6)
        for text in dict.fromkeys(club.improvise(chance) for _ in range(IMPROVISED_EACH)):
            hours = chance.uniform(RECENT_HOURS, HISTORY_HOURS)
            self._post(chance.choice(members), Draft(text), hours, most_likes=6)
        return outsider

    def _misbehave(self) -> None:
        spammer, everyone = self._cast.spammer, self._cast.everyone
        for text, reporters in zip(_SPAM, (3, 1), strict=True):
            post_id = self._post(spammer, Draft(text), 2, most_likes=0)
            for reporter in self._chance.sample(everyone, reporters):
                report_post(reporter, post_id, "spam")
        report_account(everyone[0], spammer, "spam", "It posts nothing but links like these.")

    def _post(self, author_id: int, draft: Draft, hours_ago: float, most_likes: int = 30) -> int:
        dated = replace(draft, created_at=self._now - timedelta(hours=hours_ago))
        post_id = create_post(viewer_for(author_id), dated).post_id
        count = round(most_likes * self._chance.betavariate(1.2, 2.5))
        fans = self._chance.sample(self._cast.everyone, count * (author_id != self._cast.private))
        self._likes.update((fan, post_id) for fan in fans)
        return post_id
