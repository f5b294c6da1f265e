"""What moderators and service keys decide.

Each decision locks the account it is about, so that two made together apply once. A function
returns None where there was nothing left to do.
"""

from dataclasses import dataclass
from datetime import datetime, timedelta
from typing import Any

from django.db import transaction
from django.db.models import QuerySet
from django.db.models.functions import Now
from django.utils import timezone

from feedsite.errors import Conflict, Forbidden, Invalid
from feedsite.ids import first_id_at
from graph.accounts import lock_accounts
from graph.editing import set_suspension, update_profile
from graph.models import Account
from outbox.events import Message, emit
from posts.counts import change_counts
from posts.interactions import announce_interaction
from posts.models import Action, Case, ClearedProfile, Decision, Post
from posts.moderation.reasons import FOR_GOOD, Grounds, notice_of
from posts.moderation.reports import reopen_case
from posts.reading import no_such_post
from posts.records import POSTS

DECIDED = "moderation.decided"
MAX_BULK_TAKEDOWN = 500
# Two moderators who choose the same length moments apart mean the same suspension.
SAME_SUSPENSION = timedelta(minutes=10)

UNDOING = {
    Action.DISMISS: Action.REOPEN,
    Action.TAKE_DOWN: Action.RESTORE,
    Action.SUSPEND: Action.UNSUSPEND,
    Action.CLEAR_PROFILE: Action.RESTORE_PROFILE,
}


@dataclass(frozen=True)
class Ruling:
    """Who decides, and why."""

    actor_name: str
    grounds: Grounds
    # None for a service key.
    moderator: Account | None = None


@transaction.atomic
def dismiss(ruling: Ruling, case: Case) -> Decision | None:
    _lock(ruling, case.account_id)
    cases = _open_cases(case.account_id).filter(id=case.id)
    if not cases.exists():
        return None
    decision = _log(ruling, Action.DISMISS, case.account_id, post_id=case.post_id)
    cases.update(closed_by=decision)
    return decision


@transaction.atomic
def take_down(ruling: Ruling, post_id: int) -> Decision | None:
    post = _lock_post(ruling, post_id)
    cases = _open_cases(post.author_id).filter(post=post)
    if post.taken_down_at:
        cases.update(closed_by=_standing(post.author_id, Action.TAKE_DOWN).get(post=post))
        return None
    if post.deleted_at and not cases.exists():
        return None
    _set_taken_down(post, True)
    decision = _log(ruling, Action.TAKE_DOWN, post.author_id, post_id=post_id)
    cases.update(closed_by=decision)
    return decision


def take_down_recent(ruling: Ruling, account_id: int, period: timedelta) -> list[Decision]:
    """The newest first, up to a limit. Each is a decision of its own, and can be undone alone."""
    recent = Post.objects.filter(
        author_id=account_id,
        id__gte=first_id_at(timezone.now() - period),
        deleted_at=None,
        taken_down_at=None,
        repost_of=None,
    )
    ids = recent.order_by("-id").values_list("id", flat=True)[:MAX_BULK_TAKEDOWN]
    return [decision for post_id in ids if (decision := take_down(ruling, post_id))]


@transaction.atomic
def suspend(
    ruling: Ruling, account_id: int, until: datetime = FOR_GOOD, post_id: int | None = None
) -> Decision | None:
    """Never shortens a suspension. `post_id` names the post that led to it."""
    if until <= timezone.now():
        raise Invalid("until is in the past.", field="until")
    until, account = min(until, FOR_GOOD), _lock(ruling, account_id)
    cases = _open_cases(account_id)
    if until < FOR_GOOD:
        # The other posts will be back, so their reports still need an answer.
        cases = cases.filter(post=None) | cases.filter(post_id=post_id or 0)
    standing = _standing(account_id, Action.SUSPEND).first() if account.is_suspended else None
    if standing and standing.until and until - standing.until < SAME_SUSPENSION:
        if not cases.exists():
            return None
        until = standing.until  # These reports still get a decision and a reason of their own.
    decision = _log(ruling, Action.SUSPEND, account_id, post_id=post_id, until=until)
    set_suspension(account_id, until, notice_of(decision))
    cases.update(closed_by=decision)
    return decision


