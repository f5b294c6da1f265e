"""Every feature, once, as one reader uses it. What it changes, it undoes."""

import re
import secrets
from dataclasses import dataclass
from functools import partial
from pathlib import Path

from bench.client import User
from bench.dataset import write_csv
from bench.pages import login_cookies
from bench.report import Mismatch
from bench.visitor import Visitor
from graph.models import Account, Mute
from posts.models import Post

IMPORTED_POSTS = 1000


@dataclass(frozen=True)
class Sights:
    """The largest things of a site, which are the likeliest to be slow."""

    service_key: str
    star: Account
    hit_id: str

    @classmethod
    def find(cls, service_key: str) -> "Sights":
        star = Account.objects.filter(external_id__isnull=False).latest("follower_count")
        hit = Post.objects.filter(author=star, taken_down_at=None).latest("reply_count")
        return cls(service_key, star, f"p_{hit.id}")


def tour_api(visitor: Visitor, sights: Sights, reader: User) -> None:
    me, service = partial(visitor.api, reader.token), partial(visitor.api, sights.service_key)
    my_id, star, hit = f"u_{reader.id}", f"u_{sights.star.id}", sights.hit_id
    name = f"guest_{secrets.token_hex(6)}"
    login = {"handle": name, "password": secrets.token_hex(12)}
    guest_id = service("create_user", login | {"external_id": name}, name)["user_id"]
    service("put_user", {"is_private": True}, '"is_private":true', user=f"ext:{name}")
    guest = partial(visitor.api, visitor.api("", "create_token with a password", login)["token"])

    feed = me("get_feed", has='"degraded":false')
    me("get_feed page 2", has='"item_id"', cursor=feed["next_cursor"])
    me("get_feed poll", has='"poll_cursor"', since=feed["poll_cursor"])
    me("get_feed ranked", has='"item_id"', mode="ranked")
    me("get_feed explained", has='"score_parts"', mode="ranked", explain="true")
    ids = [post["post_id"] for post in feed["posts"]]
    me("get_posts", has=ids[-1], ids=",".join(ids))
    me("get_post", has=hit, post=hit)
    me("list_replies", has='"has_more"', post=hit)
    me("get_user", has=sights.star.handle, user=star)
    me("search_users", has=sights.star.handle, q=sights.star.handle)
    me("search_users by one letter", has='"user_id"', q=sights.star.handle[0])
    me("list_user_posts", has='"has_more":true', user=star)
    me("list_followers", has='"has_more":true', user=star)
    me("list_following", has='"user_id"', user="me")
    me("export_own_data", has='"followee"')

    post = me("create_post", {"content": name}, name)["post_id"]
    me("edit_post", {"content": "edited"}, '"content":"edited"', post=post)
    reply = me("create_post as a reply", {"content": name, "reply_to": hit}, hit)["post_id"]
    guest("like", has='"liked":true', post=hit)
    guest("unlike", post=hit)
    guest("repost", has='"reposted":true', post=hit)
    guest("undo_repost", post=hit)
    guest("report", {"post_id": hit, "reason": "spam"})
    service("take_down", {"reason": "spam"}, post=post)
    me("list_notices", has=post)
    service("restore_post", post=post)
    me("delete_post", post=post)
    me("delete_post", post=reply)

    guest("follow", has='"following":true', user=star)
    guest("unfollow", user=star)
    for answer in ("decline_request", "approve_request"):
        me("follow a private account", has='"requested":true', user=guest_id)
        guest("list_follow_requests", has=my_id)
        guest(answer, user=my_id)
    guest("remove_follower", user=my_id)
    for verb in ("mute", "block"):
        guest(verb, has=star, user=star)
        guest(f"list_{verb}s", has=star)
        guest(f"un{verb}", user=star)
    word = me("mute_word", {"phrase": name}, name)["id"]
    me("list_muted_words", has=name)
    me("unmute_word", word=word)

    entries = [{"author": guest_id, "content": str(number)} for number in range(20)]
    service("batch_posts of 20", {"posts": entries}, '"content":"19"')
    follows = [{"follower": guest_id, "followee": post["author_id"]} for post in feed["posts"]]
    service("batch_follows of 20", {"follows": follows}, '"status":200')
    guest("edit_user", {"bio": name}, name, user="me")
    guest("revoke_current_token")
    service("suspend", {"reason": "spam"}, user=guest_id)
    service("lift_suspension", user=guest_id)
    service("revoke_user_tokens", user=guest_id)
    service("delete_user", user=guest_id)
    service("get_status", has='"dead":0')
    service("get_metrics", has="feed_outbox_pending")


def tour_pages(visitor: Visitor, sights: Sights, reader: User) -> None:
    page = partial(visitor.page, login_cookies(reader.id))
    star, hit, text = f"/@{sights.star.handle}", sights.hit_id, secrets.token_hex(6)
    for name, path, has in (
        ("home", "/", '<article class="post"'),
        ("top", "/top", '<article class="post"'),
        ("thread", f"/posts/{hit}", hit),
        ("profile", star, '<article class="post"'),
        ("followers", f"{star}/followers", "/follow"),
        ("following", f"{star}/following", sights.star.handle),
        ("search", f"/people?q={sights.star.handle}", star),
        ("suggestions", "/people/suggested", "/follow"),
        ("requests", "/requests", "</main>"),
        ("notices", "/notices", "</main>"),
        ("report form", f"/posts/{hit}/report", "reason"),
        *((f"settings{part}", f"/settings{part}", "</main>") for part in _SETTINGS),
    ):
        page(name, path, has)
    for verb in ("like", "repost"):
        page(verb, f"/posts/{hit}/{verb}", hit, {"on": "1"})
        page(f"undo {verb}", f"/posts/{hit}/{verb}", hit, {})
    for verb, is_muted in (("mute", True), ("unmute", False)):
        page(verb, f"{star}/{verb}", "", {})
        if Mute.objects.filter(owner_id=reader.id, target_id=sights.star.id).exists() != is_muted:
            raise Mismatch(f"{verb} on a page changed nothing.")
    for name, path in (("compose", "/compose"), ("reply", f"/posts/{hit}/reply")):
        card = re.search(
            rb'<article class="post" id="(.+?)"', page(name, path, text, {"content": text})
        )
        if card is None:
            raise Mismatch(f"The answer to {name} has no post.")
        page("edit", f"/posts/{card[1].decode()}/edit", "edited", {"content": "edited"})
        page("delete", f"/posts/{card[1].decode()}/delete", "deleted", {})


_SETTINGS = ("", "/privacy", "/blocks", "/mutes", "/muted-words", "/tokens")


def tour_commands(visitor: Visitor, scratch: Path) -> None:
    author = f"importer_{secrets.token_hex(6)}"
    rows = [(author, number, "2020-01-01T00:00:00Z") for number in range(IMPORTED_POSTS)]
    path = write_csv(scratch / "more.csv", [("author", "content", "created_at"), *rows])
    visitor.command("import_data", "posts", str(path), "--create-users", has=f"{IMPORTED_POSTS:,}")
    visitor.command("export_data", "muted_words", str(scratch / "words.csv"))
    visitor.command("verify_timelines", "--sample", "100")
    visitor.command("service_key", author)
    visitor.command("consumers", has="timelines")
    visitor.command("dead_letters", "list")
    visitor.command("force_pull", "off")
