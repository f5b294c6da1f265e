"""Handles for accounts that come from a team's own system, where a name may be missing or unfit."""

import hashlib
from collections.abc import Mapping

from django.utils.text import slugify

from feedsite.database import query
from graph.handles import MAX_HANDLE_LENGTH, fold_handle

SUFFIX_BYTES = 3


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
