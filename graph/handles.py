"""Handles: any letter case is accepted, and lower case is stored."""

import re

from feedsite.errors import Invalid

MAX_HANDLE_LENGTH = 30
HANDLE_PATTERN = rf"^[A-Za-z0-9_]{{1,{MAX_HANDLE_LENGTH}}}\Z"
HANDLE_RULE = f"A handle is 1 to {MAX_HANDLE_LENGTH} of a-z, 0-9 and _."

_HANDLE = re.compile(HANDLE_PATTERN)


def fold_handle(text: str) -> str:
    """The stored form, or an empty string, which no account has, if it cannot be a handle."""
    return text.lower() if _HANDLE.match(text) else ""


def clean_handle(text: str) -> str:
    if handle := fold_handle(text):
        return handle
    raise Invalid(HANDLE_RULE, field="handle")
