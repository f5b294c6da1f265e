"""Turns anything that goes wrong in an API request into the one error shape."""

import logging
from typing import Annotated, Any

import msgspec
from django.conf import settings
from django.core.exceptions import DisallowedHost, RequestDataTooBig, SuspiciousOperation
from django.core.signals import got_request_exception
from django.http import HttpResponse, UnreadablePostError
from rest_framework import exceptions

from feedsite.api.codec import answer
from feedsite.database import DATABASE_OUTAGES
from feedsite.errors import (
    Invalid,
    Refusal,
    TooLarge,
    Unauthenticated,
    database_unavailable,
    server_failed,
)
from feedsite.logs import cause_of
from feedsite.postgres.connecting import BREAKER

logger = logging.getLogger(__name__)


class Problem(msgspec.Struct):
    code: Annotated[str, msgspec.Meta(examples=["too_long"])]
    message: str
    field: str | None

    @classmethod
    def of(cls, refusal: Refusal) -> "Problem":
        return cls(refusal.code, refusal.message, refusal.field)


class Failure(msgspec.Struct):
    error: Problem


def handle_exception(error: Exception, context: dict[str, Any]) -> HttpResponse:
    return failure_response(error)


def failure_response(error: Exception) -> HttpResponse:
    refusal = as_refusal(error)
    response = answer(Failure(Problem.of(refusal)), refusal.status)
    if isinstance(refusal, Unauthenticated):
        response["WWW-Authenticate"] = "Bearer"
    return refusal.with_headers(response)


def as_refusal(error: Exception) -> Refusal:
    match error:
        case Refusal():
            return error
        case exceptions.ValidationError():
            return _first_problem(error.detail)
        case exceptions.APIException():
            return _with_status(error.status_code, error.default_code, str(error.detail))
        case RequestDataTooBig():
            limit = settings.DATA_UPLOAD_MAX_MEMORY_SIZE
            return TooLarge(f"The body is larger than the limit of {limit:,} bytes.")
        case DisallowedHost():
            return Invalid("The Host header is not in ALLOWED_HOSTS.", code="unknown_host")
        case SuspiciousOperation() | UnreadablePostError():
            return Invalid(f"The request cannot be read: {error}")
    if isinstance(error, DATABASE_OUTAGES):
        if not BREAKER.is_open:
            logger.warning("A request found PostgreSQL unavailable: %s", cause_of(error))
        return database_unavailable()
    logger.error("API request failed", exc_info=error)
    got_request_exception.send(sender=None, request=None)
    return server_failed()


def _with_status(status: int, code: str, message: str) -> Refusal:
    refusal = Refusal(message, code=code)
    refusal.status = status
    return refusal


def _first_problem(detail: Any, field: str | None = None) -> Invalid:
    if isinstance(detail, dict):
        name, inner = next(iter(detail.items()))
        return _first_problem(inner, field or name)
    if isinstance(detail, list):
        return _first_problem(detail[0], field)
    code = "required" if detail.code == "required" else None
    return Invalid(f"{field}: {detail}" if field else str(detail), code=code, field=field)
