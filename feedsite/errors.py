"""The ways a request is refused. Entry points translate them: to JSON, a page or a message."""

from collections.abc import Iterator
from contextlib import contextmanager

from django.http import HttpResponse


class Refusal(Exception):
    status: int
    code: str
    retry_after: int | None = None

    def __init__(self, message: str, *, code: str | None = None, field: str | None = None) -> None:
        super().__init__(message)
        self.message = message
        self.code = code or self.code
        self.field = field

    def with_headers(self, response: HttpResponse) -> HttpResponse:
        if self.retry_after is not None:
            response["Retry-After"] = self.retry_after
        return response


class Invalid(Refusal):
    status, code = 400, "invalid"


class Unauthenticated(Refusal):
    status, code = 401, "unauthenticated"


class Forbidden(Refusal):
    status, code = 403, "forbidden"


class NotFound(Refusal):
    status, code = 404, "not_found"


class Conflict(Refusal):
    status, code = 409, "conflict"


class TooLarge(Refusal):
    status, code = 413, "too_large"


class RateLimited(Refusal):
    status, code = 429, "rate_limited"

    def __init__(self, message: str, *, retry_after: int) -> None:
        super().__init__(message)
        self.retry_after = retry_after


class ServerError(Refusal):
    status, code = 500, "server_error"


class Unavailable(Refusal):
    status, code = 503, "unavailable"
    retry_after = 2


def database_unavailable() -> Unavailable:
    return Unavailable("The database is unavailable. Try again shortly.")


def server_failed() -> ServerError:
    return ServerError("The server failed. Its log has the cause.")


@contextmanager
def naming_field(field: str) -> Iterator[None]:
    """Says which field a refusal from within is about."""
    try:
        yield
    except Refusal as refusal:
        refusal.field = field
        raise
