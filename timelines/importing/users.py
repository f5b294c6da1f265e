from collections.abc import Sequence
from typing import NamedTuple

import msgspec

from feedsite.database import execute, query, read_sql
from feedsite.errors import Invalid
from feedsite.text import check_external_id
from graph.accounts import check_profile, lock_accounts
from graph.handles import fold_handle
from graph.profiles import PROFILES
from timelines.importing.batches import Importer
from timelines.importing.header import Columns
from timelines.importing.naming import (
    choose_handles,
    create_placeholders,
    find_accounts,
    retired_among,
)
from timelines.importing.report import Findings

YES = ("true", "t", "yes", "y", "1")
NO = ("false", "f", "no", "n", "0", "")

_FILL_PROFILES = read_sql("timelines", "import_profiles")


class UserEntry(NamedTuple):
    line: int
    external_id: str
    handle: str
    display_name: str
    bio: str
    avatar_url: str | None
    is_private: bool


class UserImporter(Importer[UserEntry]):
    """Adds accounts and completes placeholders. A second run overwrites no one's edits."""

    columns = Columns(
        ("external_id",), ("handle", "display_name", "bio", "avatar_url", "is_private")
    )

    def check(self, line: int, cells: Sequence[str]) -> UserEntry:
        external_id, handle, display_name, bio, avatar_url, private = (
            cell.strip() for cell in cells
        )
        check_profile(display_name, bio, avatar_url or None)
        handle = handle.removeprefix("@")
        return UserEntry(
            line,
            check_external_id(external_id),
            handle,
            display_name,
            bio,
            avatar_url or None,
            _is_private(private),
        )

    def load(self, entries: Sequence[UserEntry], findings: Findings) -> None:
        existing = find_accounts([entry.external_id for entry in entries])
        lock_accounts(existing.values())
        complete = _complete_among(existing)
        retired = retired_among([e.external_id for e in entries if e.external_id not in existing])
        fresh: dict[str, UserEntry] = {}
        for entry in entries:
            if entry.external_id in retired:
                findings.reject(
                    entry.line, Invalid("The account with this external id was deleted.")
                )
            elif entry.external_id in complete or entry.external_id in fresh:
                findings.duplicate(entry.line, "an account with this external id")
            else:
                fresh[entry.external_id] = entry
        handles = choose_handles({name: entry.handle or name for name, entry in fresh.items()})
        for name, entry in fresh.items():
            if handles[name] != fold_handle(entry.handle):
                findings.adjust(entry.line, f"{_why_not(entry.handle)}; using @{handles[name]}.")
        create_placeholders({name: handles[name] for name in fresh if name not in existing})
        profiles = [{**entry._asdict(), "handle": handles[name]} for name, entry in fresh.items()]
        execute(_FILL_PROFILES, {"profiles": msgspec.json.encode(profiles).decode()})
        PROFILES.invalidate(existing[name] for name in fresh if name in existing)
        findings.loaded = len(fresh)


def _is_private(cell: str) -> bool:
    if cell.lower() not in (*YES, *NO):
        raise Invalid(f"is_private must be true or false, not {cell[:40]!r}.")
    return cell.lower() in YES


def _complete_among(accounts: dict[str, int]) -> set[str]:
    rows = query(
        "SELECT external_id FROM graph_account"
        " WHERE id = ANY(%(ids)s::bigint[]) AND NOT is_placeholder",
        {"ids": list(accounts.values())},
    )
    return {external_id for (external_id,) in rows}


def _why_not(handle: str) -> str:
    if not handle:
        return "The handle is missing"
    return f"The handle {handle[:60]!r} " + ("is taken" if fold_handle(handle) else "does not fit")
