"""Turns what someone wrote into HTML in which only links and mentions are markup."""

import re
from html import escape

from django.urls import reverse
from django.utils.safestring import SafeString

from graph.handles import MAX_HANDLE_LENGTH

MAX_LINK_SHOWN = 48

# An address ends at any control of direction, which could make it read as another.
_LINK_OR_MENTION = re.compile(
    r"(?P<url>\bhttps?://[^\s<>\"\\\x00-\x1f\u200b-\u200f\u202a-\u202e\u2060-\u2069。、，）]+)"  # noqa: RUF001
    rf"|(?<![A-Za-z0-9_@/])@(?P<handle>[A-Za-z0-9_]{{1,{MAX_HANDLE_LENGTH}}})(?![A-Za-z0-9_@])"
)


def as_html(text: str) -> SafeString:
    if "@" not in text and "://" not in text:
        return SafeString(escape(text))
    pieces, end = [], 0
    for match in _LINK_OR_MENTION.finditer(text):
        pieces.append(escape(text[end : match.start()]))
        if handle := match["handle"]:
            address = reverse("profile", args=[handle.lower()])
            pieces.append(f'<a href="{address}" dir="ltr">@{handle}</a>')
            end = match.end()
        else:
            url = _without_closing_punctuation(match["url"])
            pieces.append(link(url))
            end = match.start() + len(url)
    return SafeString("".join(pieces) + escape(text[end:]))


def link(url: str) -> SafeString:
    """The text is never cut inside the host, and leaves out a login that could pose as one."""
    host, rest = re.split(r"(?=[/?#]|\Z)", url.partition("://")[2], maxsplit=1)
    host = host.rpartition("@")[2]
    if not host:
        return SafeString(escape(url))
    room = max(MAX_LINK_SHOWN - len(host), 1)
    shown = host + (rest if len(rest) <= room else f"{rest[:room]}…")
    return SafeString(
        f'<a href="{escape(url)}" dir="ltr" rel="nofollow noopener noreferrer ugc">'
        f"{escape(shown)}</a>"
    )


def _without_closing_punctuation(url: str) -> str:
    """A bracket stays if the address opened it, as Wikipedia's do."""
    bare = url.rstrip(".,;:!?')]")
    is_open = bare.count("(") > bare.count(")")
    return bare + ")" if is_open and url.startswith(")", len(bare)) else bare
