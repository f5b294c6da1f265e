"""Opaque, signed cursors. One opens only for the list and the reader it was made for.

A cursor can hold the id of a post that its reader was not shown, so its body is masked too.
"""

import hmac
from base64 import urlsafe_b64decode, urlsafe_b64encode
from collections.abc import Hashable
from functools import cache
from hashlib import blake2b, shake_128
from types import UnionType
from typing import Any, TypeVar, cast

import msgspec
from django.utils.crypto import salted_hmac

from feedsite.errors import Invalid

SIGNATURE_BYTES = 12

State = TypeVar("State")


def seal(state: object, scope: str) -> str:
    body = msgspec.msgpack.encode(state)
    signature = _sign(body, scope)
    return urlsafe_b64encode(signature + _mask(body, signature)).rstrip(b"=").decode()


def unseal(cursor: str, shape: type[State] | UnionType, scope: str, field: str = "cursor") -> State:
    try:
        raw = urlsafe_b64decode(cursor + "==")
        signature = raw[:SIGNATURE_BYTES]
        body = _mask(raw[SIGNATURE_BYTES:], signature)
        if hmac.compare_digest(signature, _sign(body, scope)):
            state: State = _decoder(cast("Hashable", shape)).decode(body)
            return state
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


def _mask(body: bytes, signature: bytes) -> bytes:
    """Its own inverse. The signature is the nonce, as in SIV modes."""
    stream = shake_128(_key() + signature).digest(len(body))
    return (int.from_bytes(body) ^ int.from_bytes(stream)).to_bytes(len(body))


@cache
def _decoder(shape: object) -> msgspec.msgpack.Decoder[Any]:
    return msgspec.msgpack.Decoder(shape)


@cache
def _key() -> bytes:
    return salted_hmac("feedsite.cursors", "key", algorithm="sha256").digest()
