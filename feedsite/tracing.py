"""OpenTelemetry spans. Unless an exporter is set, they cost nothing and the SDK is not loaded."""

from collections.abc import Iterator
from contextlib import AbstractContextManager, contextmanager, nullcontext
from functools import cache

from django.conf import settings
from django.utils.module_loading import import_string
from opentelemetry import trace
from opentelemetry.trace.propagation.tracecontext import TraceContextTextMapPropagator

from feedsite.correlation import correlation_id

_PROPAGATOR = TraceContextTextMapPropagator()
_NO_SPAN = nullcontext(trace.INVALID_SPAN)


def root_span(name: str, parent: str, **attributes: str) -> AbstractContextManager[trace.Span]:
    """For a request or an outbox row. `parent` is a W3C traceparent, or empty."""
    return _span(name, parent, attributes) if settings.FEED_TRACING else _NO_SPAN


def is_in_span() -> bool:
    return bool(settings.FEED_TRACING) and trace.get_current_span().is_recording()


def inner_span(name: str) -> AbstractContextManager[trace.Span]:
    return _span(name, "", {})


def traceparent() -> str:
    carrier: dict[str, str] = {}
    if settings.FEED_TRACING:
        _PROPAGATOR.inject(carrier)
    return carrier.get("traceparent", "")


@contextmanager
def _span(name: str, parent: str, attributes: dict[str, str]) -> Iterator[trace.Span]:
    with _tracer().start_as_current_span(
        name,
        _PROPAGATOR.extract({"traceparent": parent}) if parent else None,
        attributes={**attributes, "correlation_id": correlation_id()},
        # An exception's message may quote a user's text.
        record_exception=False,
        set_status_on_exception=False,
    ) as span:
        try:
            yield span
        except Exception as error:
            span.set_status(trace.StatusCode.ERROR, type(error).__name__)
            raise


@cache
def _tracer() -> trace.Tracer:
    tracer: trace.Tracer = import_string("feedsite.span_export.TRACER")
    return tracer
