"""The one SQL statement that every read starts with.

It is why taking away is immediate and people see their own actions at once: whatever is cached
is used only under the versions, and outside the invalidations, that the gate reports.
"""

from collections.abc import Sequence

import msgspec
from django.conf import settings

from feedsite.database import Row, query, read_sql
from feedsite.errors import Forbidden, Invalid, NotFound, Unauthenticated
from feedsite.postgres.patience import Deadline
from graph.accounts import no_such_user
from graph.logins import suspended
from graph.references import Reference
from graph.service_keys import note_use
from graph.tokens import Scope, digest_of
from outbox.invalidation import MAX_REPORTED, StaleKeys

# The account id of a service key that acts as no one.
NOBODY = 0
# It waits for no lock and reads a few rows, so a longer silence means an outage.
DEADLINE_SECONDS = 1.5


def _statement(account_condition: str) -> str:
    template = read_sql("graph", "gate")
    return template.format(account=account_condition, stale_limit=MAX_REPORTED + 1)


_AS_TOKEN_OWNER = _statement("account.id = token.account_id")
_AS_NAMED = {
    column: _statement(f"account.{column} = %(named)s")
    for column in ("id", "handle", "external_id")
}


class Viewer(msgspec.Struct, frozen=True):
    """Whose eyes a request sees through. Good for that request only."""

    account_id: int
    context_version: int
    marks_version: int
    timeline_version: int
    stream_version: int
    pull_version: int
    settled_id: int
    settled_lately: bool
    stale: StaleKeys
    is_service: bool = False

    @property
    def sees_external_ids(self) -> bool:
        return self.is_service or bool(settings.FEED_SHOW_EXTERNAL_IDS)

    def controls(self, account_id: int) -> bool:
        """True for the account itself, and for a service key that acts as no one."""
        return self.account_id in (account_id, NOBODY)


def not_yours() -> Forbidden:
    return Forbidden("This belongs to another user.", code="not_yours")


class Caller(msgspec.Struct, frozen=True):
    token_id: int
    is_service: bool
    scopes: Sequence[str]
    viewer: Viewer

    @property
    def user_viewer(self) -> Viewer:
        """The viewer, for calls that are made as a user."""
        if self.viewer.account_id == NOBODY:
            raise Invalid(
                "This call is made as a user. Name one in the X-Act-As header.",
                code="act_as_required",
                field="X-Act-As",
            )
        return self.viewer

    @property
    def user_id(self) -> int:
        return self.user_viewer.account_id

    def require_scope(self, scope: Scope) -> None:
        if scope not in self.scopes:
            raise Forbidden(f"This token lacks the {scope} scope.", code="missing_scope")

    def require_service(self, purpose: str = "This call") -> None:
        if not self.is_service:
            raise Forbidden(f"{purpose} needs a service key.", code="service_key_required")

    def require_control_of(self, account_id: int) -> None:
        if not self.viewer.controls(account_id):
            raise not_yours()


def admit(secret: str, act_as: Reference | None = None) -> Caller:
    digest = digest_of(secret)
    with Deadline(DEADLINE_SECONDS):
        if act_as is None:
            (row,) = query(_AS_TOKEN_OWNER, {"digest": digest})
        else:
            (row,) = query(_AS_NAMED[act_as.column], {"digest": digest, "named": act_as.value})
    token_id, is_service, scopes, has_present_credential, suspension_notice, is_newly_used = row[:6]
    if token_id is None or not (is_service or has_present_credential or act_as):
        raise Unauthenticated("The token is unknown, expired or revoked.", code="invalid_token")
    if is_newly_used:
        note_use(token_id)
    caller = Caller(token_id, is_service, scopes, _viewer(row, is_service))
    if act_as is not None:
        caller.require_service("X-Act-As")
        if caller.viewer.account_id == NOBODY:
            raise NotFound("X-Act-As names no user.", field="X-Act-As")
    if suspension_notice is not None:
        raise suspended(suspension_notice)
    return caller


def viewer_for(account_id: int, is_service: bool = False) -> Viewer:
    """The gate for someone who is already known, as on a page."""
    (row,) = query(_AS_NAMED["id"], {"digest": b"", "named": account_id})
    if row[6] == NOBODY:
        raise no_such_user()
    return _viewer(row, is_service)


def _viewer(row: Row, is_service: bool) -> Viewer:
    fields: Row = (*row[6:-1], StaleKeys(row[-1]), is_service)
    return Viewer(*fields)
