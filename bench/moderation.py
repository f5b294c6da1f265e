"""A moderator with a long queue, and the admin's pages that are likeliest to be slow."""

from bench.report import Mismatch
from graph.models import Account
from posts.models import Case, Decision, Post
from posts.moderation.decisions import Ruling, take_down
from posts.moderation.reasons import Grounds
from posts.moderation.reports import report_post

HANDLE = "bench_admin"
REPORTED_POSTS = 2000
DECIDED = 200


def fill_report_queue() -> None:
    admin = Account.objects.create_superuser(HANDLE)
    posts = Post.objects.filter(repost_of=None, deleted_at=None).order_by("id")
    ids = list(posts.values_list("id", flat=True)[:REPORTED_POSTS])
    for post_id in ids:
        report_post(admin.id, post_id, "spam")
    for post_id in ids[:DECIDED]:
        take_down(Ruling(str(admin), Grounds("spam"), admin), post_id)


def moderator_id() -> int:
    return Account.objects.get(handle=HANDLE).id


def admin_pages(reader_id: int) -> dict[str, str]:
    """Each one's address, by a name that is the same on every site."""
    famous, loud = (Account.objects.latest(count) for count in ("follower_count", "post_count"))
    silent, post = Account.objects.earliest("post_count"), Post.objects.latest("like_count")
    case = Case.objects.filter(closed_by=None).first()
    if case is None:
        raise Mismatch("The report queue is empty.")
    values = {
        "famous": famous.id,
        "loud": loud.handle,
        "silent": silent.handle,
        "post": post.id,
        "case": case.id,
        "decision": Decision.objects.latest("id").id,
        "reader": reader_id,
    }
    searches = ("", "?q={loud}", "?q={silent}", "?q=p_{post}", "?q=no_such_one")
    lists = ("posts/post", "posts/case", "posts/decision", "graph/account")
    templates = [
        *(f"{name}/{search}" for name in lists for search in searches),
        *(f"graph/account/{rest}" for rest in ("?p=10", "?q=c", "?q=1", "add/")),
        *(f"graph/account/?standing={standing}" for standing in ("suspended", "staff")),
        *(f"graph/account/{{famous}}/{page}/" for page in ("change", "delete")),
        *(f"posts/post/{{post}}/{page}/" for page in ("change", "delete")),
        *("posts/post/?standing=down", "posts/post/?p=100", "posts/case/?state=closed"),
        *("posts/case/{case}/change/", "posts/decision/{decision}/change/"),
        "posts/decision/decide/account/?ids={famous}",
        *("outbox/event/", "outbox/deadletter/", "outbox/webhook/", "ranking/weightset/"),
        *("timelines/health/", "timelines/inspector/?reader=u_{reader}&post=p_{post}"),
    ]
    return {template: template.format(**values) for template in templates}
