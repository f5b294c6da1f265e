"""Keeps relationship strengths in step with likes, replies and reposts."""

from collections.abc import Sequence

from django.db import transaction
from django.db.models import Q
from msgspec.structs import asdict

from feedsite.database import query, read_sql
from graph.accounts import lock_accounts
from outbox.events import Message
from ranking.decay import MAX_SUMMED, strength_of
from ranking.models import Affinity, Interaction

ERASE_AFFINITIES = "account.erase_affinities"
BATCH_SIZE = 1000

_TRUTH = read_sql("ranking", "interaction")


@transaction.atomic
def record_interaction(message: Message) -> Sequence[Message]:
    actor_id, item_id = message.payload["actor"], message.payload["item"]
    # One actor's events are taken one at a time, and never behind the erasure of their account.
    if lock_accounts([actor_id])[actor_id].deleted:
        return ()
    ((target_id, kind, happened_at),) = query(
        _TRUTH, {"post": message.subject_id, **message.payload}
    )
    if target_id in (None, actor_id):
        return ()
    Interaction.objects.filter(actor_id=actor_id, item_id=item_id).delete()
    if happened_at is not None:
        Interaction.objects.create(
            actor_id=actor_id,
            item_id=item_id,
            target_id=target_id,
            kind=kind,
            happened_at=happened_at,
        )
    pair = {"actor_id": actor_id, "target_id": target_id}
    latest = Interaction.objects.filter(**pair).order_by("-happened_at")[:MAX_SUMMED]
    history = [(row.kind, row.happened_at.timestamp() / 3600) for row in latest][::-1]
    Affinity.objects.filter(**pair).delete()
    if history:
        Affinity.objects.create(**pair, **asdict(strength_of(history)))
    return ()


@transaction.atomic
def erase_affinities(message: Message) -> Sequence[Message]:
    account_id = message.subject_id
    either_end = Interaction.objects.filter(Q(actor_id=account_id) | Q(target_id=account_id))
    rows = list(either_end.values_list("actor_id", "target_id", "item_id")[:BATCH_SIZE])
    if not rows:
        return ()
    Affinity.objects.filter(pk__in=list({row[:2] for row in rows})).delete()
    Interaction.objects.filter(pk__in=[row[::2] for row in rows]).delete()
    return [Message(ERASE_AFFINITIES, account_id)]
