"""Accounts as a viewer sees them: one at a time, or in lists."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import msgspec
from django.db.models import QuerySet
from msgspec import UNSET, UnsetType

from feedsite.database import id_array, query, read_sql
from feedsite.ids import USER, Time, UserId, format_time
from feedsite.paging import Page, Paging
from feedsite.replica import replica
from feedsite.text import check_text
from graph.accounts import MAX_DISPLAY_NAME_LENGTH
from graph.context import open_context
from graph.gate import Viewer
from graph.handles import fold_handle
from graph.models import Block, Follow, FollowRequest, Mute
from graph.profiles import PROFILES

MAX_MATCHES_COMPARED = 1000

_PEOPLE = read_sql("graph", "people")
_SEARCH = read_sql("graph", "search")


class Person(msgspec.Struct):
    user_id: UserId
    created_at: Time
    handle: str
    display_name: str
    bio: str
    avatar_url: str | None
    is_private: bool
    follower_count: int
    following_count: int
    post_count: int
    following: bool
    requested: bool
    followed_by: bool
    blocked: bool
    muted: bool
    suspended: bool
    external_id: str | UnsetType | None = UNSET


def describe(ids: Sequence[int], viewer_id: int, shows_external_ids: bool) -> list[Person]:
    rows = query(_PEOPLE, {"ids": id_array(ids), "viewer": viewer_id})
    return [
        Person(
            f"{USER}{id_}", format_time(created_at), *fields[: None if shows_external_ids else -1]
        )
        for id_, created_at, *fields in rows
    ]


@dataclass(frozen=True)
class Lists:
    """Each list is newest first."""

    viewer: Viewer
    shows_external_ids: bool

    def followers(self, account_id: int, paging: Paging) -> Page[Person]:
        follows = Follow.objects.filter(followee_id=account_id)
        return self._of_account(account_id, follows, "follower_id", paging)

    def following(self, account_id: int, paging: Paging) -> Page[Person]:
        follows = Follow.objects.filter(follower_id=account_id)
        return self._of_account(account_id, follows, "followee_id", paging)

    def follow_requests(self, paging: Paging) -> Page[Person]:
        requests = FollowRequest.objects.filter(target_id=self.viewer.account_id)
        return self._of_account(self.viewer.account_id, requests, "owner_id", paging)

    def blocks(self, paging: Paging) -> Page[Person]:
        return self._page(
            Block.objects.filter(owner_id=self.viewer.account_id), "target_id", paging
        )

    def mutes(self, paging: Paging) -> Page[Person]:
        return self._page(Mute.objects.filter(owner_id=self.viewer.account_id), "target_id", paging)

    def named_like(self, text: str, limit: int) -> list[Person]:
        """By the beginnings of words in the handle or the display name, most followed first."""
        text = check_text(text, "q", MAX_DISPLAY_NAME_LENGTH).strip().removeprefix("@")
        parameters = {"text": text, "handle": fold_handle(text), "most": MAX_MATCHES_COMPARED}
        rows = query(_SEARCH, {**parameters, "limit": 2 * limit})
        return self.known_among([id_ for (id_,) in rows])[:limit]

    def known_among(self, ids: Sequence[int]) -> list[Person]:
        """Leaves out the deleted and the suspended, and anyone across a block."""
        authors, context = PROFILES.get_many(ids, self.viewer.stale), open_context(self.viewer)
        known = [id_ for id_ in ids if context.may_know_of(authors[id_])]
        return describe(known, self.viewer.account_id, self.shows_external_ids)

    def _of_account(
        self, account_id: int, rows: QuerySet[Any], listed: str, paging: Paging
    ) -> Page[Person]:
        account = PROFILES.get_many([account_id], self.viewer.stale)[account_id]
        if not open_context(self.viewer).may_read(account):
            return Page([], None)
        ids = replica.read(lambda database: _page_of_ids(rows.using(database), listed, paging))
        return Page(self.known_among(ids.items), ids.next_cursor)

    def _page(self, rows: QuerySet[Any], listed: str, paging: Paging) -> Page[Person]:
        ids = _page_of_ids(rows, listed, paging)
        people = describe(ids.items, self.viewer.account_id, self.shows_external_ids)
        return Page(people, ids.next_cursor)


def _page_of_ids(rows: QuerySet[Any], listed: str, paging: Paging) -> Page[int]:
    older = rows.filter(position__lt=paging.position()).order_by("-position")
    found = list(older.values_list(listed, "position")[: paging.limit + 1])
    ids = [account_id for account_id, _ in found[: paging.limit]]
    return Page(ids, paging.next_cursor([position for _, position in found]))
