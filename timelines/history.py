"""The newest posts of a set of authors, straight from PostgreSQL."""

from collections.abc import Sequence

from feedsite.database import id_array, query, read_sql
from feedsite.ids import MAX_ID

_NEWEST = read_sql("timelines", "newest")


def newest_by_authors(
    author_ids: Sequence[int], count: int, *, before: int = MAX_ID, after: int = 0
) -> list[int]:
    if not author_ids:
        return []
    parameters = {
        "authors": id_array(author_ids),
        "before": before,
        "after": after,
        "count": count,
        "probe": -(-2 * count // len(author_ids)),
    }
    ids: list[int] = query(_NEWEST, parameters)[0][0]
    return ids
