"""Posting, replying, editing and deleting."""

import secrets

from django.http import HttpResponse
from django.urls import reverse

from feedsite.ids import POST
from feedsite.limits import Activity
from posts.counts import exact_counts
from posts.reading import controlled_author, post_id_in_path, view_own_write, view_post
from posts.removal import delete_post
from posts.writing import Draft, create_post, edit_post
from timelines.pages.cards import cards
from timelines.pages.hood import watched_journey, watching_delivery
from timelines.pages.threads import about_post, with_exact_counts
from timelines.pages.visit import Visit, page


@page("GET", "POST")
def compose(visit: Visit) -> HttpResponse:
    def submit() -> HttpResponse:
        with watching_delivery(visit):
            post_id = _create(visit, None)
        if not visit.in_place:
            return visit.go(reverse("home"), "Posted.")
        card = _own_card(visit, post_id)
        context = {"card": card, "key": secrets.token_hex(16), "journey": watched_journey(visit)}
        return visit.part("posts/composed.html", context)

    return visit.form("posts/compose.html", {"key": secrets.token_hex(16)}, submit, Activity.POST)


@page("GET", "POST")
def reply(visit: Visit, post: str) -> HttpResponse:
    post_id = post_id_in_path(post)

    def submit() -> HttpResponse:
        reply_id = _create(visit, post_id)
        if not visit.in_place:
            return visit.go(reverse("thread", args=[f"{POST}{reply_id}"]), "Replied.")
        context = {
            "card": _own_card(visit, reply_id),
            "post_id": f"{POST}{post_id}",
            "replies": exact_counts(post_id)[1],
            "in_thread": bool(visit.sent("in_thread")),
            "key": secrets.token_hex(16),
        }
        return visit.part("posts/replied.html", context)

    context = {**about_post(visit, post_id), "key": secrets.token_hex(16)}
    return visit.form("posts/reply.html", context, submit, Activity.POST)


@page("GET", "POST")
def edit(visit: Visit, post: str) -> HttpResponse:
    post_id = post_id_in_path(post)

    def submit() -> HttpResponse:
        controlled_author(visit.viewer, post_id)
        edit_post(post_id, visit.sent("content"), visit.sent("media").split())
        if not visit.in_place:
            return visit.go(reverse("thread", args=[post]), "Saved.")
        return visit.part("posts/saved.html", {"card": _own_card(visit, post_id)})

    context = dict(about_post(visit, post_id))
    if not visit.is_post:
        controlled_author(visit.viewer, post_id)
        shown = view_post(visit.viewer, post_id)
        context["values"] = {"content": shown.content, "media": " ".join(shown.media_urls)}
    return visit.form("posts/edit.html", context, submit, Activity.POST)


@page("GET", "POST")
def delete(visit: Visit, post: str) -> HttpResponse:
    post_id = post_id_in_path(post)
    author_id = controlled_author(visit.viewer, post_id)

    def submit() -> HttpResponse:
        delete_post(post_id, author_id)
        is_its_thread = (
            visit.request.headers.get("HX-Current-URL", "").partition("#")[0].endswith(post)
        )
        if visit.in_place and not is_its_thread:
            return visit.part("parts/outcome.html", {"message": "Your post was deleted."})
        return visit.go(reverse("home"), "Your post was deleted.")

    return visit.form("posts/delete.html", about_post(visit, post_id), submit, Activity.POST)


def _create(visit: Visit, reply_to: int | None) -> int:
    draft = Draft(visit.sent("content"), visit.sent("media").split(), reply_to=reply_to)
    # A double click posts once, and the same form with other words is another post.
    key = f"form:{visit.sent('key')}:{draft.digest().hex()}" if visit.sent("key") else None
    return create_post(visit.viewer, draft, key).post_id


def _own_card(visit: Visit, post_id: int) -> str:
    return cards([with_exact_counts(view_own_write(visit.viewer, post_id))], visit.account.id)
