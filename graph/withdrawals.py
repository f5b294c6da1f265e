"""Remembers what someone undid, so that importing an old file again does not bring it back."""

from collections.abc import Collection
from hashlib import blake2b
from typing import Literal

from feedsite.database import execute, id_array, query

Kind = Literal["follow", "block", "mute", "like", "muted_word"]
# Whose it was, then the account, post or phrase that it was of.
Pair = tuple[int, int]

_GIVEN = "unnest(%(owners)s::bigint[], %(targets)s::bigint[]) AS given (owner_id, target_id)"


def record_withdrawals(kind: Kind, pairs: Collection[Pair]) -> None:
    if pairs:
        execute(
            "INSERT INTO graph_withdrawal (owner_id, kind, target_id)"
            f" SELECT owner_id, %(kind)s, target_id FROM {_GIVEN} ON CONFLICT DO NOTHING",
            _parameters(kind, pairs),
        )


def withdrawn_among(kind: Kind, pairs: Collection[Pair]) -> set[Pair]:
    statement = (
        f"SELECT owner_id, target_id FROM {_GIVEN} WHERE (SELECT true FROM graph_withdrawal"
        " WHERE owner_id = given.owner_id AND kind = %(kind)s AND target_id = given.target_id)"
    )
    is_any = query("SELECT FROM graph_withdrawal LIMIT 1")
    return set(query(statement, _parameters(kind, pairs))) if is_any else set()


def phrase_number(folded: str) -> int:
    return int.from_bytes(blake2b(folded.encode(), digest_size=7).digest())


def _parameters(kind: Kind, pairs: Collection[Pair]) -> dict[str, str]:
    owners, targets = (id_array(pair[side] for pair in pairs) for side in (0, 1))
    return {"kind": kind, "owners": owners, "targets": targets}
