"""Removes what Redis and the pull list hold for a deleted account."""

from collections.abc import Sequence

from feedsite.redis import link
from outbox.events import Message
from ranking.snapshots import SNAPSHOTS
from timelines.models import PulledAuthor
from timelines.store import TIMELINES
from timelines.streams import STREAMS


def erase_feed(message: Message) -> Sequence[Message]:
    account_id = message.subject_id
    PulledAuthor.objects.filter(author_id=account_id).delete()
    link.call("DEL", TIMELINES.of(account_id), STREAMS.of(account_id), SNAPSHOTS.of(account_id))
    return ()
