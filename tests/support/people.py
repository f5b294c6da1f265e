"""Callers of the API, as short as the sentences that describe them."""

import json

from django.test import Client

from graph.service_keys import create_service_key
from graph.tokens import LOGIN_LIFETIME, Scope, issue_token
from posts.models import Post
from tests.support.factories import AccountFactory

MAX_PAGES = 2000


class Caller:
    def __init__(self, token=None, **headers):
        self.token = token
        self.headers = {**({"Authorization": f"Bearer {token}"} if token else {}), **headers}
        self._client = Client()

    def send(self, method, path, body=None, headers=None, **query):
        data = body if isinstance(body, bytes) else b"" if body is None else json.dumps(body)
        return self._client.generic(
            method,
            path,
            data,
            "application/json",
            headers={**self.headers, **(headers or {})},
            query_params={name: value for name, value in query.items() if value is not None},
        )

    def ok(self, method, path, body=None, headers=None, **query):
        response = self.send(method, path, body, headers, **query)
        assert response.status_code < 300, (response.status_code, response.content)
        return response.json() if response.content else None

    def refused(self, method, path, body=None, headers=None, **query):
        """The status, code and field of the error that the call must give."""
        response = self.send(method, path, body, headers, **query)
        assert response.status_code >= 400, response.content
        error = response.json()["error"]
        assert set(error) == {"code", "message", "field"}
        assert error["message"]
        return response.status_code, error["code"], error["field"]

    def get(self, path, **query):
        return self.ok("GET", path, **query)

    def post(self, content="hello", **fields):
        return self.ok("POST", "/v1/posts", {"content": content, **fields})["post_id"]

    def post_many(self, count, **fields):
        """Returns the ids newest first, as a feed has them."""
        return [self.post(f"post {number}", **fields) for number in range(count)][::-1]

    def edit(self, post_id, content):
        return self.ok("PATCH", f"/v1/posts/{post_id}", {"content": content})

    def delete(self, post_id):
        self.ok("DELETE", f"/v1/posts/{post_id}")

    def follow(self, *people):
        for person in people:
            self.ok("PUT", f"{person.path}/follow")

    def unfollow(self, person):
        self.ok("DELETE", f"{person.path}/follow")

    def reply(self, post_id, content="a reply", **fields):
        return self.post(content, reply_to=post_id, **fields)

    def like(self, post_id):
        return self.ok("PUT", f"/v1/posts/{post_id}/like")

    def unlike(self, post_id):
        self.ok("DELETE", f"/v1/posts/{post_id}/like")

    def repost(self, post_id):
        """Returns the repost's item id."""
        original = self.ok("PUT", f"/v1/posts/{post_id}/repost")["post_id"]
        author_id = number(self.get("/v1/users/me")["user_id"])
        return str(Post.objects.get(author=author_id, repost_of=number(original), deleted_at=None))

    def undo_repost(self, post_id):
        self.ok("DELETE", f"/v1/posts/{post_id}/repost")

    def block(self, person):
        self.ok("PUT", f"{person.path}/block")

    def mute(self, person):
        self.ok("PUT", f"{person.path}/mute")

    def mute_word(self, phrase, **fields):
        return self.ok("POST", "/v1/muted-words", {"phrase": phrase, **fields})["id"]

    def edit_profile(self, **fields):
        return self.ok("PATCH", "/v1/users/me", fields)

    def report(self, reason="spam", **fields):
        return self.ok("POST", "/v1/reports", {"reason": reason, **fields})

    def view(self, post_id):
        """The post, or None for a 404."""
        response = self.send("GET", f"/v1/posts/{post_id}")
        assert response.status_code in (200, 404), response.content
        return response.json() if response.status_code == 200 else None

    def feed(self, **query):
        return self.get("/v1/feed", **query)

    def collect(self, path, name="posts", **query):
        items, cursor = [], None
        for _ in range(MAX_PAGES):
            page = self.get(path, cursor=cursor, **query)
            items += page[name]
            assert page["has_more"] == (page["next_cursor"] is not None)
            if not (cursor := page["next_cursor"]):
                return items
        raise AssertionError("The list never ends.")

    def walk(self, limit=20, **query):
        return item_ids(self.collect("/v1/feed", limit=limit, **query))

    def poll(self, since, limit=20):
        """Polls until nothing more is waiting. Returns the item ids and the next cursor."""
        ids = []
        for _ in range(MAX_PAGES):
            page = self.feed(since=since, limit=limit)
            ids, since = ids + item_ids(page["posts"]), page["poll_cursor"]
            if not page["has_more"]:
                return ids, since
        raise AssertionError("The poll never ends.")


class Person(Caller):
    def __init__(self, account, scopes=tuple(Scope)):
        super().__init__(issue_token(account, scopes, LOGIN_LIFETIME).secret)
        self.account, self.id, self.handle = account, account.id, account.handle
        self.user_id = f"u_{account.id}"
        self.path = f"/v1/users/{self.user_id}"


class Service(Caller):
    def __init__(self):
        super().__init__(create_service_key("tests"))

    def take_down(self, post_id, reason="spam"):
        self.ok("PUT", f"/v1/posts/{post_id}/takedown", {"reason": reason})

    def restore(self, post_id):
        self.ok("DELETE", f"/v1/posts/{post_id}/takedown")

    def suspend(self, person, reason="spam", **fields):
        return self.ok("PUT", f"{person.path}/suspension", {"reason": reason, **fields})

    def unsuspend(self, person):
        self.ok("DELETE", f"{person.path}/suspension")

    def acting_as(self, user):
        return Caller(self.token, **{"X-Act-As": getattr(user, "user_id", user)})


def join(handle, **fields):
    return Person(AccountFactory(handle=handle, **fields))


def item_ids(posts):
    return [post["item_id"] for post in posts]


def number(post_id):
    return int(post_id[2:])
