"""Removes what Redis and the pull list hold for a deleted account."""

from collections.abc import Sequence

from feedsite.redis import delete
from outbox.events import Message
from ranking.snapshots import SNAPSHOTS
from timelines.models import PulledAuthor
from timelines.store import TIMELINES
from timelines.streams import STREAMS


def erase_feed(message: Message) -> Sequence[Message]:
    account_id = message.subject_id
    PulledAuthor.objects.filter(author_id=account_id).delete()
    delete([family.of(account_id) for family in (TIMELINES, STREAMS, SNAPSHOTS)])
    return ()
