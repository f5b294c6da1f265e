"""Opaque, signed cursors. One opens only for the list and the reader it was made for."""

import hmac
from base64 import urlsafe_b64decode, urlsafe_b64encode
from functools import cache
from hashlib import blake2b
from typing import TypeVar

import msgspec
from django.utils.crypto import salted_hmac

from feedsite.errors import Invalid

SIGNATURE_BYTES = 12

State = TypeVar("State")


def seal(state: object, scope: str) -> str:
    body = msgspec.msgpack.encode(state)
    return urlsafe_b64encode(_sign(body, scope) + body).rstrip(b"=").decode()


def unseal(cursor: str, shape: type[State], scope: str, field: str = "cursor") -> State:
    try:
        raw = urlsafe_b64decode(cursor + "==")
        signature, body = raw[:SIGNATURE_BYTES], raw[SIGNATURE_BYTES:]
        if hmac.compare_digest(signature, _sign(body, scope)):
            return msgspec.msgpack.decode(body, type=shape)
    except ValueError:
        pass
    raise Invalid(
        f"{field} is damaged, or belongs to another list or another reader. Start without it.",
        code="invalid_cursor",
        field=field,
    )


def _sign(body: bytes, scope: str) -> bytes:
    # Keyed BLAKE2 is a MAC. django.core.signing would cost a tenth of a feed page.
    message = b"%b\0%b" % (scope.encode(), body)
    return blake2b(message, key=_key(), digest_size=SIGNATURE_BYTES).digest()


@cache
def _key() -> bytes:
    return salted_hmac("feedsite.cursors", "key", algorithm="sha256").digest()
