"""Blocks and mutes."""

from django.db import transaction

from feedsite.errors import Invalid
from graph.accounts import lock_accounts, lock_living
from graph.context import renew_contexts
from graph.follows import end_follows, end_requests
from graph.models import Block, Mute
from graph.seals import void_passes

# Every feed read carries the reader's lists.
MAX_EACH = 10_000


@transaction.atomic
def block(owner_id: int, target_id: int) -> None:
    if _add(Block, owner_id, target_id):
        both_ways = [(owner_id, target_id), (target_id, owner_id)]
        end_requests(both_ways)
        end_follows(both_ways)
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


def _add(kind: type[Block] | type[Mute], owner_id: int, target_id: int) -> bool:
    verb = kind.__name__.lower()
    if owner_id == target_id:
        raise Invalid(f"An account cannot {verb} itself.", code=f"self_{verb}")
    lock_living([owner_id, target_id])
    own = kind.objects.filter(owner_id=owner_id)
    if own.filter(target_id=target_id).exists():
        return False
    if own.count() >= MAX_EACH:
        raise Invalid(f"An account can {verb} up to {MAX_EACH:,} others.", code=f"too_many_{verb}s")
    kind.objects.create(owner_id=owner_id, target_id=target_id)
    return True


def _remove(kind: type[Block] | type[Mute], owner_id: int, target_id: int) -> bool:
    lock_accounts([owner_id, target_id])
    removed, _ = kind.objects.filter(owner_id=owner_id, target_id=target_id).delete()
    return removed > 0
