"""Sends spans over OTLP. The standard OTEL_* variables say where, and which to sample."""

import os

from opentelemetry.exporter.otlp.proto.http.trace_exporter import OTLPSpanExporter
from opentelemetry.sdk.resources import Resource
from opentelemetry.sdk.trace import TracerProvider
from opentelemetry.sdk.trace.export import BatchSpanProcessor

_name = os.environ.get("OTEL_SERVICE_NAME") or "feedsite"
_provider = TracerProvider(resource=Resource.create({"service.name": _name}))
_provider.add_span_processor(BatchSpanProcessor(OTLPSpanExporter()))

TRACER = _provider.get_tracer("feedsite")
