"""What a post may hold."""

from collections.abc import Sequence
from datetime import datetime, timedelta

from django.utils import timezone

from feedsite.errors import Invalid
from feedsite.ids import EPOCH
from feedsite.text import check_https_url, check_text

MAX_CONTENT_LENGTH = 5000
MAX_MEDIA_URLS = 4
# A time this little ahead is put down to another machine's clock, and taken as now.
CLOCK_TOLERANCE = timedelta(minutes=5)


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
