"""Changing an account: its profile, its password, and whether it is suspended."""

from datetime import datetime
from typing import TypedDict, Unpack

from django.db import transaction

from graph.accounts import check_password_strength, check_profile, lock_living, naming_conflicts
from graph.events import ACCOUNT_UPDATED
from graph.handles import clean_handle
from graph.models import Account, Token
from graph.profiles import PROFILES
from graph.seals import void_passes
from outbox.events import Message, emit


class ProfileChanges(TypedDict, total=False):
    handle: str
    display_name: str
    bio: str
    avatar_url: str | None
    is_private: bool


@transaction.atomic
def update_profile(account_id: int, **changes: Unpack[ProfileChanges]) -> None:
    check_profile(
        changes.get("display_name", ""), changes.get("bio", ""), changes.get("avatar_url")
    )
    if "handle" in changes:
        changes["handle"] = clean_handle(changes["handle"])
    lock_living([account_id])
    with naming_conflicts():
        Account.objects.filter(id=account_id).update(**changes, is_placeholder=False)
    PROFILES.invalidate([account_id])
    emit(Message(ACCOUNT_UPDATED, account_id))
    if "handle" in changes:
        void_passes(account_id)  # A service key may have named the account by it.


def change_password(account_id: int, password: str, *, keep_token_id: int | None = None) -> None:
    """Ends every page login and every other token, since each is tied to the old password."""
    account = Account(id=account_id)
    account.set_password(check_password_strength(password))
    with transaction.atomic():
        lock_living([account_id])
        Account.objects.filter(id=account_id).update(
            password=account.password, credential=account.credential
        )
        tokens = Token.objects.filter(account_id=account_id)
        if keep_token_id is not None:
            tokens.filter(id=keep_token_id).update(credential=account.credential)
        tokens.exclude(credential=account.credential).delete()
        void_passes(account_id)


def set_suspension(account_id: int, until: datetime | None, notice: str) -> None:
    """Call this with the account locked. Moderation decides, and records, when."""
    Account.objects.filter(id=account_id).update(suspended_until=until, suspension_notice=notice)
    void_passes(account_id)
    PROFILES.invalidate([account_id])


def set_access(account_id: int, **rights: bool) -> None:
    """Takes `is_staff`, `is_superuser` or both."""
    Account.objects.filter(id=account_id, deleted_at=None).update(**rights)
