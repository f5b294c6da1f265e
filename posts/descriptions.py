"""What webhooks are told of posts, likes, reports and decisions."""

import msgspec

from feedsite.ids import POST, format_time
from graph.events import describe_account
from outbox.events import Message
from posts.models import Decision, Post, Report


def describe_post(post_id: int | None) -> dict[str, object] | None:
    """The content of one that has since been deleted or taken down is left out."""
    if post_id is None:
        return None
    post = Post.objects.select_related("author").get(id=post_id)
    is_deleted = bool(post.deleted_at or post.author.deleted_at)
    is_live = not (is_deleted or post.taken_down_at)
    return {
        "post_id": str(post),
        "external_id": post.external_id,
        "author": describe_account(post.author_id),
        "content": post.content if is_live else None,
        "media_urls": post.media_urls if is_live else [],
        "data": msgspec.Raw(post.data) if is_live and post.data else None,
        "reply_to": post.reply_to_id and f"{POST}{post.reply_to_id}",
        "repost_of": post.repost_of_id and f"{POST}{post.repost_of_id}",
        "created_at": format_time(post.created_at),
        "edited_at": post.edited_at and format_time(post.edited_at),
        "deleted": is_deleted,
        "taken_down": bool(post.taken_down_at),
    }


def describe_post_event(message: Message) -> dict[str, object]:
    return {"post": describe_post(message.subject_id)}


def describe_like_event(message: Message) -> dict[str, object]:
    return {**describe_post_event(message), "user": describe_account(message.payload["actor"])}


def describe_report_event(message: Message) -> dict[str, object]:
    # Reopening a case can merge a report into an earlier one by the same person.
    report = Report.objects.filter(id=message.subject_id).first()
    return {
        "reporter": describe_account(message.payload["reporter"]),
        "user": describe_account(message.payload["account"]),
        "post": describe_post(message.payload["post"] or None),
        "reason": report and report.reason,
        "comment": report and report.comment,
    }


def describe_decision_event(message: Message) -> dict[str, object]:
    decision = Decision.objects.get(id=message.subject_id)
    return {
        "action": decision.action,
        "user": describe_account(decision.account_id),
        "post": describe_post(decision.post_id),
        "reason": decision.reason,
        "explanation": decision.explanation,
        "until": decision.until and format_time(decision.until),
        "decided_by": decision.actor_name,
    }
