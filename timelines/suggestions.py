"""Whom a reader might follow."""

from feedsite.database import query, read_sql
from graph.people import Lists, Person

# Blocked and suspended accounts are left out afterwards.
SPARE = 10

_SUGGESTIONS = read_sql("timelines", "suggestions")


def suggested_people(lists: Lists, count: int) -> list[Person]:
    rows = query(_SUGGESTIONS, {"reader": lists.viewer.account_id, "limit": count + SPARE})
    return lists.known_among([id_ for (id_,) in rows])[:count]
