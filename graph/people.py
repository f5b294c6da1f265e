"""Accounts as a viewer sees them: one at a time, or in lists."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Any

import msgspec
from django.db.models import QuerySet
from msgspec import UNSET, UnsetType

from feedsite.database import id_array, query, read_sql
from feedsite.ids import USER, format_time
from feedsite.paging import Page, Paging
from graph.context import open_context
from graph.gate import Viewer
from graph.models import Block, Follow, FollowRequest, Mute
from graph.profiles import PROFILES, Author

_PEOPLE = read_sql("graph", "people")


class Person(msgspec.Struct):
    user_id: str
    created_at: str
    external_id: str | UnsetType | None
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


def describe(ids: Sequence[int], viewer_id: int, shows_external_ids: bool) -> list[Person]:
    rows = query(_PEOPLE, {"ids": id_array(ids), "viewer": viewer_id})
    return [
        Person(
            f"{USER}{id_}",
            format_time(created_at),
            external_id if shows_external_ids else UNSET,
            *fields,
        )
        for id_, created_at, external_id, *fields in rows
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

    def _of_account(
        self, account_id: int, rows: QuerySet[Any], listed: str, paging: Paging
    ) -> Page[Person]:
        context = open_context(self.viewer)
        if not context.may_read(PROFILES.get_many([account_id], self.viewer.stale)[account_id]):
            return Page([], None)
        return self._page(rows, listed, paging, context.may_know_of)

    def _page(
        self,
        rows: QuerySet[Any],
        listed: str,
        paging: Paging,
        keep: Callable[[Author], bool] | None = None,
    ) -> Page[Person]:
        older = rows.filter(position__lt=paging.position()).order_by("-position")
        found = list(older.values_list(listed, "position")[: paging.limit + 1])
        ids = [account_id for account_id, _ in found[: paging.limit]]
        if keep is not None:
            authors = PROFILES.get_many(ids, self.viewer.stale)
            ids = [id_ for id_ in ids if keep(authors[id_])]
        people = describe(ids, self.viewer.account_id, self.shows_external_ids)
        return Page(people, paging.next_cursor([position for _, position in found]))
