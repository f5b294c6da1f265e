"""The feed rule: which of the candidates belong in a reader's feed."""

from graph.context import Context
from posts.records import PostRecord
from posts.visibility import is_visible


def belongs_in_feed(item: PostRecord, reader: Context) -> bool:
    # Timelines are supersets: a push that was under way can land after an unfollow.
    return reader.is_or_follows(item.author_id) and is_visible(item)
