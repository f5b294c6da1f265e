"""Creating and editing posts. Each commits with its event or its invalidation."""

import hashlib
from collections.abc import Sequence
from dataclasses import dataclass
from datetime import datetime

import msgspec
from django.db import transaction
from django.db.models import Q
from django.db.models.functions import Now
from prometheus_client import Histogram

from feedsite.api.middleware import LATENCY_BUCKETS
from feedsite.database import query, read_sql
from feedsite.errors import Conflict, Invalid, NotFound
from feedsite.text import check_external_id, check_text
from graph.accounts import no_such_user
from graph.gate import Viewer
from outbox.events import Message, emit, one_change
from posts.content import check_content, check_post_time
from posts.counts import change_counts
from posts.interactions import announce_interaction
from posts.models import Post
from posts.reading import find_post, no_such_post
from posts.records import POSTS

POST_CREATED = "post.created"
POST_EDITED = "post.edited"

IDEMPOTENCY_KEY = "Idempotency-Key"
MAX_KEY_LENGTH = 255
# The first half of the advisory lock that marks a post as being written: "feed" in ASCII.
WRITING_MARKER_CLASS = 0x66656564
MAX_ID_DRAWS = 5

ACKNOWLEDGEMENT = Histogram(
    "feed_post_acknowledgement_seconds", "Time to check and commit a post.", buckets=LATENCY_BUCKETS
)

_INSERT = read_sql("posts", "insert")


@dataclass(frozen=True)
class Draft:
    content: str = ""
    media_urls: Sequence[str] = ()
    created_at: datetime | None = None
    reply_to: int | None = None
    external_id: str | None = None
    # As `pack_data` gives it.
    data: str = ""

    def digest(self) -> bytes:
        # Stored, so its form is fixed: a field added later must count only when it is set.
        moment = self.created_at and self.created_at.timestamp()
        fields = [self.content, self.media_urls, moment, self.reply_to]
        if self.external_id or self.data:
            fields += [self.external_id, self.data]
        return hashlib.blake2b(msgspec.json.encode(fields), digest_size=16).digest()


@dataclass(frozen=True)
class Created:
    post_id: int
    replayed: bool


def create_post(author: Viewer, draft: Draft, key: str | None = None) -> Created:
    """Costs the same for any audience: delivery is left to the outbox."""
    with ACKNOWLEDGEMENT.time():
        return _create_post(author, draft, key)


def _create_post(author: Viewer, draft: Draft, key: str | None) -> Created:
    check_content(draft.content, draft.media_urls)
    if draft.created_at is not None:
        check_post_time(draft.created_at)
    if draft.external_id is not None:
        check_external_id(draft.external_id)
    if key is not None and not check_text(key, IDEMPOTENCY_KEY, MAX_KEY_LENGTH):
        raise Invalid(f"{IDEMPOTENCY_KEY} is empty.", field=IDEMPOTENCY_KEY)
    try:
        parent_id = None if draft.reply_to is None else find_post(author, draft.reply_to).post.id
    except NotFound as missing:
        # A retry of a reply that went through succeeds, even if its parent has gone since.
        if earlier := _replay(author.account_id, draft, key):
            return earlier
        raise NotFound(missing.message, field="reply_to") from None
    with one_change():
        created = insert_post(author.account_id, draft, key, parent_id=parent_id)
        if not created.replayed:
            change_counts("replies", [parent_id], +1)
    return created


def insert_post(
    author_id: int,
    draft: Draft,
    key: str | None = None,
    *,
    parent_id: int | None = None,
    repost_of: int | None = None,
) -> Created:
    parameters = {
        "marker_class": WRITING_MARKER_CLASS,
        "author": author_id,
        "content": draft.content,
        "media_urls": list(draft.media_urls),
        "created_at": draft.created_at,
        "reply_to": parent_id,
        "repost_of": repost_of,
        "key": key,
        "digest": draft.digest() if key or draft.external_id else None,
        "external_id": draft.external_id,
        "data": draft.data,
    }
    for _ in range(MAX_ID_DRAWS):
        for post_id, author_is_deleted in query(_INSERT, parameters):
            if author_is_deleted:
                raise no_such_user()
            emit(Message(POST_CREATED, post_id))
            announce_interaction(author_id, parent_id or repost_of, post_id)
            return Created(post_id, replayed=False)
        if earlier := _replay(author_id, draft, key):
            return earlier
        # The conflict was the id: a backdated post can draw one that an older post has.
    raise Conflict("Too many posts share this created_at.", field="created_at")


def _replay(author_id: int, draft: Draft, key: str | None) -> Created | None:
    """An external id does the work of an idempotency key too."""
    for field, value, earlier, code in (
        (
            IDEMPOTENCY_KEY,
            key,
            Q(author_id=author_id, idempotency_key=key),
            "idempotency_key_reused",
        ),
        ("external_id", draft.external_id, Q(external_id=draft.external_id), "external_id_taken"),
    ):
        for post in Post.objects.filter(earlier) if value else ():
            if post.deleted_at or post.taken_down_at:
                message = f"The post made with this {field} has since been deleted or taken down."
                raise Conflict(message, code="post_deleted", field=field)
            if (post.author_id, post.request_digest) != (author_id, draft.digest()):
                raise Conflict(
                    f"This {field} was used for a different post.", code=code, field=field
                )
            return Created(post.id, replayed=True)
    return None


@transaction.atomic
def edit_post(
    post_id: int,
    content: str | None = None,
    media_urls: Sequence[str] | None = None,
    data: str | None = None,
) -> None:
    live = Post.objects.filter(id=post_id, deleted_at=None, taken_down_at=None)
    post = live.select_for_update(no_key=True).first()
    if post is None:
        raise no_such_post()
    if post.repost_of_id:
        raise Invalid("A repost has nothing to edit.")
    content = post.content if content is None else content
    media_urls = post.media_urls if media_urls is None else list(media_urls)
    check_content(content, media_urls)
    data = post.data if data is None else data
    is_reworded = (content, media_urls) != (post.content, post.media_urls)
    if is_reworded or data != post.data:
        edited_at = Now() if is_reworded else post.edited_at
        live.update(content=content, media_urls=media_urls, data=data, edited_at=edited_at)
        POSTS.invalidate([post_id])
        emit(Message(POST_EDITED, post_id))
