"""What an author is told of the decisions about them."""

from datetime import timedelta

import msgspec

from feedsite.ids import POST, format_time
from feedsite.paging import Page, Paging
from posts.models import Decision
from posts.moderation.reasons import notice_of

RECENT = timedelta(days=7)


class Notice(msgspec.Struct):
    action: str
    post_id: str | None
    reason: str
    message: str
    created_at: str


def as_notice(decision: Decision) -> Notice:
    post_id = f"{POST}{decision.post_id}" if decision.post_id else None
    created_at = format_time(decision.created_at)
    return Notice(decision.action, post_id, decision.reason, notice_of(decision), created_at)


def notice_page(account_id: int, paging: Paging) -> Page[Notice]:
    older = Decision.objects.filter(account_id=account_id, id__lt=paging.position())
    decisions = list(older.order_by("-id")[: paging.limit + 1])
    notices = [as_notice(decision) for decision in decisions[: paging.limit]]
    return Page(notices, paging.next_cursor([decision.id for decision in decisions]))


def latest_notice(account_id: int) -> Notice:
    return as_notice(Decision.objects.filter(account_id=account_id).latest("id"))
