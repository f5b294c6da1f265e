"""The event for a like, reply or repost that was made or undone."""

from outbox.events import Message, emit

INTERACTED = "post.interacted"


def announce_interaction(actor_id: int, post_id: int | None, item_id: int | None = None) -> None:
    """`item_id` is the reply or the repost. A like has none, and goes by the post's id."""
    if post_id:
        emit(Message(INTERACTED, post_id, {"actor": actor_id, "item": item_id or post_id}))
