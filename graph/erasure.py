"""Deleting an account: hidden at once, then erased by each app in bounded batches."""

import secrets
from collections.abc import Sequence
from itertools import chain

from django.contrib.admin.models import LogEntry
from django.contrib.auth.hashers import make_password
from django.db import transaction
from django.db.models import Q
from django.db.models.functions import Now

from feedsite.limits import COUNTERS
from feedsite.redis import delete
from graph.accounts import lock_accounts, retired_form
from graph.context import CONTEXTS, renew_contexts
from graph.events import ACCOUNT_DELETED
from graph.follows import end_follows
from graph.models import Account, Block, Follow, FollowRequest, Mute, MutedWord, Token, Withdrawal
from graph.profiles import PROFILES
from graph.seals import void_passes
from outbox.events import Message, emit

ERASE_TIES = "account.erase_ties"
BATCH_SIZE = 500


@transaction.atomic
def delete_account(account_id: int) -> None:
    """The row stays, with nothing personal in it, for the reports and decisions that name it."""
    if lock_accounts([account_id])[account_id].deleted:
        return
    account = Account.objects.get(id=account_id)
    Account.objects.filter(id=account_id).update(
        deleted_at=Now(),
        handle=f"deleted_{secrets.token_hex(10)}",
        external_id=None,
        retired_id=account.external_id and retired_form(account.external_id),
        display_name="",
        bio="",
        avatar_url=None,
        password=make_password(None),
        last_login=None,
        is_staff=False,
        is_superuser=False,
    )
    account.groups.clear()
    MutedWord.objects.filter(account_id=account_id).delete()
    PROFILES.invalidate([account_id])
    void_passes(account_id)
    emit(Message(ACCOUNT_DELETED, account_id))


def erase_ties(message: Message) -> Sequence[Message]:
    account_id = message.subject_id
    if (
        _erase_follows(account_id)
        or _erase_other_ties(account_id)
        or _erase_tokens(account_id)
        or _erase_withdrawals(account_id)
    ):
        return [Message(ERASE_TIES, account_id)]
    in_admin_history = LogEntry.objects.filter(content_type__model="account", object_id=account_id)
    in_admin_history.update(object_repr="a deleted account")
    families = [CONTEXTS.keys, PROFILES.keys, *COUNTERS.values()]
    delete([family.of(account_id) for family in families])
    return ()


@transaction.atomic
def _erase_follows(account_id: int) -> bool:
    follows = Follow.objects.filter(Q(follower_id=account_id) | Q(followee_id=account_id))
    if pairs := list(follows.values_list("follower_id", "followee_id")[:BATCH_SIZE]):
        lock_accounts(chain.from_iterable(pairs))
        end_follows(pairs)
    return bool(pairs)


@transaction.atomic
def _erase_other_ties(account_id: int) -> bool:
    for kind in (FollowRequest, Block, Mute):
        for own_end, far_end in (("owner_id", "target_id"), ("target_id", "owner_id")):
            ties = kind.objects.filter(**{own_end: account_id})
            if others := list(ties.values_list(far_end, flat=True)[:BATCH_SIZE]):
                lock_accounts(others)
                ties.filter(**{f"{far_end}__in": others}).delete()
                renew_contexts(others)
                return True
    return False


def _erase_tokens(account_id: int) -> bool:
    batch = Token.objects.filter(account_id=account_id).values("id")[:BATCH_SIZE]
    removed, _ = Token.objects.filter(id__in=batch).delete()
    return removed > 0


def _erase_withdrawals(account_id: int) -> bool:
    batch = list(
        Withdrawal.objects.filter(owner_id=account_id).values_list("pk", flat=True)[:BATCH_SIZE]
    )
    return Withdrawal.objects.filter(pk__in=batch).delete()[0] > 0
