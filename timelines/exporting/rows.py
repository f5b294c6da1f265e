"""Reads one kind of row from PostgreSQL, as a stream and from one snapshot."""

from collections.abc import Iterator
from contextlib import contextmanager
from datetime import datetime

import msgspec
from django.db import connection, transaction

from feedsite.database import read_sql
from feedsite.ids import format_time

FETCH_SIZE = 2000

_TIES = {"blocks": "graph_block", "mutes": "graph_mute"}


class _Naming:
    """In a statement, `{user:one}` is how the row whose alias is `one` is named."""

    def __init__(self, template: str) -> None:
        self._template = template

    def __format__(self, alias: str) -> str:
        return self._template.format(alias)


_FOR_THE_SITE = {
    "user": _Naming("coalesce({0}.external_id, 'u_' || {0}.id)"),
    "post": _Naming("coalesce({0}.external_id, 'p_' || {0}.id)"),
    "external_id": _Naming("{0}.external_id"),
    "chosen": "true",
    "is_whole_site": "true",
}
# An external id may be someone's e-mail address.
_FOR_ONE_PERSON = {
    "user": _Naming("'@' || {0}.handle"),
    "post": _Naming("'p_' || {0}.id"),
    "external_id": _Naming("NULL"),
    "chosen": "one.id = %(account)s",
    "is_whole_site": "false",
}


@contextmanager
def exported_rows(
    kind: str, account_id: int | None = None
) -> Iterator[Iterator[dict[str, object]]]:
    """The whole site's, or one account's own."""
    template = read_sql("timelines", f"export/{'ties' if kind in _TIES else kind}")
    naming = _FOR_THE_SITE if account_id is None else _FOR_ONE_PERSON
    with transaction.atomic(), connection.chunked_cursor() as cursor:
        cursor.execute(template.format(**naming, table=_TIES.get(kind)), {"account": account_id})
        names = [column.name for column in cursor.description]
        batches = iter(lambda: cursor.fetchmany(FETCH_SIZE), [])
        yield (
            dict(zip(names, map(_plain, names, row), strict=True))
            for rows in batches
            for row in rows
        )


def _plain(name: str, value: object) -> object:
    if isinstance(value, datetime):
        return format_time(value)
    return msgspec.Raw(value) if name == "data" and isinstance(value, str) else value
