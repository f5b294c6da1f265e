"""JSON in and JSON out."""

from collections.abc import Iterable, Mapping
from decimal import Decimal
from typing import IO, Any

import msgspec
from django.http import HttpResponse
from rest_framework.negotiation import BaseContentNegotiation
from rest_framework.parsers import BaseParser, JSONParser
from rest_framework.renderers import BaseRenderer
from rest_framework.request import Request

from feedsite.errors import Invalid

MEDIA_TYPE = "application/json"

# Not floats, which would round what a team keeps in a post's data.
_decode = msgspec.json.Decoder(dict[str, Any], float_hook=Decimal).decode


def decode_object(text: bytes | str, what: str) -> dict[str, Any]:
    try:
        return _decode(text)
    except (msgspec.DecodeError, UnicodeError, RecursionError, ArithmeticError) as error:
        raise Invalid(
            f"{what} must be a JSON object in UTF-8: {error}.", code="invalid_json"
        ) from None


class Parser(JSONParser):
    """Subclasses JSONParser because DRF applies the body size limit only to those."""

    def parse(
        self,
        stream: IO[Any],
        media_type: str | None = None,
        parser_context: Mapping[str, Any] | None = None,
    ) -> dict[str, Any]:
        return decode_object(stream.read(), "The body")


def answer(data: object = None, status: int = 200) -> HttpResponse:
    """A JSON response, or 204 for no data. DRF's Response would cost a tenth of a feed page."""
    if data is None:
        return HttpResponse(status=204)
    body = msgspec.json.encode(data)
    response = HttpResponse(body, status=status, content_type=MEDIA_TYPE, charset="utf-8")
    response["Content-Length"] = len(body)
    return response


class JsonOnly(BaseContentNegotiation):
    """There is one format, so `curl -d` works without a Content-Type and Accept is not read."""

    def select_parser(self, request: Request, parsers: Iterable[BaseParser]) -> BaseParser:
        return next(iter(parsers))

    def select_renderer(
        self, request: Request, renderers: Iterable[BaseRenderer], format_suffix: str | None = None
    ) -> tuple[BaseRenderer, str]:
        return next(iter(renderers)), MEDIA_TYPE
