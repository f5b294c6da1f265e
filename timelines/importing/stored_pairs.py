"""Which pairs of ids a table already has."""

from collections.abc import Collection

from feedsite.database import id_array, query

Pair = tuple[int, int]


def stored_among(
    table: str, pairs: Collection[Pair], owner: str = "owner_id", target: str = "target_id"
) -> set[Pair]:
    rows = query(
        "SELECT one, other"
        " FROM unnest(%(ones)s::bigint[], %(others)s::bigint[]) AS given (one, other)"
        f" WHERE (SELECT true FROM {table} WHERE {owner} = one AND {target} = other)",
        {
            "ones": id_array(pair[0] for pair in pairs),
            "others": id_array(pair[1] for pair in pairs),
        },
    )
    return set(rows)
