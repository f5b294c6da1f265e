"""Who has reposted a post, so that most feeds need not look for its other reposts."""

from collections.abc import Sequence

from feedsite.database import id_array, query
from feedsite.keys import KeyFamily
from feedsite.packing import pack_ids
from outbox.cache import RecordCache

MAX_REPOSTERS = 32


def _load(ids: Sequence[int]) -> dict[int, bytes]:
    rows = query(
        "SELECT id, first_reposters FROM posts_post WHERE id = ANY(%(ids)s::bigint[])",
        {"ids": id_array(ids)},
    )
    return {id_: pack_ids(reposters) for id_, reposters in rows}


# The packed ids of all who ever reposted it, up to MAX_REPOSTERS. It may lack a lone first one.
REPOSTERS = RecordCache("reposters", KeyFamily("e"), bytes, _load)


def note_reposter(post_id: int, account_id: int) -> None:
    """Once the list is full this takes no lock, so a post that spreads has no queue."""
    rows = query(
        "UPDATE posts_post SET first_reposters = first_reposters || %(account)s::bigint"
        " WHERE id = %(post)s AND cardinality(first_reposters) < %(most)s"
        " AND %(account)s::bigint <> ALL(first_reposters) RETURNING cardinality(first_reposters)",
        {"post": post_id, "account": account_id, "most": MAX_REPOSTERS},
    )
    if rows and rows != [(1,)]:  # One repost has no other to repeat.
        REPOSTERS.invalidate([post_id])
