"""Reads a request's body and query. Only shapes are checked here; rules live with the writes."""

from datetime import datetime
from typing import Any

from rest_framework import serializers
from rest_framework.request import Request

from feedsite.errors import Invalid
from feedsite.paging import DEFAULT_LIMIT, MAX_LIMIT


class Text(serializers.CharField):
    """A JSON string, exactly as sent."""

    def __init__(self, **options: Any) -> None:
        super().__init__(allow_blank=True, trim_whitespace=False, **options)

    def to_internal_value(self, data: Any) -> str:
        if not isinstance(data, str):
            self.fail("invalid")
        return data


class ShortList(serializers.ListField):
    """DRF would build an error for each of half a million items before it looked at the length."""

    def to_internal_value(self, data: Any) -> list[Any]:
        if isinstance(data, list) and len(data) > (self.max_length or 0):
            self.fail("max_length", max_length=self.max_length)
        return super().to_internal_value(data)


class Moment(serializers.DateTimeField):
    def to_internal_value(self, value: Any) -> datetime:
        try:
            return super().to_internal_value(value)
        except OverflowError:
            self.fail("overflow")


class Body(serializers.Serializer[None]):
    @classmethod
    def read(cls, request: Request) -> dict[str, Any]:
        body = cls(data=request.data)
        # A misspelt field that was ignored would lose what the caller meant to store.
        for name in request.data:
            if name not in body.fields:
                raise Invalid(
                    f"{name[:80]!r} is not a field here. The fields are: {', '.join(body.fields)}.",
                    code="unknown_field",
                    field=name[:80],
                )
        body.is_valid(raise_exception=True)
        return dict(body.validated_data)


def read_limit(request: Request) -> int:
    text = request.query_params.get("limit")
    if not text:
        return DEFAULT_LIMIT
    if not (text.isascii() and text.isdigit() and len(text) < 20 and int(text) > 0):
        raise Invalid("limit must be a whole number from 1 up.", field="limit")
    return min(int(text), MAX_LIMIT)
