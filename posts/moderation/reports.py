"""Taking a report. Reports on the same thing join one case."""

from django.db import transaction
from django.db.models import F

from feedsite.errors import Invalid
from feedsite.text import check_text
from graph.accounts import lock_accounts
from graph.models import Account
from outbox.events import Message, emit
from posts.models import Case, Post, Report
from posts.moderation.evidence import record_evidence
from posts.moderation.reasons import MAX_EXPLANATION_LENGTH, check_reason

REPORTED = "report.created"


def report_post(reporter_id: int, item_id: int, reason: str, comment: str = "") -> None:
    """Tells the reporter nothing, and so can take a report on a post that a block now hides."""
    _check(reason, comment)
    item = Post.objects.filter(id=item_id).select_related("repost_of").first()
    post = item and (item.repost_of or item)
    if post is not None and post.author_id != reporter_id:
        _file(reporter_id, post.author_id, post.id, reason, comment)


def report_account(reporter_id: int, account_id: int, reason: str, comment: str = "") -> None:
    _check(reason, comment)
    if reporter_id == account_id:
        raise Invalid("An account cannot report itself.", code="self_report", field="user_id")
    _file(reporter_id, account_id, None, reason, comment)


def reopen_case(case: Case) -> None:
    """It absorbs any case on the same thing opened meanwhile. The account must be locked."""
    for newer in Case.objects.filter(account_id=case.account_id, post=case.post, closed_by=None):
        newer.reports.exclude(reporter__in=case.reports.values("reporter")).update(case=case)
        newer.exhibits.update(case=case)
        newer.reports.all().delete()
        newer.delete()
    Case.objects.filter(id=case.id).update(closed_by=None, report_count=case.reports.count())


def _check(reason: str, comment: str) -> None:
    check_reason(reason)
    check_text(comment, "comment", MAX_EXPLANATION_LENGTH)


@transaction.atomic
def _file(
    reporter_id: int, account_id: int, post_id: int | None, reason: str, comment: str
) -> None:
    # Deleting and deciding take the same lock, so a report falls wholly before or after either.
    if lock_accounts([account_id])[account_id].deleted:
        return
    standing = Post.objects.filter(id=post_id or 0, deleted_at=None, taken_down_at=None)
    post = standing.select_related("reply_to__author").first()
    if post_id and post is None:
        return
    case, _ = Case.objects.get_or_create(account_id=account_id, post=post, closed_by=None)
    report, is_new = Report.objects.get_or_create(
        case=case, reporter_id=reporter_id, defaults={"reason": reason, "comment": comment}
    )
    if is_new:
        Case.objects.filter(id=case.id).update(report_count=F("report_count") + 1)
        about = {"reporter": reporter_id, "account": account_id, "post": post_id or 0}
        emit(Message(REPORTED, report.id, about))
    record_evidence(case, Account.objects.get(id=account_id), post)
