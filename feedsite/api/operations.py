"""What each API method takes and gives. The OpenAPI schema is generated from these."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any, TypeVar

from feedsite.api.inputs import Body
from feedsite.paging import DEFAULT_LIMIT, MAX_LIMIT

Method = TypeVar("Method", bound=Callable[..., Any])


@dataclass(frozen=True)
class Parameter:
    name: str
    meaning: str
    schema: Mapping[str, Any] = field(default_factory=lambda: {"type": "string"})
    location: str = "query"
    required: bool = False


@dataclass(frozen=True)
class Operation:
    # The operation's id, and so a method's name in a generated client.
    name: str
    summary: str
    # A msgspec type, a media type, or None for 204.
    gives: Any = None
    statuses: Sequence[int] = (200,)
    takes: type[Body] | None = None
    example: Mapping[str, Any] | None = None
    parameters: Sequence[Parameter] = ()

    def __call__(self, method: Method) -> Method:
        """As a decorator."""
        method.operation = self  # type: ignore[attr-defined]
        return method


LIMIT = Parameter(
    "limit",
    f"More than {MAX_LIMIT} counts as {MAX_LIMIT}.",
    {"type": "integer", "minimum": 1, "default": DEFAULT_LIMIT},
)
PAGING = (Parameter("cursor", "The next_cursor of the page before."), LIMIT)
