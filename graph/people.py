"""Accounts as a viewer sees them: one at a time, or in follower lists."""

from collections.abc import Sequence

import msgspec
from msgspec import UNSET, UnsetType

from feedsite.database import id_array, query, read_sql
from feedsite.ids import USER, format_time
from feedsite.paging import Page, Paging
from graph.models import Follow

_PEOPLE = read_sql("graph", "people")


class Person(msgspec.Struct):
    user_id: str
    created_at: str
    external_id: str | UnsetType | None
    handle: str
    display_name: str
    bio: str
    avatar_url: str | None
    follower_count: int
    following_count: int
    post_count: int
    following: bool
    followed_by: bool


class Directory(msgspec.Struct, frozen=True):
    viewer_id: int
    shows_external_ids: bool = False

    def describe(self, ids: Sequence[int]) -> list[Person]:
        rows = query(_PEOPLE, {"ids": id_array(ids), "viewer": self.viewer_id})
        return [
            Person(
                f"{USER}{id_}",
                format_time(created_at),
                external_id if self.shows_external_ids else UNSET,
                *fields,
            )
            for id_, created_at, external_id, *fields in rows
        ]

    def followers(self, account_id: int, paging: Paging) -> Page[Person]:
        return self._page(paging, "follower_id", followee_id=account_id)

    def following(self, account_id: int, paging: Paging) -> Page[Person]:
        return self._page(paging, "followee_id", follower_id=account_id)

    def _page(self, paging: Paging, listed: str, **owner: int) -> Page[Person]:
        follows = Follow.objects.filter(position__lt=paging.position(), **owner)
        rows = list(
            follows.order_by("-position").values_list(listed, "position")[: paging.limit + 1]
        )
        people = self.describe([account_id for account_id, _ in rows[: paging.limit]])
        return Page(people, paging.next_cursor([position for _, position in rows]))
