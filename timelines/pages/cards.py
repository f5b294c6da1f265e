"""Posts as HTML."""

import time
from collections.abc import Iterable, Mapping
from datetime import datetime
from typing import NamedTuple

from django.utils.html import format_html
from django.utils.safestring import SafeString

from feedsite.ids import USER
from posts.presentation import PostView
from timelines.pages.pictures import avatar, inline_address
from timelines.pages.stencil import Stencil
from timelines.pages.text import as_html, link

NOTHING = SafeString("")

_CARD = Stencil("posts/card.html")


class _Shape(NamedTuple):
    is_own: bool
    is_reply: bool
    is_repost: bool
    is_edited: bool
    is_private: bool
    liked: bool
    reposted: bool


def cards(
    posts: Iterable[PostView], reader_id: int, footnotes: Mapping[str, SafeString] | None = None
) -> SafeString:
    reader, now, notes = f"{USER}{reader_id}", time.time(), footnotes or {}
    return SafeString(
        "".join([_card(post, reader, now, notes.get(post.item_id, NOTHING)) for post in posts])
    )


def short_count(count: int) -> str:
    for size, letter in ((10**6, "M"), (1000, "K")):
        if count >= size:
            return f"{count // size if count >= 10 * size else count * 10 // size / 10:g}{letter}"
    return str(count)


def short_age(timestamp: str, now: float) -> str:
    moment = datetime.fromisoformat(timestamp)
    minutes = int(now - moment.timestamp()) // 60
    if minutes < 60:
        return f"{minutes}m" if minutes > 0 else "now"
    if minutes < 7 * 24 * 60:
        return f"{minutes // 60}h" if minutes < 24 * 60 else f"{minutes // (24 * 60)}d"
    return f"{moment.day} {moment:%b}" if minutes < 300 * 24 * 60 else f"{moment:%b %Y}"


def _card(post: PostView, reader: str, now: float, footnote: SafeString) -> str:
    author, reposter = post.author, post.reposted_by or post.author
    shape = _Shape(
        post.author_id == reader,
        post.reply_to is not None,
        post.reposted_by is not None,
        post.edited_at is not None,
        author.is_private,
        post.liked,
        post.reposted,
    )
    return _CARD.fill(
        shape,
        item_id=post.item_id,
        post_id=post.post_id,
        handle=author.handle,
        name=author.display_name or author.handle,
        avatar=avatar(author.handle, author.display_name, author.avatar_url),
        reposter_handle=reposter.handle,
        reposter_name=reposter.display_name or reposter.handle,
        created_at=post.created_at,
        age=short_age(post.created_at, now),
        text=as_html(post.content),
        media=_media(post.media_urls) if post.media_urls else NOTHING,
        likes=short_count(post.like_count) if post.like_count else NOTHING,
        replies=short_count(post.reply_count) if post.reply_count else NOTHING,
        reposts=short_count(post.repost_count) if post.repost_count else NOTHING,
        footnote=footnote,
    )


def _media(urls: Iterable[str]) -> SafeString:
    pictures, links = "", ""
    for url in urls:
        if address := inline_address(url):
            picture = '<a href="{0}"><img src="{0}" alt="Attached picture" loading="lazy"></a>'
            pictures += format_html(picture, address)
        else:
            links += f'<p class="attachment i-link">{link(url)}</p>'
    return SafeString((pictures and f'<div class="pictures">{pictures}</div>') + links)
