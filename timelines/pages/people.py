"""Profiles, lists of people, and what one account does about another."""

from collections.abc import Callable
from typing import NamedTuple

from django.http import HttpResponse
from django.urls import reverse

from feedsite.errors import NotFound
from feedsite.limits import Activity
from feedsite.paging import DEFAULT_LIMIT, Page
from graph import avoiding, follows
from graph.accounts import find_account, no_such_user
from graph.people import Person, describe
from graph.references import parse_reference
from posts.moderation.notices import notice_page
from posts.moderation.reasons import REPORT_REASONS
from posts.moderation.reports import report_account
from posts.reading import author_page
from timelines.pages.cards import cards
from timelines.pages.frame import waiting_for
from timelines.pages.threads import THANKS
from timelines.pages.visit import Context, Visit, page
from timelines.suggestions import suggested_people

SUGGESTED_BESIDE = 4


class Change(NamedTuple):
    # Takes the visitor's id, then the other account's.
    make: Callable[[int, int], object]
    outcome: str
    activity: Activity = Activity.ENGAGE
    reaches_suspended: bool = True


CHANGES = {
    "follow": Change(follows.follow, "", Activity.FOLLOW, reaches_suspended=False),
    "unfollow": Change(follows.unfollow, ""),
    "block": Change(avoiding.block, "You blocked @{}."),
    "unblock": Change(avoiding.unblock, "You unblocked @{}."),
    "mute": Change(avoiding.mute, "You muted @{}."),
    "unmute": Change(avoiding.unmute, "You unmuted @{}."),
    "approve": Change(
        lambda me, asker: follows.approve_request(asker, me),
        "@{} now follows you.",
        reaches_suspended=False,
    ),
    "decline": Change(lambda me, asker: follows.decline_request(asker, me), "You declined @{}."),
    "remove": Change(lambda me, fan: follows.unfollow(fan, me), "@{} no longer follows you."),
}


@page("GET", activity=Activity.READ)
def profile(visit: Visit, handle: str) -> HttpResponse:
    account_id = _id_of(handle)
    posts = author_page(visit.viewer, account_id, visit.paging(f"posts by {account_id}"))
    context = {"cards": cards(posts.items, visit.account.id), "next_cursor": posts.next_cursor}
    if visit.in_place:
        return visit.part("parts/cards.html", context)
    return visit.show("people/profile.html", {**context, **_about(visit, account_id)})


@page("GET", activity=Activity.READ)
def connections(visit: Visit, handle: str, tab: str) -> HttpResponse:
    account_id, lists = _id_of(handle), visit.lists
    read = lists.followers if tab == "followers" else lists.following
    people = read(account_id, visit.paging(f"{tab} of {account_id}"))
    is_own = (tab, account_id) == ("followers", visit.account.id)
    context = {**_about(visit, account_id), "tab": tab, "offer": "remove" if is_own else ""}
    return show_people(visit, "people/connections.html", people, context)


@page("GET", activity=Activity.READ)
def requests(visit: Visit) -> HttpResponse:
    people = visit.lists.follow_requests(visit.paging("follow-requests"))
    return show_people(visit, "people/requests.html", people, {"offer": "approve"})


@page("GET", activity=Activity.READ)
def search(visit: Visit) -> HttpResponse:
    text, lists = visit.request.GET.get("q", "").strip(), visit.lists
    people = (
        lists.named_like(text, DEFAULT_LIMIT) if text else suggested_people(lists, DEFAULT_LIMIT)
    )
    context = {"people": people, "text": text}
    if visit.in_place:
        return visit.part("people/results.html", context)
    return visit.show("people/search.html", context)


@page("GET", activity=Activity.READ)
def suggestions(visit: Visit) -> HttpResponse:
    people = suggested_people(visit.lists, SUGGESTED_BESIDE)
    return visit.part("people/suggestions.html", {"people": people})


@page("GET", activity=Activity.READ)
def notices(visit: Visit) -> HttpResponse:
    found = notice_page(visit.account.id, visit.paging("notices"))
    return visit.show("people/notices.html", {"notices": found.items, "older": found.next_cursor})


@page("POST")
def change(visit: Visit, handle: str, verb: str) -> HttpResponse:
    if (wanted := CHANGES.get(verb)) is None:
        raise NotFound("There is no such page.")
    visit.meter(wanted.activity).charge()
    other_id = _id_of(handle, even_suspended=wanted.reaches_suspended)
    wanted.make(visit.account.id, other_id)
    outcome = wanted.outcome.format(handle)
    if not visit.in_place:
        return visit.go_back(outcome)
    if verb in ("approve", "decline"):
        waiting = waiting_for(visit.account.id)[0]
        return visit.part("people/answered.html", {"message": outcome, "waiting": waiting})
    if outcome:
        return visit.part("parts/outcome.html", {"message": outcome})
    return visit.part("people/follow.html", {"row": _about(visit, other_id)["person"]})


@page("GET", "POST")
def report(visit: Visit, handle: str) -> HttpResponse:
    other_id = _id_of(handle, even_suspended=True)

    def submit() -> HttpResponse:
        report_account(visit.account.id, other_id, visit.sent("reason"), visit.sent("comment"))
        return visit.go(reverse("profile", args=[handle]), THANKS)

    context = {"reasons": REPORT_REASONS, "subject": f"@{handle}", "handle": handle}
    return visit.form("posts/report.html", context, submit, Activity.REPORT)


def show_people(visit: Visit, template: str, people: Page[Person], more: Context) -> HttpResponse:
    context = {**more, "people": people.items, "next_cursor": people.next_cursor}
    return (
        visit.part("people/rows.html", context) if visit.in_place else visit.show(template, context)
    )


def _id_of(handle: str, *, even_suspended: bool = False) -> int:
    account = find_account(parse_reference(f"@{handle}", "handle"))
    if account.is_suspended and not even_suspended:
        raise no_such_user()
    return account.id


def _about(visit: Visit, account_id: int) -> Context:
    for person in describe([account_id], visit.account.id, shows_external_ids=False):
        is_own = account_id == visit.account.id
        is_closed = person.is_private and not (person.following or is_own)
        return {"person": person, "is_own": is_own, "is_closed": is_closed}
    raise no_such_user()
