"""Finds the accounts that a file names, and gives new ones their handles."""

import hashlib
from collections.abc import Collection, Mapping

from django.contrib.auth.hashers import UNUSABLE_PASSWORD_PREFIX
from django.utils.text import slugify

from feedsite.database import copy_rows, query
from feedsite.errors import NotFound
from graph.accounts import Locked, retired_form
from graph.handles import MAX_HANDLE_LENGTH, fold_handle
from timelines.importing.report import Findings

SUFFIX_BYTES = 3


def find_accounts(external_ids: Collection[str]) -> dict[str, int]:
    return dict(
        query(
            "SELECT external_id, id FROM graph_account WHERE external_id = ANY(%(ids)b::text[])",
            {"ids": list(external_ids)},
        )
    )


def resolve_accounts(
    external_ids: Collection[str], create: bool, findings: Findings
) -> dict[str, int]:
    found = find_accounts(external_ids)
    missing = [external_id for external_id in external_ids if external_id not in found]
    if create and missing:
        retired = retired_among(missing)
        missing = [external_id for external_id in missing if external_id not in retired]
        findings.created_accounts += len(missing)
        found |= create_placeholders(choose_handles({name: name for name in missing}))
    return found


def still_living(ids: Mapping[str, int], locked: Mapping[int, Locked]) -> dict[str, int]:
    """An account can be deleted between being found and being locked."""
    return {name: id_ for name, id_ in ids.items() if not locked[id_].deleted}


def retired_among(external_ids: Collection[str]) -> set[str]:
    """Those that belonged to an account that was deleted, which no import may bring back."""
    forms = {retired_form(external_id): external_id for external_id in external_ids}
    rows = query(
        "SELECT retired_id FROM graph_account WHERE retired_id = ANY(%(forms)b::bytea[])",
        {"forms": list(forms)},
    )
    return {forms[form] for (form,) in rows}


def create_placeholders(handles: Mapping[str, str]) -> dict[str, int]:
    copy_rows(
        "graph_account",
        "external_id, handle, password, is_superuser, is_placeholder",
        ((*names, UNUSABLE_PASSWORD_PREFIX, False, True) for names in handles.items()),
    )
    return find_accounts(handles)


def unknown_account(external_id: str) -> NotFound:
    return NotFound(
        f"No account has the external id {external_id!r}."
        " Unless it was deleted, import users first, or add --create-users."
    )


def choose_handles(wishes: Mapping[str, str]) -> dict[str, str]:
    """By external id: the wished-for handle if it fits and is free, else one derived from it."""
    chosen: dict[str, str] = {}
    used: set[str] = set()
    proposed = {external_id: fold_handle(wish) for external_id, wish in wishes.items()}
    attempt = 0
    while proposed:
        owners: dict[str, str | None] = dict(
            query(
                "SELECT handle, external_id FROM graph_account WHERE handle = ANY(%(all)b::text[])",
                {"all": list(proposed.values())},
            )
        )
        for external_id, handle in proposed.items():
            if handle and handle not in used and owners.get(handle, external_id) == external_id:
                chosen[external_id] = handle
                used.add(handle)
        attempt += 1
        proposed = {
            external_id: _derive(wishes[external_id], f"{attempt}:{external_id}")
            for external_id in proposed
            if external_id not in chosen
        }
    return {external_id: chosen[external_id] for external_id in wishes}


def _derive(wish: str, seed: str) -> str:
    suffix = hashlib.blake2b(seed.encode(), digest_size=SUFFIX_BYTES).hexdigest()
    # Handles are public, so an e-mail address gives only its first part.
    stem = slugify(wish.partition("@")[0]).replace("-", "_") or "user"
    return f"{stem[: MAX_HANDLE_LENGTH - len(suffix) - 1]}_{suffix}"
