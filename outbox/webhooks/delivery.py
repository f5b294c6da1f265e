"""Sends one event to one endpoint, signed as the Standard Webhooks specification says."""

import base64
import hmac
import time
from collections.abc import Callable, Mapping, Sequence

import msgspec
import urllib3

from feedsite.ids import format_time
from feedsite.logs import PlainError
from outbox.events import WEBHOOKS, Message, subscribe
from outbox.models import SECRET_PREFIX, Webhook

TIMEOUT_SECONDS = 5

# Turns an event's ids into what a receiver is told, as things stand when it is sent.
Describe = Callable[[Message], Mapping[str, object]]

EVENT_TYPES: dict[str, Describe] = {}


class NotDelivered(PlainError):
    pass


def offer_to_webhooks(kind: str, describe: Describe) -> None:
    EVENT_TYPES[kind] = describe
    subscribe(WEBHOOKS.name, kind, deliver, WEBHOOKS)


def deliver(message: Message) -> Sequence[Message]:
    for webhook in Webhook.objects.filter(id=message.payload["webhook"], is_active=True):
        event = {
            "type": message.kind,
            "timestamp": message.happened_at and format_time(message.happened_at),
            "data": EVENT_TYPES[message.kind](message),
        }
        body = msgspec.json.encode(event)
        _post(webhook.url, body, _signed_headers(webhook.secret, f"msg_{message.event_id}", body))
    return ()


def _signed_headers(secret: str, message_id: str, body: bytes) -> dict[str, str]:
    key, now = base64.b64decode(secret.removeprefix(SECRET_PREFIX)), int(time.time())
    signature = hmac.digest(key, f"{message_id}.{now}.".encode() + body, "sha256")
    return {
        "content-type": "application/json",
        "user-agent": "Feedsite",
        "webhook-id": message_id,
        "webhook-timestamp": str(now),
        "webhook-signature": f"v1,{base64.b64encode(signature).decode()}",
    }


def _post(url: str, body: bytes, headers: dict[str, str]) -> None:
    try:
        with urllib3.PoolManager(timeout=urllib3.Timeout(TIMEOUT_SECONDS), retries=False) as pool:
            # Only the status is read, so an endless answer costs nothing.
            answer = pool.request(
                "POST", url, body=body, headers=headers, redirect=False, preload_content=False
            )
            answer.close()
    except urllib3.exceptions.HTTPError as error:
        # Not its message, which has the address, and so perhaps a secret.
        raise NotDelivered(f"The endpoint was not reached: {type(error).__name__}.") from None
    if not 200 <= answer.status < 300:
        raise NotDelivered(f"The endpoint answered {answer.status}.")
