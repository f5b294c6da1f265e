"""One person, who keeps using the site and checks everything that it tells them."""

import time
from http.client import HTTPConnection, HTTPException
from random import Random
from typing import Any, NamedTuple

import msgspec

from chaos.ledger import Ledger, Written

GIVE_UP_SECONDS = 60
# How long an invalidation that missed Redis can take to reach it after Redis is back.
SWEEP_SECONDS = 3


class Answer(NamedTuple):
    status: int
    body: Any


class Site(NamedTuple):
    address: str
    ledger: Ledger
    as_service: dict[str, str]
    user_ids: list[str]
    # One is pushed to in chunks, and one is pulled.
    stars: list[str]


class Actor:
    def __init__(self, user_id: str, token: str, site: Site, chance: Random) -> None:
        self.user_id, self._token, self._site, self._chance = user_id, token, site, chance
        self._ledger = site.ledger
        self._connection = HTTPConnection(site.address, timeout=15)
        self._own: list[Written] = []
        self._seen: list[str] = []
        self._tied_at = 0.0
        self._newest_own: Written | None = None
        # By verb, the accounts or posts for which the last acknowledged call was a PUT.
        self.ties: dict[str, set[str]] = {
            verb: set() for verb in ("follow", "mute", "block", "like")
        }

    def act(self) -> None:
        weights = {self.read: 50, self.post: 16, self._like: 10, self._change_tie: 4}
        weights |= {self._edit: 6, self._remove: 6, self._repost: 3, self._change_token: 1}
        self._chance.choices(list(weights), list(weights.values()))[0]()

    def post(self) -> None:
        name = f"post-{self._chance.getrandbits(64):x}"
        body = {"content": f"{name} 0"}
        if self._seen and self._chance.random() < 0.15:
            body["reply_to"] = self._chance.choice(self._seen)
        answer = self._write("POST", "/v1/posts", body, {"Idempotency-Key": name})
        if answer.status == 201:
            written = Written(answer.body["post_id"], name, [time.monotonic()])
            self._ledger.posts[name] = self._newest_own = written
            self._own.append(written)

    def read(self) -> None:
        query = self._chance.choice(["", "", "", "mode=ranked"])
        for _ in range(self._chance.choice([1, 1, 1, 4])):
            page = self._read(f"/v1/feed?limit=30&{query}")
            if not (page and page["next_cursor"]):
                return
            query = f"cursor={page['next_cursor']}"

    def walk(self) -> list[str] | None:
        ids, query = [], ""
        while page := self._read(f"/v1/feed?limit=50&{query}"):
            ids += [post["item_id"] for post in page["posts"]]
            if not page["has_more"]:
                return ids
            query = f"cursor={page['next_cursor']}"
        return None

    def set_tie(self, verb: str, target: str, is_on: bool) -> None:
        path = f"/v1/{'posts' if verb == 'like' else 'users'}/{target}/{verb}"
        if self._write("PUT" if is_on else "DELETE", path).status < 300:
            (self.ties[verb].add if is_on else self.ties[verb].discard)(target)
            self._tied_at = self._tied_at if verb == "like" else time.monotonic()
            if is_on and verb == "block":
                self.ties["follow"].discard(target)
        elif verb == "like":
            self.set_tie(verb, target, False)  # An earlier try may have got in before a delete.

    def _like(self) -> None:
        if self._seen:
            post_id = self._chance.choice(self._seen)
            self.set_tie("like", post_id, post_id not in self.ties["like"])

    def _repost(self) -> None:
        if self._seen:
            self._write("PUT", f"/v1/posts/{self._chance.choice(self._seen)}/repost")

    def _change_tie(self) -> None:
        verb = self._chance.choice(["follow", "follow", "mute", "block"])
        # Only those who follow no one are blocked, so that no one else's follows end.
        others = self._site.stars if verb == "block" else self._site.user_ids
        if (
            self.user_id not in self._site.stars
            and (other := self._chance.choice(others)) != self.user_id
        ):
            self.set_tie(verb, other, self._chance.random() < (0.7 if verb == "follow" else 0.3))

    def _edit(self) -> None:
        if self._own:
            post = self._chance.choice(self._own[-5:])
            body = {"content": f"{post.name} {len(post.versions)}"}
            self._write("PATCH", f"/v1/posts/{post.post_id}", body)
            post.versions.append(time.monotonic())

    def _remove(self) -> None:
        if self._own:
            self._own.remove(post := self._chance.choice(self._own[-5:]))
            if self._chance.random() < 0.7:
                self._write("DELETE", f"/v1/posts/{post.post_id}")
            else:
                path = f"/v1/posts/{post.post_id}/takedown"
                self._write("PUT", path, {"reason": "spam"}, self._site.as_service)
            post.removed_at = time.monotonic()

    def _change_token(self) -> None:
        headers = {**self._site.as_service, "X-Act-As": self.user_id}
        fresh = self._write("POST", "/v1/tokens", {"scopes": ["read", "engage", "post"]}, headers)
        self._write("DELETE", "/v1/tokens/current")
        old, self._token = self._token, fresh.body["token"]
        answer = self._send("GET", "/v1/feed", None, {"Authorization": f"Bearer {old}"})
        if answer.status == 200 and not answer.body["degraded"]:
            self._ledger.violate(f"A revoked token of {self.user_id} read its feed.")

    def _read(self, path: str) -> Any:
        ledger, began = self._ledger, time.monotonic()
        status, page = self._send("GET", path)
        ledger.counts["reads"] += 1
        if status != 200:
            ledger.counts["reads refused"] += 1
            if not ledger.was_out({"web", "postgres"}, began, time.monotonic()):
                ledger.violate(f"A read gave {status} while web and PostgreSQL were up: {page}")
            time.sleep(0.05)
            return None
        is_cached = page["degraded"] and ledger.was_out({"postgres"}, began, time.monotonic())
        ledger.counts["reads served without PostgreSQL"] += is_cached
        for post in page["posts"]:
            self._check(post, began, is_cached)
        self._seen = [post["post_id"] for post in page["posts"]] or self._seen
        if path.endswith("limit=30&") and not is_cached:
            self._check_own_post_is_there(page)
        return page

    def _check(self, post: Any, began: float, is_cached: bool) -> None:
        name, version = post["content"].split()
        if written := self._ledger.posts.get(name):
            outdated_at = min([written.removed_at, *written.versions[int(version) + 1 :]])
            # Promise 5's exception, for a removal that had not yet reached Redis.
            is_excused = is_cached and self._ledger.was_out(
                {"redis", "web"}, outdated_at - SWEEP_SECONDS, outdated_at
            )
            if outdated_at < began and not is_excused:
                self._ledger.violate(f"{post['post_id']} was shown after its edit or removal.")
        by = (post["reposted_by"] or post["author"])["user_id"]
        is_unwanted = {by, post["author_id"]} & (self.ties["mute"] | self.ties["block"])
        if (is_unwanted or by not in {self.user_id, *self.ties["follow"]}) and not (
            is_cached
            and self._ledger.was_out({"redis", "web"}, self._tied_at - SWEEP_SECONDS, self._tied_at)
        ):
            self._ledger.violate(f"{self.user_id} was shown {by}, whom they had shut out.")

    def _check_own_post_is_there(self, page: Any) -> None:
        own, ids = self._newest_own, [post["item_id"] for post in page["posts"]]
        if (
            own in self._own
            and own
            and own.post_id not in ids
            and own.post_id > min(ids, default="z")
        ):
            self._ledger.violate(f"{own.post_id} is missing from its author's own feed.")

    def _write(
        self, method: str, path: str, body: object = None, headers: dict[str, str] | None = None
    ) -> Answer:
        """Retries until it is answered, as a client with a repeatable call would."""
        deadline = time.monotonic() + GIVE_UP_SECONDS
        while (began := time.monotonic()) < deadline:
            answer = self._send(method, path, body, headers)
            if 0 < answer.status < 500:
                self._ledger.counts["writes"] += 1
                return answer
            self._ledger.counts["writes retried"] += 1
            is_excused = self._ledger.was_out({"web", "postgres"}, began, time.monotonic())
            if answer.status == 500 or not is_excused:
                self._ledger.violate(f"{method} {path} gave {answer}.")
            time.sleep(0.1)
        raise TimeoutError(f"{method} {path} was not answered in {GIVE_UP_SECONDS} seconds.")

    def _send(
        self, method: str, path: str, body: object = None, headers: dict[str, str] | None = None
    ) -> Answer:
        data = None if body is None else msgspec.json.encode(body)
        sent = {"Authorization": f"Bearer {self._token}", "Connection": "close", **(headers or {})}
        try:
            self._connection.request(method, path, data, sent)
            response = self._connection.getresponse()
            return Answer(response.status, msgspec.json.decode(response.read() or b"null"))
        except (OSError, HTTPException, msgspec.DecodeError) as error:
            return Answer(0, repr(error))
        finally:
            self._connection.close()
