"""Creating, editing and deleting posts. Each commits with its event or its invalidation."""

import hashlib
from collections.abc import Sequence
from dataclasses import dataclass
from datetime import datetime

import msgspec
from django.db import transaction
from django.db.models import F
from django.db.models.functions import Now

from feedsite.database import query, read_sql
from feedsite.errors import Conflict, Invalid, NotFound
from feedsite.ids import NextVersion
from feedsite.text import check_text
from graph.accounts import lock_accounts
from graph.models import Account
from outbox.events import Message, emit
from posts.content import check_content, check_post_time
from posts.models import Post
from posts.records import POSTS

POST_CREATED = "post.created"
POST_DELETED = "post.deleted"

IDEMPOTENCY_KEY = "Idempotency-Key"
MAX_KEY_LENGTH = 255
# The first half of the advisory lock that marks a post as being written: "feed" in ASCII.
WRITING_MARKER_CLASS = 0x66656564
MAX_ID_DRAWS = 5

_INSERT = read_sql("posts", "insert")


@dataclass(frozen=True)
class Draft:
    content: str = ""
    media_urls: Sequence[str] = ()
    created_at: datetime | None = None

    def digest(self) -> bytes:
        # Stored, so its form is fixed: a field added later must count only when it is set.
        fields = [self.content, self.media_urls, self.created_at and self.created_at.timestamp()]
        return hashlib.blake2b(msgspec.json.encode(fields), digest_size=16).digest()


@dataclass(frozen=True)
class Created:
    post_id: int
    replayed: bool


def create_post(author_id: int, draft: Draft, idempotency_key: str | None = None) -> Created:
    """Costs the same for any audience: delivery is left to the outbox."""
    check_content(draft.content, draft.media_urls)
    if draft.created_at is not None:
        check_post_time(draft.created_at)
    if idempotency_key is not None and not check_text(
        idempotency_key, IDEMPOTENCY_KEY, MAX_KEY_LENGTH
    ):
        raise Invalid(f"{IDEMPOTENCY_KEY} is empty.", field=IDEMPOTENCY_KEY)
    parameters = {
        "marker_class": WRITING_MARKER_CLASS,
        "author": author_id,
        "content": draft.content,
        "media_urls": list(draft.media_urls),
        "created_at": draft.created_at,
        "key": idempotency_key,
        "digest": idempotency_key and draft.digest(),
    }
    with transaction.atomic():
        for _ in range(MAX_ID_DRAWS):
            for (post_id,) in query(_INSERT, parameters):
                emit(Message(POST_CREATED, post_id))
                return Created(post_id, replayed=False)
            if idempotency_key and (earlier := _earlier_post(author_id, draft, idempotency_key)):
                return Created(earlier, replayed=True)
            # The conflict was the id: a backdated post can draw one that an older post has.
    raise Conflict("Too many posts share this created_at.", field="created_at")


def _earlier_post(author_id: int, draft: Draft, key: str) -> int | None:
    post = Post.objects.filter(author_id=author_id, idempotency_key=key).first()
    if post is None:
        return None
    if post.deleted_at is not None:
        message = f"The post made with this {IDEMPOTENCY_KEY} has since been deleted."
        raise Conflict(message, code="post_deleted", field=IDEMPOTENCY_KEY)
    if post.request_digest != draft.digest():
        message = f"This {IDEMPOTENCY_KEY} was used for a different post."
        raise Conflict(message, code="idempotency_key_reused", field=IDEMPOTENCY_KEY)
    return post.id


@transaction.atomic
def edit_post(
    post_id: int, content: str | None = None, media_urls: Sequence[str] | None = None
) -> None:
    live = Post.objects.filter(id=post_id, deleted_at=None)
    post = live.select_for_update(no_key=True).first()
    if post is None:
        raise NotFound("There is no such post.")
    content = post.content if content is None else content
    media_urls = post.media_urls if media_urls is None else list(media_urls)
    check_content(content, media_urls)
    if (content, media_urls) != (post.content, post.media_urls):
        live.update(content=content, media_urls=media_urls, edited_at=Now())
        POSTS.invalidate([post_id])


@transaction.atomic
def delete_post(post_id: int, author_id: int) -> None:
    lock_accounts([author_id])
    live = Post.objects.filter(id=post_id, author_id=author_id, deleted_at=None)
    if live.update(deleted_at=Now(), content="", media_urls=[], request_digest=None):
        Account.objects.filter(id=author_id).update(
            post_count=F("post_count") - 1, stream_version=NextVersion("stream_version")
        )
        POSTS.invalidate([post_id])
        emit(Message(POST_DELETED, post_id))
