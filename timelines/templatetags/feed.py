from urllib.parse import urlsplit

from django import template
from django.conf import settings

register = template.Library()


@register.filter
def is_trusted_media(url: str) -> bool:
    """Showing any other picture inline would tell its host who is reading."""
    return urlsplit(url).hostname in settings.FEED_MEDIA_HOSTS


@register.filter
def minute(timestamp: str) -> str:
    return f"{timestamp[:10]} {timestamp[11:16]} UTC"
