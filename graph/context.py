"""A viewer's follows, blocks and mutes, and what they allow the viewer to see of an account."""

import time
from collections.abc import Iterable, Sequence

import msgspec

from feedsite.database import execute, id_array, query, read_sql
from feedsite.keys import KeyFamily
from feedsite.packing import holds, pack_ids, unpack_ids
from feedsite.redis import read_values
from feedsite.versioned import VersionedCache
from graph.circle import circle_of
from graph.gate import NOBODY, Viewer
from graph.profiles import Author
from graph.wording import holds_any

_LOAD = read_sql("graph", "context")


class _Stored(msgspec.Struct, array_like=True, gc=False):
    following: bytes
    # In either direction.
    blocked: bytes
    muted: bytes
    # Each folded, with the Unix time at which it expires.
    phrases: list[tuple[str, float]]


def _load(account_id: int) -> _Stored:
    ((following, blocked, muted, phrases, expiries),) = query(_LOAD, {"account": account_id})
    expiring = list(zip(phrases, expiries, strict=True))
    return _Stored(pack_ids(following), pack_ids(blocked), pack_ids(muted), expiring)


CONTEXTS = VersionedCache(KeyFamily("c"), _Stored, _load)


class Context:
    __slots__ = ("_blocked", "_muted", "_now", "_phrases", "account_id", "circle", "following")

    def __init__(self, viewer: Viewer, cached: bytes | None) -> None:
        stored = CONTEXTS.open(viewer.account_id, viewer.context_version, cached)
        self.account_id = viewer.account_id
        self.following: Sequence[int] = unpack_ids(stored.following)
        self.circle = circle_of(viewer.account_id, self.following)
        self._blocked = unpack_ids(stored.blocked) if stored.blocked else ()
        self._muted = unpack_ids(stored.muted) if stored.muted else ()
        self._now = time.time()
        self._phrases = [phrase for phrase, expiry in stored.phrases if expiry > self._now]

    def may_know_of(self, author: Author) -> bool:
        return author.hidden_until <= self._now and not (
            self._blocked and holds(self._blocked, author.id)
        )

    def may_read(self, author: Author) -> bool:
        """A service key that acts as no one reads private accounts too: it could act as them."""
        return self.may_know_of(author) and (
            not author.is_private or author.id in self.circle or self.account_id == NOBODY
        )

    def mutes(self, account_id: int) -> bool:
        return bool(self._muted) and holds(self._muted, account_id)

    def not_muted(self, authors: Iterable[Author]) -> Iterable[Author]:
        return (
            [author for author in authors if not self.mutes(author.id)] if self._muted else authors
        )

    @property
    def has_muted_words(self) -> bool:
        return bool(self._phrases)

    def mutes_text(self, text: str) -> bool:
        return holds_any(text, self._phrases)


def open_context(viewer: Viewer) -> Context:
    (cached,) = read_values([CONTEXTS.keys.of(viewer.account_id)])
    return Context(viewer, cached)


def renew_contexts(account_ids: Iterable[int]) -> None:
    """Call this, with the accounts locked, in the transaction that changes what they hold."""
    execute(
        "UPDATE graph_account SET context_version = feed_next_version(context_version)"
        " WHERE id = ANY(%(ids)s::bigint[])",
        {"ids": id_array(account_ids)},
    )
