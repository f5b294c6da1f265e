"""Finds the accounts and posts that a file names."""

from collections.abc import Collection, Mapping

from django.contrib.auth.hashers import UNUSABLE_PASSWORD_PREFIX

from feedsite.database import copy_rows, id_array, query
from feedsite.errors import NotFound
from feedsite.ids import POST, USER, parse_id
from graph.accounts import Locked, retired_form
from graph.naming import choose_handles
from timelines.importing.report import Findings


def find_accounts(names: Collection[str]) -> dict[str, int]:
    return _find("graph_account", USER, names)


def find_posts(names: Collection[str]) -> dict[str, int]:
    return _find("posts_post", POST, names)


def _find(table: str, prefix: str, names: Collection[str]) -> dict[str, int]:
    """A name is an external id or, failing that, the row's own id."""
    statement = f"SELECT external_id, id FROM {table} WHERE external_id = ANY(%(names)b::text[])"
    found: dict[str, int] = dict(query(statement, {"names": list(names)}))
    if ids := [id_ for name in names if name not in found and (id_ := parse_id(name, prefix))]:
        statement = f"SELECT id FROM {table} WHERE id = ANY(%(ids)s::bigint[])"
        found |= {f"{prefix}{id_}": id_ for (id_,) in query(statement, {"ids": id_array(ids)})}
    return found


def resolve_accounts(names: Collection[str], create: bool, findings: Findings) -> dict[str, int]:
    found = find_accounts(names)
    missing = [name for name in names if name not in found]
    if create and missing:
        retired = retired_among(missing)
        handles = choose_handles({name: name for name in missing if name not in retired})
        copy_rows(
            "graph_account",
            "external_id, handle, password, is_superuser, is_placeholder",
            ((*pair, UNUSABLE_PASSWORD_PREFIX, False, True) for pair in handles.items()),
        )
        findings.created += handles
        found |= find_accounts(handles)
    return found


def still_living(ids: Mapping[str, int], locked: Mapping[int, Locked]) -> dict[str, int]:
    """An account can be deleted between being found and being locked."""
    return {name: id_ for name, id_ in ids.items() if not locked[id_].deleted}


def retired_among(external_ids: Collection[str]) -> dict[str, list[int]]:
    """The deleted accounts that had these ids, which no import may bring back."""
    forms = {retired_form(external_id): external_id for external_id in external_ids}
    rows = query(
        "SELECT retired_id, array_agg(id) FROM graph_account"
        " WHERE retired_id = ANY(%(forms)b::bytea[]) GROUP BY 1",
        {"forms": list(forms)},
    )
    return {forms[form]: ids for form, ids in rows}


def unknown_account(external_id: str) -> NotFound:
    return NotFound(
        f"No account has the external id {external_id!r}."
        " Unless it was deleted, import users first, or add --create-users."
    )
