"""Keeps what was reported as it was, and lets it go once it is deleted and no longer needed."""

from collections.abc import Sequence
from datetime import timedelta

from django.db.models import Q
from django.db.models.functions import Now

from graph.models import Account
from outbox.events import Message
from posts.models import Action, Case, ClearedProfile, Decision, Exhibit, Post

APPEAL_PERIOD = timedelta(days=180)
# Any more are left to the hourly round.
MAX_RELEASED = 5000


def record_evidence(case: Case, account: Account, post: Post | None) -> None:
    profile = "\n".join(filter(None, [account.display_name, account.bio]))
    avatar = [account.avatar_url] if account.avatar_url else []
    _record(case, Exhibit.Role.PROFILE, account, None, profile, avatar)
    if post is not None:
        _record(case, Exhibit.Role.POST, account, post, post.content, post.media_urls)
        if (parent := post.reply_to) and parent.deleted_at is None:
            _record(
                case, Exhibit.Role.PARENT, parent.author, parent, parent.content, parent.media_urls
            )


def _record(
    case: Case, role: str, account: Account, post: Post | None, text: str, media_urls: list[str]
) -> None:
    copy = {"handle": account.handle, "text": text, "media_urls": media_urls}
    if not case.exhibits.filter(role=role, **copy).exists():
        case.exhibits.create(role=role, account=account, post=post, **copy)


def release_after_delete(message: Message) -> Sequence[Message]:
    _release(Q(post_id=message.subject_id))
    return ()


def release_after_decision(message: Message) -> Sequence[Message]:
    _release(Q(case__closed_by_id=message.subject_id))
    return ()


def release_evidence(*, account_id: int) -> None:
    _release(Q(account_id=account_id))
    decisions = Decision.objects.filter(account_id=account_id)
    ClearedProfile.objects.filter(decision__in=decisions).delete()


def release_after_appeal_period() -> None:
    _release(Q())


def _release(among: Q) -> None:
    """An open case holds all its evidence. A sanction keeps what it was for, for an appeal."""
    deleted = Q(post__deleted_at__isnull=False) | Q(account__deleted_at__isnull=False)
    unneeded = (
        Q(case__closed_by__action=Action.DISMISS)
        | Q(case__closed_by__isnull=False, role=Exhibit.Role.PARENT)
        | Q(case__closed_by__created_at__lt=Now() - APPEAL_PERIOD)
    )
    batch = Exhibit.objects.filter(among, deleted, unneeded).values("id")[:MAX_RELEASED]
    Exhibit.objects.filter(id__in=batch).delete()
