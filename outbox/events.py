"""Writing events, and saying who handles them."""

import uuid
from collections import defaultdict
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from contextvars import ContextVar
from dataclasses import dataclass, field
from datetime import datetime
from typing import Any

import msgspec
from django.db import connection, transaction

from feedsite.correlation import correlation_id, new_correlation_id
from feedsite.database import execute, read_sql
from feedsite.tracing import traceparent
from outbox.wakeup import wake_relay

SCHEMA_VERSION = 1

_INSERT = read_sql("outbox", "insert")


@dataclass(frozen=True)
class Queue:
    name: str
    rows_per_task: int
    # Its rows wait on other people's servers, so they run on threads and hold no worker process.
    is_outward: bool = False


FANOUT = Queue("fanout", rows_per_task=50)
BULK = Queue("bulk", rows_per_task=1)
WEBHOOKS = Queue("webhooks", rows_per_task=1, is_outward=True)
QUEUES = (FANOUT, BULK, WEBHOOKS)

_is_quiet: ContextVar[bool] = ContextVar("is_quiet", default=False)
_held: ContextVar[list["Message"] | None] = ContextVar("held", default=None)


@dataclass(frozen=True)
class Message:
    """What happened, as ids: a handler reloads the truth, and may run twice or out of order."""

    kind: str
    subject_id: int
    payload: Mapping[str, int] = field(default_factory=dict)
    # Known once it is in the outbox.
    event_id: uuid.UUID | None = field(default=None, compare=False)
    happened_at: datetime | None = field(default=None, compare=False)


# What a handler returns is written in the transaction that finishes its own row.
Handler = Callable[[Message], Sequence[Message]]


@dataclass(frozen=True)
class Subscription:
    handler: Handler
    queue: Queue
    # Does once what a batch's rows can share, and returns their handler. Should it fail, each row
    # goes to `handler` alone.
    together: Callable[[Sequence[Message]], Handler] | None = None
    # Runs once a row that led to no other is gone, with the seconds since the change behind it.
    afterwards: Callable[[Message, float], object] | None = None
    # Runs when a row becomes a dead letter or is discarded, to limit the harm.
    instead: Callable[[Message], object] | None = None


_subscriptions: defaultdict[str, dict[str, Subscription]] = defaultdict(dict)


def subscribe(consumer: str, kind: str, handler: Handler, queue: Queue, **hooks: Any) -> None:
    _subscriptions[kind][consumer] = Subscription(handler, queue, **hooks)


def subscription_of(consumer: str, kind: str) -> Subscription:
    return _subscriptions[kind][consumer]


def consumers() -> list[str]:
    return sorted({name for by_consumer in _subscriptions.values() for name in by_consumer})


@contextmanager
def without_webhooks() -> Iterator[None]:
    previous = _is_quiet.set(True)
    try:
        yield
    finally:
        _is_quiet.reset(previous)


@contextmanager
def one_change() -> Iterator[None]:
    """A transaction whose events are all written at its end, in one statement."""
    held: list[Message] = []
    with transaction.atomic():
        previous = _held.set(held)
        try:
            yield
        finally:
            _held.reset(previous)
        emit(*held)


def emit(*messages: Message, caused_at: datetime | None = None) -> None:
    """Writes one row for each message and consumer, in the caller's transaction."""
    if not connection.in_atomic_block:
        raise RuntimeError("An event must be written in the transaction of its change.")
    if (held := _held.get()) is not None:
        held += messages
        return
    correlation, span = correlation_id() or new_correlation_id(), traceparent()
    rows = [
        {
            "event_id": event_id,
            "kind": message.kind,
            "schema_version": SCHEMA_VERSION,
            "correlation_id": correlation,
            "traceparent": span,
            "created_at": caused_at,
            "subject_id": message.subject_id,
            "payload": message.payload,
            "consumer": consumer,
            "queue": subscription.queue.name,
        }
        for message, event_id in ((message, uuid.uuid4()) for message in messages)
        for consumer, subscription in _subscriptions[message.kind].items()
        if not (subscription.queue.is_outward and _is_quiet.get())
    ]
    if rows and execute(_INSERT, {"rows": msgspec.json.encode(rows).decode()}):
        transaction.on_commit(wake_relay)
