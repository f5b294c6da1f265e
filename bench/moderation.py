"""How long the admin's pages take, with over a million accounts and posts."""

from statistics import median

from django.conf import settings
from django.test import Client as Browser

from bench.client import Client
from bench.report import Mismatch, figure, heading, seconds_for
from feedsite.database import execute
from feedsite.launcher.services import running_services
from graph.models import Account
from posts.models import Case, Decision, Post
from posts.moderation.decisions import Ruling, take_down
from posts.moderation.reasons import Grounds
from posts.moderation.reports import report_post

REPORTED_POSTS = 2000
DECIDED = 200
REPEATS = 5


def measure_admin() -> None:
    admin = Account.objects.filter(handle="bench_admin").first()
    if admin is None:
        admin = Account.objects.create_superuser("bench_admin")
        _fill_queue(admin)
    heading(f"Admin pages ({Account.objects.count():,} accounts, {Post.objects.count():,} posts)")
    browser = Browser()
    browser.force_login(admin)
    cookie = f"{settings.SESSION_COOKIE_NAME}={browser.cookies[settings.SESSION_COOKIE_NAME].value}"
    with running_services({}) as services:
        client = Client(services.url)

        def fetch(path: str) -> float:
            return seconds_for(lambda: client.fetch("GET", f"/admin/{path}", {"Cookie": cookie}))

        times = {path: median(fetch(path) for _ in range(REPEATS)) for path in _pages()}
    slowest = max(times, key=times.__getitem__)
    figure(
        f"the median of {len(times)} lists, searches and forms",
        f"{median(times.values()) * 1000:.0f} ms",
    )
    figure(f"the slowest, {slowest[:40]}", f"{times[slowest] * 1000:.0f} ms")


def _fill_queue(admin: Account) -> None:
    posts = Post.objects.filter(repost_of=None, deleted_at=None).order_by("id")
    ids = list(posts.values_list("id", flat=True)[:REPORTED_POSTS])
    for post_id in ids:
        report_post(admin.id, post_id, "spam")
    for post_id in ids[:DECIDED]:
        take_down(Ruling(str(admin), Grounds("spam"), admin), post_id)
    execute("ANALYZE")


def _pages() -> list[str]:
    famous, loud = (Account.objects.latest(count) for count in ("follower_count", "post_count"))
    silent, post = Account.objects.earliest("post_count"), Post.objects.latest("like_count")
    case = Case.objects.filter(closed_by=None).first()
    if case is None:
        raise Mismatch("The report queue is empty.")
    searches = [
        f"?q={term}" for term in (loud.handle, silent.handle, f"p_{post.id}", "no_such_one")
    ]
    return [
        *(
            f"{name}/{query}"
            for name in ("posts/post", "posts/case", "posts/decision")
            for query in ("", *searches)
        ),
        *(f"graph/account/{query}" for query in ("", "?p=200", "?q=c", "?q=1", *searches)),
        *(
            "graph/account/?standing=suspended",
            "graph/account/?standing=staff",
            "graph/account/add/",
        ),
        *(f"graph/account/{famous.id}/{page}/" for page in ("change", "delete")),
        *(f"posts/post/{post.id}/{page}/" for page in ("change", "delete")),
        *("posts/post/?standing=down", "posts/post/?p=200", "posts/case/?state=closed"),
        f"posts/case/{case.id}/change/",
        f"posts/decision/{Decision.objects.latest('id').id}/change/",
        f"posts/decision/decide/account/?ids={famous.id}",
        "outbox/event/",
    ]
