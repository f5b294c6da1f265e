"""Blocks and mutes."""

from django.db import transaction

from feedsite.errors import Invalid
from graph.accounts import lock_accounts, lock_living
from graph.context import renew_contexts
from graph.follows import break_off
from graph.models import Block, Mute
from graph.seals import void_passes
from graph.withdrawals import record_withdrawals

# Every feed read carries the reader's lists.
MAX_EACH = 10_000


@transaction.atomic
def block(owner_id: int, target_id: int) -> None:
    if _add(Block, owner_id, target_id):
        break_off([(owner_id, target_id), (target_id, owner_id)])
        void_passes(owner_id, target_id)
        renew_contexts([owner_id, target_id])


@transaction.atomic
def unblock(owner_id: int, target_id: int) -> None:
    if _remove(Block, owner_id, target_id):
        renew_contexts([owner_id, target_id])


@transaction.atomic
def mute(owner_id: int, target_id: int) -> None:
    if _add(Mute, owner_id, target_id):
        void_passes(owner_id)
        renew_contexts([owner_id])


@transaction.atomic
def unmute(owner_id: int, target_id: int) -> None:
    if _remove(Mute, owner_id, target_id):
        renew_contexts([owner_id])


def check_other(verb: str, owner: object, target: object) -> None:
    if owner == target:
        raise Invalid(f"An account cannot {verb} itself.", code=f"self_{verb}")


def check_room(verb: str, count: int) -> None:
    if count >= MAX_EACH:
        raise Invalid(f"An account can {verb} up to {MAX_EACH:,} others.", code=f"too_many_{verb}s")


def _add(kind: type[Block] | type[Mute], owner_id: int, target_id: int) -> bool:
    verb = kind.__name__.lower()
    check_other(verb, owner_id, target_id)
    lock_living([owner_id, target_id])
    own = kind.objects.filter(owner_id=owner_id)
    if own.filter(target_id=target_id).exists():
        return False
    check_room(verb, own.count())
    kind.objects.create(owner_id=owner_id, target_id=target_id)
    return True


def _remove(kind: type[Block] | type[Mute], owner_id: int, target_id: int) -> bool:
    lock_accounts([owner_id, target_id])
    removed, _ = kind.objects.filter(owner_id=owner_id, target_id=target_id).delete()
    record_withdrawals("block" if kind is Block else "mute", [(owner_id, target_id)] * removed)
    return removed > 0
