"""The events about accounts and follows, and what webhooks are told of them."""

from collections.abc import Iterable

from feedsite.ids import USER
from graph.models import Account
from outbox.events import Message, emit

ACCOUNT_CREATED = "user.created"
ACCOUNT_UPDATED = "user.updated"
ACCOUNT_DELETED = "user.deleted"
FOLLOW_REQUESTED = "follow.requested"
FOLLOW_CREATED = "follow.created"
FOLLOW_ENDED = "follow.ended"


def announce_follows(kind: str, pairs: Iterable[tuple[int, int]]) -> None:
    emit(*(Message(kind, followee, {"follower": follower}) for follower, followee in pairs))


def describe_account(account_id: int) -> dict[str, object]:
    account = Account.objects.get(id=account_id)
    if account.deleted_at:
        return {"user_id": f"{USER}{account_id}", "deleted": True}
    shown = ("external_id", "handle", "display_name", "bio", "avatar_url", "is_private")
    return {
        "user_id": f"{USER}{account_id}",
        "deleted": False,
        "suspended": account.is_suspended,
        **{name: getattr(account, name) for name in shown},
    }


def describe_account_event(message: Message) -> dict[str, object]:
    return {"user": describe_account(message.subject_id)}


def describe_follow_event(message: Message) -> dict[str, object]:
    return {
        "follower": describe_account(message.payload["follower"]),
        "followee": describe_account(message.subject_id),
    }
