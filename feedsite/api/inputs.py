"""Reads a request's body and query. Only shapes are checked here; rules live with the writes."""

from collections.abc import Mapping
from datetime import datetime
from functools import cache
from typing import Any

from drf_spectacular.utils import extend_schema_field
from rest_framework import serializers
from rest_framework.request import Request

from feedsite.errors import Invalid
from feedsite.paging import DEFAULT_LIMIT, MAX_LIMIT

MAX_ENTRIES = 100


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


@extend_schema_field({"type": "object", "additionalProperties": True})
class JsonObject(serializers.Field[Any, Any, Any, Any]):
    def to_internal_value(self, data: Any) -> Any:
        if not isinstance(data, dict):
            raise serializers.ValidationError("It must be a JSON object.")
        return data


class Body(serializers.Serializer[None]):
    @classmethod
    def read(cls, request: Request) -> dict[str, Any]:
        return cls.check(request.data)

    @classmethod
    def check(cls, sent: object) -> dict[str, Any]:
        if not isinstance(sent, Mapping):
            raise Invalid("It must be a JSON object.")
        body = _shared(cls)
        # A misspelt field that was ignored would lose what the caller meant to store.
        for name in sent:
            if name not in body.fields:
                raise Invalid(
                    f"{name[:80]!r} is not a field here. The fields are: {', '.join(body.fields)}.",
                    code="unknown_field",
                    field=name[:80],
                )
        return dict(body.run_validation(sent))


@cache
def _shared(shape: type[Body]) -> Body:
    """Making a serializer copies its fields, which costs more than checking a body does."""
    return shape()


class Entries(ShortList):
    """A batch. Its entries are left unchecked, so that a bad one can fail alone."""

    def __init__(self, entry: type[Body]) -> None:
        super().__init__(child=entry(), max_length=MAX_ENTRIES)

    def run_child_validation(self, data: Any) -> Any:
        return data


def read_limit(request: Request) -> int:
    text = request.query_params.get("limit")
    if not text:
        return DEFAULT_LIMIT
    if not (text.isascii() and text.isdigit() and len(text) < 20 and int(text) > 0):
        raise Invalid("limit must be a whole number from 1 up.", field="limit")
    return min(int(text), MAX_LIMIT)