@transaction.atomic
def clear_profile(ruling: Ruling, account_id: int) -> Decision | None:
    account = _lock(ruling, account_id)
    if not (account.display_name or account.bio or account.avatar_url):
        return None
    decision = _log(ruling, Action.CLEAR_PROFILE, account_id)
    ClearedProfile.objects.create(
        decision=decision,
        display_name=account.display_name,
        bio=account.bio,
        avatar_url=account.avatar_url,
    )
    update_profile(account_id, display_name="", bio="", avatar_url=None)
    _open_cases(account_id).filter(post=None).update(closed_by=decision)
    return decision


@transaction.atomic
def restore(ruling: Ruling, post_id: int) -> Decision | None:
    post = _lock_post(ruling, post_id)
    standing = _standing(post.author_id, Action.TAKE_DOWN).filter(post=post).first()
    return standing and undo(ruling, standing)


@transaction.atomic
def lift_suspension(ruling: Ruling, account_id: int) -> list[Decision]:
    _lock(ruling, account_id)
    standing = _standing(account_id, Action.SUSPEND).filter(until__gt=Now())
    return [lifted for decision in standing if (lifted := undo(ruling, decision))]


@transaction.atomic
def undo(ruling: Ruling, decision: Decision) -> Decision | None:
    """Puts things back as they were, the reports that the decision closed included."""
    action = Action(decision.action)
    if action not in UNDOING:
        raise Conflict("This only undid another decision. Decide afresh instead.")
    account = _lock(ruling, decision.account_id)
    if Decision.objects.filter(undoes=decision).exists():
        return None
    undoing = _log(ruling, UNDOING[action], account.id, post_id=decision.post_id, undoes=decision)
    if action == Action.TAKE_DOWN:
        _set_taken_down(Post.objects.get(id=decision.post_id or 0), False)
    elif action == Action.SUSPEND:
        earlier = _standing(account.id, Action.SUSPEND).first()
        set_suspension(
            account.id, *((earlier.until, notice_of(earlier)) if earlier else (None, ""))
        )
    elif action == Action.CLEAR_PROFILE:
        _put_profile_back(account, decision)
    for case in decision.cases.all():
        reopen_case(case)
    return undoing


def require_open(case: Case) -> None:
    """Call this in the transaction that decides the case."""
    lock_accounts([case.account_id])
    if closing := Decision.objects.filter(cases=case).first():
        raise Conflict(
            f"{closing.actor_name} has already decided this case.", code="already_decided"
        )


def _put_profile_back(account: Account, decision: Decision) -> None:
    before = ClearedProfile.objects.filter(decision=decision).first()
    if before is not None and account.is_active:
        # Whatever the owner has written since stays.
        update_profile(
            account.id,
            display_name=account.display_name or before.display_name,
            bio=account.bio or before.bio,
            avatar_url=account.avatar_url or before.avatar_url,
        )
        before.delete()


def _set_taken_down(post: Post, is_down: bool) -> None:
    """Timelines keep the id all along, so a restored post is back in its place."""
    Post.objects.filter(id=post.id).update(taken_down_at=Now() if is_down else None)
    POSTS.invalidate([post.id])
    if post.deleted_at is None:
        change_counts("replies", [post.reply_to_id], -1 if is_down else +1)
        announce_interaction(post.author_id, post.reply_to_id, post.id)


def _lock(ruling: Ruling, account_id: int) -> Account:
    lock_accounts([account_id])
    account, moderator = Account.objects.get(id=account_id), ruling.moderator
    if moderator and not moderator.outranks(account):
        raise Forbidden("Only a superuser can decide about a member of staff.")
    return account


def _lock_post(ruling: Ruling, post_id: int) -> Post:
    post = Post.objects.filter(id=post_id).first()
    if post is None:
        raise no_such_post()
    if post.repost_of_id:
        raise Invalid("This is a repost. Decide about its original instead.")
    _lock(ruling, post.author_id)
    post.refresh_from_db()
    return post


def _open_cases(account_id: int) -> QuerySet[Case]:
    return Case.objects.filter(account_id=account_id, closed_by=None)


def _standing(account_id: int, action: Action) -> QuerySet[Decision]:
    return Decision.objects.filter(account_id=account_id, action=action, undone_by=None).order_by(
        "-id"
    )


def _log(ruling: Ruling, action: Action, account_id: int, **details: Any) -> Decision:
    decision = Decision.objects.create(
        action=action,
        actor=ruling.moderator,
        actor_name=ruling.actor_name,
        account_id=account_id,
        reason=ruling.grounds.reason,
        explanation=ruling.grounds.explanation,
        **details,
    )
    emit(Message(DECIDED, decision.id))
    return decision
