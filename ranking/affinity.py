"""Keeps relationship strengths in step with likes, replies and reposts."""

from collections import defaultdict
from collections.abc import Collection, Sequence
from datetime import datetime, timedelta

from django.db import transaction
from django.db.models import Q
from django.utils import timezone
from msgspec.structs import astuple

from feedsite.database import copy_rows, execute, id_array, query, read_sql
from graph.accounts import lock_accounts
from outbox.events import Message
from ranking.decay import MAX_SUMMED, strength_of
from ranking.models import Affinity, Interaction

ERASE_AFFINITIES = "account.erase_affinities"
BATCH_SIZE = 1000
# By then an interaction has faded to under a fiftieth.
FORGOTTEN_AFTER = timedelta(days=180)

_ADD_HISTORY = read_sql("ranking", "add_history")
_LATEST = read_sql("ranking", "latest_interactions")
_SET_INTERACTION = read_sql("ranking", "set_interaction")
_UNDO_INTERACTION = (
    "DELETE FROM ranking_interaction WHERE actor_id = %(actor)s AND item_id = %(item)s"
)
_TRUTH = read_sql("ranking", "interaction")


@transaction.atomic
def record_interaction(message: Message) -> Sequence[Message]:
    actor_id = message.payload["actor"]
    # One actor's events are taken one at a time, and never behind the erasure of their account.
    if lock_accounts([actor_id])[actor_id].deleted:
        return ()
    ((target_id, kind, happened_at),) = query(
        _TRUTH, {"post": message.subject_id, **message.payload}
    )
    if target_id in (None, actor_id):
        return ()
    interaction = {"target": target_id, "kind": kind, "happened_at": happened_at}
    execute(
        _SET_INTERACTION if happened_at else _UNDO_INTERACTION, {**message.payload, **interaction}
    )
    _sum_anew([(actor_id, target_id)])
    return ()


def record_history(kind: str, interactions: Sequence[tuple[int, int, int, datetime]]) -> None:
    """For an import, with the actors locked. Each is the actor, the item, the post and the time."""
    since = timezone.now() - FORGOTTEN_AFTER
    if recent := [
        (*ids, int(moment.timestamp())) for *ids, moment in interactions if moment > since
    ]:
        columns = map(id_array, zip(*recent, strict=True))
        parameters = dict(zip(("actors", "items", "posts", "seconds"), columns, strict=True))
        _sum_anew(set(query(_ADD_HISTORY, {**parameters, "kind": kind})))


def _sum_anew(pairs: Collection[tuple[int, int]]) -> None:
    sides = {"actors": id_array(p[0] for p in pairs), "targets": id_array(p[1] for p in pairs)}
    histories: defaultdict[tuple[int, int], list[tuple[str, float]]] = defaultdict(list)
    for actor_id, target_id, kind, hours in query(_LATEST, {**sides, "most": MAX_SUMMED}):
        histories[actor_id, target_id].append((kind, hours))
    execute(
        "DELETE FROM ranking_affinity WHERE ctid = ANY(ARRAY("
        " SELECT (SELECT ctid FROM ranking_affinity WHERE actor_id = actor AND target_id = target)"
        " FROM unnest((SELECT %(actors)s::bigint[]), (SELECT %(targets)s::bigint[]))"
        " AS pair (actor, target)))",
        sides,
    )
    rows = ((*pair, *astuple(strength_of(history))) for pair, history in histories.items())
    copy_rows("ranking_affinity", "actor_id, target_id, lately, overall, as_of_hours", rows)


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
