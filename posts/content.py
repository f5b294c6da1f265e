"""What a post may hold."""

from collections.abc import Sequence
from datetime import datetime, timedelta

import msgspec
from django.utils import timezone

from feedsite.errors import Invalid
from feedsite.ids import EPOCH
from feedsite.text import check_https_url, check_text

MAX_CONTENT_LENGTH = 5000
MAX_MEDIA_URLS = 4
MAX_DATA_BYTES = 4096
# Some readers' JSON parsers give up far sooner than ours.
MAX_DATA_DEPTH = 16
# A time this little ahead is put down to another machine's clock, and taken as now.
CLOCK_TOLERANCE = timedelta(minutes=5)

_encode = msgspec.json.Encoder(decimal_format="number").encode


def check_content(content: str, media_urls: Sequence[str]) -> None:
    check_text(content, "content", MAX_CONTENT_LENGTH)
    if len(media_urls) > MAX_MEDIA_URLS:
        raise Invalid(f"A post has up to {MAX_MEDIA_URLS} media URLs.", field="media_urls")
    for url in media_urls:
        check_https_url(url, "media_urls")
    if not (content.strip() or media_urls):
        raise Invalid("A post needs text or media.", code="empty_post", field="content")


def check_post_time(created_at: datetime) -> None:
    if created_at < EPOCH:
        raise Invalid("created_at is before 1970.", field="created_at")
    if created_at > timezone.now() + CLOCK_TOLERANCE:
        raise Invalid("created_at is in the future.", field="created_at")


def pack_data(data: object) -> str:
    """A post's data as the JSON that is stored and returned."""
    if data is None:
        return ""
    level = [data]
    for _ in range(MAX_DATA_DEPTH + 1):
        nested = [value for value in level if isinstance(value, dict | list)]
        level = [
            v for value in nested for v in (value.values() if isinstance(value, dict) else value)
        ]
    if nested:
        raise Invalid(f"data is nested more than {MAX_DATA_DEPTH} deep.", field="data")
    packed = _encode(data)
    if len(packed) > MAX_DATA_BYTES:
        message = f"data has {len(packed):,} bytes as JSON; the limit is {MAX_DATA_BYTES:,}."
        raise Invalid(message, code="too_long", field="data")
    return packed.decode()
