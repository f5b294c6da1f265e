"""Which pictures may be shown inline. Any other would tell its host who is reading."""

from functools import lru_cache
from urllib.parse import urlsplit
from zlib import crc32

import regex
from django.conf import settings
from django.utils.html import format_html
from django.utils.safestring import SafeString

from timelines.demo.addresses import PICTURE_HOST

HUES = 12

_INITIAL = regex.compile(r"(?=\w)\X")


def inline_address(url: str) -> str | None:
    parts = urlsplit(url)
    if parts.hostname in settings.FEED_MEDIA_HOSTS:
        return url
    is_own = parts.hostname in settings.ALLOWED_HOSTS or (
        settings.FEED_DEMO and parts.hostname == PICTURE_HOST
    )
    # As a path, so that it works at whichever scheme and port the site is being seen.
    return f"/{parts.path.lstrip('/')}{parts.query and '?'}{parts.query}" if is_own else None


def hue_of(handle: str) -> int:
    return crc32(handle.encode()) % HUES


@lru_cache(maxsize=4096)
def avatar(handle: str, name: str, url: str | None) -> SafeString:
    if address := url and inline_address(url):
        return format_html('<img class="avatar" src="{}" alt="" loading="lazy">', address)
    initial = _INITIAL.search(name) or _INITIAL.search(handle)
    return format_html(
        '<span class="avatar hue-{}" aria-hidden="true">{}</span>',
        hue_of(handle),
        initial[0].upper() if initial else "",
    )
