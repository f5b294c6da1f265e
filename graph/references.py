"""The ways a caller names an account: `u_…`, `@handle` or `ext:EXTERNAL_ID`."""

from typing import Literal, NamedTuple

from feedsite.errors import Invalid
from feedsite.ids import USER, parse_id
from feedsite.text import check_external_id
from graph.handles import fold_handle


class Reference(NamedTuple):
    column: Literal["id", "handle", "external_id"]
    value: int | str


def parse_reference(text: str, field: str) -> Reference:
    if text.startswith("@"):
        return Reference("handle", fold_handle(text[1:]))
    if text.startswith("ext:"):
        return Reference("external_id", check_external_id(text.removeprefix("ext:"), field))
    if text.startswith(USER):
        return Reference("id", parse_id(text, USER) or 0)
    raise Invalid(
        f"{text[:80]!r} does not name a user. Write u_ID, @handle or ext:EXTERNAL_ID.", field=field
    )
