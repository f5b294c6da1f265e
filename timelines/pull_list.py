"""The authors whose streams readers must merge, and each process's copy of that list."""

import threading
import time
from datetime import timedelta

from django.db.models.functions import Now

from feedsite.database import query, read_sql
from graph.circle import Circle
from timelines.models import PulledAuthor
from timelines.runs import Run
from timelines.store import MAX_AGE
from timelines.streams import open_stream

# A rebuilt timeline has every post, pulled or not, so a post matters only to older timelines.
# The extra day covers any difference between Redis's clock and PostgreSQL's.
LISTED_FOR = MAX_AGE + timedelta(days=1)
# Catching up never reports a removal; an entry kept too long costs a little time, nothing else.
RELOAD_SECONDS = 3600

_LIST_AUTHOR = read_sql("timelines", "list_author")


def publish_to_stream(post_id: int, reason: str) -> Run | None:
    """Routes a post by pull and lists its author, in one commit. None if it was pushed."""
    for author_id, version in query(
        _LIST_AUTHOR, {"post": post_id, "reason": reason, "anyway": False}
    ):
        return open_stream(author_id, version, cached=None)
    return None


def list_author_of(post_id: int) -> None:
    """Even if the post was routed by push."""
    query(_LIST_AUTHOR, {"post": post_id, "reason": "dead_letter", "anyway": True})


def prune_pull_list() -> None:
    PulledAuthor.objects.filter(pulled_at__lt=Now() - LISTED_FOR).delete()


class _Copy:
    def __init__(self) -> None:
        self._lock = threading.Lock()
        self._version = 0
        self._stream_versions: dict[int, int] = {}
        self._reload_at = 0.0

    def among(self, author_ids: Circle, list_version: int) -> dict[int, int]:
        """The listed ones of these authors, each with the stream version that a reader needs."""
        if list_version > self._version:
            with self._lock:
                self._catch_up(list_version)
        listed = self._stream_versions
        if len(author_ids) < len(listed):
            return {id_: listed[id_] for id_ in author_ids if id_ in listed}
        return {id_: listed[id_] for id_ in author_ids.intersection(listed)}

    def _catch_up(self, list_version: int) -> None:
        if list_version <= self._version:
            return
        if time.monotonic() < self._reload_at:
            # A new dictionary, since other threads may be going through this one.
            self._stream_versions = self._stream_versions | self._changed_since(self._version)
        else:
            self._stream_versions = self._changed_since(0)
            self._reload_at = time.monotonic() + RELOAD_SECONDS
        self._version = list_version

    def _changed_since(self, version: int) -> dict[int, int]:
        changed = PulledAuthor.objects.filter(list_version__gt=version)
        return dict(changed.values_list("author_id", "stream_version"))


PULL_LIST = _Copy()
