import re
import secrets
from collections.abc import Sequence
from datetime import datetime
from typing import NamedTuple

import msgspec
from django.utils import timezone

from feedsite.database import id_array, query, read_sql
from feedsite.errors import Invalid
from feedsite.ids import USER
from graph.accounts import check_profile, lock_accounts, retired_form
from graph.handles import fold_handle
from graph.naming import choose_handles
from graph.profiles import PROFILES
from posts.moderation.decisions import Ruling, suspend
from posts.moderation.reasons import FOR_GOOD, Grounds
from timelines.importing.batches import Importer
from timelines.importing.cells import read_flag, read_name, read_own_id, read_past_time, read_reason
from timelines.importing.header import Columns
from timelines.importing.naming import find_accounts, retired_among
from timelines.importing.report import Findings

DECIDED_BY = "an import"

_STORE = read_sql("timelines", "import_profiles")


class UserEntry(NamedTuple):
    line: int
    external_id: str | None
    handle: str
    display_name: str
    bio: str
    avatar_url: str | None
    is_private: bool
    created_at: datetime | None
    id: int | None
    suspension: Grounds | None
    suspended_until: datetime
    is_deleted: bool
    retired_id: str | None
    is_placeholder: bool

    @property
    def name(self) -> str:
        return self.external_id or f"{USER}{self.id}"


class UserImporter(Importer[UserEntry]):
    """Adds accounts and completes placeholders. A second run overwrites no one's edits."""

    columns = Columns(
        ("external_id",),
        (
            *("handle", "display_name", "bio", "avatar_url", "is_private", "created_at"),
            *("suspension_reason", "suspension_explanation", "suspended_until"),
            *("feedsite_id", "is_deleted", "retired_id", "is_placeholder"),
        ),
    )

    def identity(self, entry: UserEntry) -> str:
        return entry.name

    def check(self, line: int, cells: Sequence[str]) -> UserEntry:
        external_id, handle, name, bio, avatar_url, private, time, *rest = map(str.strip, cells)
        reason, explanation, until, own_id, deleted, retired_id, placeholder = rest
        reason = read_reason(reason)
        ends = self.options.times.read_optional(until, "suspended_until")
        if own_id:
            name, bio = cells[2:4]  # Exported, so any space around them is their owner's.
        check_profile(name, bio, avatar_url or None)
        if not re.fullmatch("([0-9a-f]{64})?", retired_id):
            raise Invalid("retired_id is not as an export writes it.")
        return UserEntry(
            line,
            read_name(external_id, "external_id") if external_id or not own_id else None,
            handle.removeprefix("@"),
            name,
            bio,
            avatar_url or None,
            read_flag(private, "is_private"),
            read_past_time(self.options.times, time),
            read_own_id(own_id, USER),
            Grounds(reason or "other", explanation) if reason or ends else None,
            ends or FOR_GOOD,
            read_flag(deleted, "is_deleted"),
            retired_id or None,
            read_flag(placeholder, "is_placeholder"),
        )

    def load(self, entries: Sequence[UserEntry], findings: Findings) -> None:
        existing = find_accounts([entry.name for entry in entries])
        lock_accounts(existing.values())
        fresh = _drop_known(entries, existing, findings)
        handles = choose_handles({name: _wish(entry) for name, entry in fresh.items()})
        for name, entry in fresh.items():
            if handles[name] != fold_handle(entry.handle) and not entry.is_deleted:
                findings.adjust(entry.line, f"{_why_not(entry.handle)}; using @{handles[name]}.")
        rows = [_row(entry, handles[name], existing.get(name)) for name, entry in fresh.items()]
        ids: dict[str, int] = dict(query(_STORE, {"rows": msgspec.json.encode(rows).decode()}))
        PROFILES.invalidate(existing[name] for name in fresh if name in existing)
        for name, entry in fresh.items():
            if entry.suspension and entry.suspended_until > timezone.now():
                ruling = Ruling(DECIDED_BY, entry.suspension)
                suspend(ruling, ids[handles[name]], entry.suspended_until)
                findings.decisions += 1
        findings.loaded = len(fresh)


def _drop_known(
    entries: Sequence[UserEntry], existing: dict[str, int], findings: Findings
) -> dict[str, UserEntry]:
    statement = (
        "SELECT id, is_placeholder AND deleted_at IS NULL FROM graph_account"
        " WHERE id = ANY(%(ids)s::bigint[])"
    )
    named = [*existing.values(), *(entry.id for entry in entries if entry.id)]
    is_open: dict[int | None, bool] = dict(query(statement, {"ids": id_array(named)}))
    retired = retired_among([entry.name for entry in entries if entry.name not in existing])
    fresh: dict[str, UserEntry] = {}
    for entry in entries:
        # An export can hold both a deleted account and the later one that took over its id.
        if entry.name in retired and (entry.id or 0) <= max(retired[entry.name]):
            findings.reject(entry.line, Invalid("The account with this external id was deleted."))
        elif entry.name in fresh or not is_open.get(existing.get(entry.name), True):
            findings.duplicate(entry.line, "an account with this external id")
        elif entry.name not in existing and entry.id in is_open:
            findings.duplicate(entry.line, "an account with this feedsite_id")
        elif entry.name in existing and entry.is_deleted:
            findings.reject(entry.line, Invalid("An import deletes no account that exists."))
        else:
            fresh[entry.name] = entry
            is_open |= {entry.id: False} if entry.id else {}
    return fresh


def _wish(entry: UserEntry) -> str:
    return f"deleted_{secrets.token_hex(10)}" if entry.is_deleted else entry.handle or entry.name


def _row(entry: UserEntry, handle: str, existing_id: int | None) -> dict[str, object]:
    row = {"id": existing_id or entry.id, "handle": handle, "created_at": entry.created_at}
    if entry.is_deleted:
        retired = entry.external_id and retired_form(entry.external_id).hex()
        return {
            **row,
            "deleted_at": "now",
            "retired_id": (digest := retired or entry.retired_id) and rf"\x{digest}",
        }
    profile = ("external_id", "display_name", "bio", "avatar_url", "is_private", "is_placeholder")
    return {**row, **{name: getattr(entry, name) for name in profile}}


def _why_not(handle: str) -> str:
    if not handle:
        return "The handle is missing"
    return f"The handle {handle[:60]!r} " + ("is taken" if fold_handle(handle) else "does not fit")
