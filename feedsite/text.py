"""Checks that all stored text passes, whichever way it came in."""

import re
from urllib.parse import urlsplit

from feedsite.errors import Invalid

MAX_URL_LENGTH = 2000
MAX_EXTERNAL_ID_LENGTH = 255

_UNSTORABLE = re.compile("[\x00\ud800-\udfff]")
_NOT_IN_URL = re.compile(r"[\s\x00-\x1f\x7f\\]")


def is_storable(text: str) -> bool:
    """PostgreSQL refuses NUL, and UTF-8 has no form for a lone surrogate."""
    return _UNSTORABLE.search(text) is None


def check_text(text: str, field: str, max_length: int) -> str:
    if len(text) > max_length:
        raise Invalid(
            f"{field} has {len(text):,} characters; the limit is {max_length:,}.",
            code="too_long",
            field=field,
        )
    if not is_storable(text):
        raise Invalid(f"{field} holds a NUL or a broken Unicode character.", field=field)
    return text


def check_external_id(text: str, field: str = "external_id") -> str:
    if not text:
        raise Invalid(f"{field} is empty.", field=field)
    if text != text.strip():
        # Neither a header nor an import file could name it.
        raise Invalid(f"{field} begins or ends with white space.", field=field)
    return check_text(text, field, MAX_EXTERNAL_ID_LENGTH)


def check_https_url(url: str, field: str) -> str:
    check_text(url, field, MAX_URL_LENGTH)
    try:
        parts = urlsplit(url)
        plain = parts.scheme == "https" and parts.hostname and parts.username is None
    except ValueError:
        plain = False
    if not plain or _NOT_IN_URL.search(url):
        raise Invalid(
            f"{field} takes https URLs without spaces or a login, not {url[:80]!r}.", field=field
        )
    return url
