"""The feed rule: which of the candidates belong in a reader's feed. It does no I/O."""

from collections.abc import Iterable
from datetime import timedelta

from feedsite.ids import SEQUENCE_BITS
from graph.context import Context
from graph.profiles import Author
from posts.loading import Loaded
from posts.records import PostRecord
from posts.visibility import may_see

REPEAT_WINDOW = timedelta(hours=168)

_WINDOW_MILLISECONDS = REPEAT_WINDOW // timedelta(milliseconds=1)


def belongs_in_feed(item: PostRecord, loaded: Loaded, reader: Context) -> bool:
    """The whole rule, but for other reposts of the same post: `repeats_a_repost` judges those."""
    if not _qualifies(item, loaded.authors[item.author_id], reader):
        return False
    if not item.original_id:
        return True
    original, author = loaded.posts[item.original_id], loaded.authors[item.original_author_id]
    return _is_welcome(original, author, reader) and not (
        _is_shortly_before(original, item) and _qualifies(original, author, reader)
    )


def repeats_a_repost(
    item: PostRecord, others: Iterable[tuple[PostRecord, Author]], reader: Context
) -> bool:
    return any(
        _is_shortly_before(other, item) and _qualifies(other, author, reader)
        for other, author in others
    )


def window_start(item: PostRecord) -> int:
    """The lowest id that is less than the window older than the item."""
    return ((item.id >> SEQUENCE_BITS) - _WINDOW_MILLISECONDS + 1) << SEQUENCE_BITS


def _is_shortly_before(earlier: PostRecord, item: PostRecord) -> bool:
    return window_start(item) <= earlier.id < item.id


def _qualifies(item: PostRecord, author: Author, reader: Context) -> bool:
    # Timelines are supersets: a push that was under way can land after an unfollow.
    return (
        reader.is_or_follows(author.id)
        and _is_welcome(item, author, reader)
        and (not item.parent_id or _is_readers_conversation(item, reader))
    )


def _is_welcome(post: PostRecord, author: Author, reader: Context) -> bool:
    return may_see(post, author, reader) and (
        author.id == reader.account_id or not reader.mutes_post(author.id, post.content)
    )


def _is_readers_conversation(reply: PostRecord, reader: Context) -> bool:
    answered = reply.parent_author_id
    return (
        reader.account_id in (reply.author_id, answered)
        or answered == reply.author_id
        or (reader.is_or_follows(answered) and not reader.mutes(answered))
    )
