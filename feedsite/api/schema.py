"""Has drf-spectacular write the OpenAPI schema from each method's `Operation`."""

from functools import cache
from typing import Any

import msgspec
from django.conf import settings
from django.http import HttpRequest, HttpResponse
from django.views.decorators.http import require_safe
from drf_spectacular.generators import SchemaGenerator
from drf_spectacular.openapi import AutoSchema
from drf_spectacular.plumbing import ResolvedComponent
from drf_spectacular.utils import OpenApiExample, OpenApiParameter, OpenApiResponse

from feedsite.api.codec import answer
from feedsite.api.failures import Failure
from feedsite.api.operations import Operation, Parameter

_IN_PATH = {
    "user": "u_ID, @handle, ext:EXTERNAL_ID or me.",
    "post": "p_ID or, for a service key, ext:EXTERNAL_ID.",
    "word": "The id of a muted word.",
}
_ACT_AS = Parameter("X-Act-As", "For a service key: the user to act as.", location="header")


class DeclaredSchema(AutoSchema):
    @property
    def _declared(self) -> Operation:
        method = self.method.lower()
        shared = getattr(self.view, "operations", {})
        operation: Operation = shared.get(self.method) or getattr(self.view, method).operation
        return operation

    def get_operation_id(self) -> str:
        return self._declared.name

    def get_summary(self) -> str:
        return self._declared.summary

    def get_description(self) -> str:  # type: ignore[override]
        scope = getattr(self.view, "scopes", {}).get(self.method)
        return f"Needs the `{scope}` scope." if scope else ""

    def get_tags(self) -> list[str]:
        return [type(self.view).__module__.rpartition(".")[2]]

    def get_auth(self) -> list[Any]:
        is_open = self.method in getattr(self.view, "open_methods", ())
        return [{"bearer": []}, *[{}] * is_open]

    def get_override_parameters(self) -> list[Any]:
        in_path = [
            Parameter(name, meaning, location="path", required=True)
            for name, meaning in _IN_PATH.items()
            if f"{{{name}}}" in self.path
        ]
        return [
            OpenApiParameter(p.name, dict(p.schema), p.location, p.required, p.meaning)  # type: ignore[arg-type]
            for p in (*in_path, *self._declared.parameters, _ACT_AS)
        ]

    def get_request_serializer(self) -> Any:
        return self._declared.takes

    def get_examples(self) -> list[OpenApiExample]:
        example = self._declared.example
        return [OpenApiExample("Usual", example, request_only=True)] if example else []

    def get_response_serializers(self) -> Any:
        declared = self._declared
        refused = OpenApiResponse(self._schema_of(Failure), "Refused. The message names the cause.")
        responses: dict[Any, Any] = {"4XX": refused, "5XX": refused}
        if declared.gives is None:
            return {204: OpenApiResponse(None, "Done."), **responses}
        if isinstance(declared.gives, str):
            return {
                (200, declared.gives): OpenApiResponse({"type": "string"}, "Done."),
                **responses,
            }
        given = OpenApiResponse(self._schema_of(declared.gives), "Done.")
        return {**dict.fromkeys(declared.statuses, given), **responses}

    def _schema_of(self, shape: Any) -> dict[str, Any]:
        (schema,), components = msgspec.json.schema_components(
            [shape], ref_template="#/components/schemas/{name}"
        )
        for name, component in components.items():
            self.registry.register_on_missing(
                ResolvedComponent(name, ResolvedComponent.SCHEMA, component, name)
            )
        return schema


@cache
def _document() -> Any:
    return SchemaGenerator(urlconf=settings.API_URLCONF).get_schema(public=True)


@require_safe
def schema_view(request: HttpRequest) -> HttpResponse:
    return answer(_document())
