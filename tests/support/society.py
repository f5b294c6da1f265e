"""Hypothesis rules for everything people and moderators do, each mirrored in the oracle's world."""

from datetime import UTC, datetime, timedelta

from django.conf import settings
from hypothesis import strategies as st
from hypothesis.stateful import RuleBasedStateMachine, initialize, rule

from tests.oracle import Item, World
from tests.support.people import Service, item_ids, join, number
from tests.support.state import redis_down, reset_everything

CAST = 5

someone = st.integers(0, CAST - 1)
any_one = st.integers(0, 1000)
limits = st.sampled_from([1, 2, 3, 20])
texts = st.sampled_from(["tea", "Tea time", "steam", "coffee"])
on_or_off = st.booleans()


def pick(choices, index):
    return choices[-1 - index % len(choices)]


def toggle(group, member, on):
    group.add(member) if on else group.discard(member)


def method(on):
    return "PUT" if on else "DELETE"


class Society(RuleBasedStateMachine):
    @initialize(
        follows=st.sets(st.tuples(someone, someone), min_size=10),
        size=st.integers(2, 6),
        writers=st.lists(someone, min_size=2, max_size=4),
    )
    def start(self, follows, size, writers):
        reset_everything()
        settings.FEED_TIMELINE_SIZE, settings.FEED_PULL_THRESHOLD = size, 3
        self.world, self.service = World(), Service()
        self.requests, self.word_ids, self.arrivals = set(), {}, set()
        self.people = [join(f"person_{index}") for index in range(CAST)]
        for follower, followee in sorted(follows):
            self.follow(follower, followee, False)
        self.poll_cursors = [person.feed()["poll_cursor"] for person in self.people]
        for who in writers:
            self.post(who, "tea", 1, 0)

    def active(self):
        gone = self.world.suspended | self.world.deleted
        return [person for person in self.people if person.id not in gone]

    def actor(self, who):
        return self.active()[who % len(self.active())]

    def item(self, which):
        return pick(list(self.world.items.values()), which)

    def attempt(self, person, verb, path, allowed, body=None):
        """The call must succeed exactly when the oracle allows it."""
        response = person.send(verb, path, body)
        assert response.status_code in ((200, 201, 204) if allowed else (400, 403, 404))
        return allowed and (response.json() if response.content else True)

    def add(self, item_id, author, arrival=True, **fields):
        self.world.items[number(item_id)] = Item(number(item_id), author.id, **fields)
        if arrival:
            self.arrivals.add(item_id)

    @rule(
        who=someone, content=texts, count=st.integers(1, 3), days_ago=st.sampled_from([0, 0, 6, 8])
    )
    def post(self, who, content, count, days_ago):
        author = self.actor(who)
        moment = (datetime.now(UTC) - timedelta(days=days_ago)).isoformat() if days_ago else None
        for _ in range(count):
            post_id = self.service.acting_as(author).post(content, created_at=moment)
            self.add(post_id, author, arrival=not days_ago, content=content)

    @rule(who=someone, which=any_one, content=texts)
    def reply(self, who, which, content):
        author, item = self.actor(who), self.item(which)
        body = {"content": content, "reply_to": f"p_{item.id}"}
        if made := self.attempt(
            author, "POST", "/v1/posts", self.world.visible(author.id, item), body
        ):
            self.add(made["post_id"], author, content=content, reply_to=self.world.shown(item).id)

    def own_repost(self, person, post):
        items = self.world.items.values()
        mine = [
            i for i in items if (i.author, i.repost_of, i.deleted) == (person.id, post.id, False)
        ]
        return mine[0] if mine else None

    @rule(reposters=st.lists(someone, min_size=1, max_size=3), which=any_one)
    def repost(self, reposters, which):
        item = self.item(which)
        post = self.world.shown(item)
        for person in map(self.actor, reposters):
            allowed = self.world.visible(person.id, item) and post.author not in self.world.private
            done = self.attempt(person, "PUT", f"/v1/posts/p_{item.id}/repost", allowed)
            if done and not self.own_repost(person, post):
                self.add(person.repost(f"p_{post.id}"), person, repost_of=post.id)

    @rule(who=someone, which=any_one)
    def undo_repost(self, who, which):
        person, post = self.actor(who), self.world.shown(self.item(which))
        person.undo_repost(f"p_{post.id}")
        if repost := self.own_repost(person, post):
            repost.deleted = True

    @rule(who=someone, which=any_one, off=on_or_off)
    def like(self, who, which, off):
        person, item = self.actor(who), self.item(which)
        allowed = off or self.world.visible(person.id, item)
        if self.attempt(person, method(not off), f"/v1/posts/p_{item.id}/like", allowed):
            toggle(self.world.likes, (person.id, self.world.shown(item).id), not off)

    @rule(which=any_one, content=texts)
    def edit(self, which, content):
        item = self.item(which)
        if item.author not in self.world.deleted:
            allowed = not (item.deleted or item.taken_down or item.repost_of)
            if self.attempt(
                self.service, "PATCH", f"/v1/posts/p_{item.id}", allowed, {"content": content}
            ):
                item.content = content

    @rule(which=any_one)
    def delete(self, which):
        item = self.item(which)
        if item.author not in self.world.deleted:
            self.attempt(self.service, "DELETE", f"/v1/posts/p_{item.id}", not item.deleted)
            item.deleted = True

    @rule(which=any_one, on=on_or_off)
    def take_down(self, which, on):
        post = self.world.shown(self.item(which))
        self.service.ok(method(on), f"/v1/posts/p_{post.id}/takedown", {"reason": "spam"})
        post.taken_down = on

    @rule(who=someone, on=on_or_off)
    def suspend(self, who, on):
        person = self.people[who]
        if person.id not in self.world.deleted and (not on or len(self.active()) > 2):
            self.service.ok(method(on), f"{person.path}/suspension", {"reason": "spam"})
            toggle(self.world.suspended, person.id, on)

    @rule(who=someone, really=st.integers(0, 3))
    def delete_account(self, who, really):
        if really == 3 and len(self.active()) > 3:
            person = self.actor(who)
            person.ok("DELETE", "/v1/users/me")
            self.world.deleted.add(person.id)

    @rule(who=someone, on=on_or_off)
    def go_private(self, who, on):
        self.actor(who).edit_profile(is_private=on)
        toggle(self.world.private, self.actor(who).id, on)

    def pair(self, who, whom):
        one, other = self.actor(who), self.people[whom]
        return one, other, (one.id, other.id), other.id not in self.world.deleted

    @rule(who=someone, whom=someone, off=on_or_off)
    def follow(self, who, whom, off):
        one, other, pair, exists = self.pair(who, whom)
        blocked = bool({pair, pair[::-1]} & self.world.blocks)
        allowed = exists if off else other in self.active() and other != one and not blocked
        if self.attempt(one, method(not off), f"{other.path}/follow", allowed):
            asks = other.id in self.world.private and pair not in self.world.follows
            toggle(self.requests, pair, asks and not off)
            toggle(self.world.follows, pair, not asks and not off)

    @rule(which=any_one, declines=on_or_off)
    def answer_request(self, which, declines):
        active = {person.id: person for person in self.active()}
        if waiting := sorted(pair for pair in self.requests if set(pair) <= set(active)):
            pair = pick(waiting, which)
            active[pair[1]].ok(method(not declines), f"/v1/follow-requests/u_{pair[0]}")
            self.requests.remove(pair)
            toggle(self.world.follows, pair, not declines)

    @rule(who=someone, whom=someone)
    def remove_follower(self, who, whom):
        one, other, pair, exists = self.pair(who, whom)
        if self.attempt(one, "DELETE", f"/v1/followers/{other.user_id}", exists):
            self.world.follows.discard(pair[::-1])
            self.requests.discard(pair[::-1])

    @rule(who=someone, whom=someone, kind=st.sampled_from(["mute", "block"]), off=on_or_off)
    def avoid(self, who, whom, kind, off):
        one, other, pair, exists = self.pair(who, whom)
        if self.attempt(
            one, method(not off), f"{other.path}/{kind}", exists and (off or one != other)
        ):
            toggle(self.world.mutes if kind == "mute" else self.world.blocks, pair, not off)
            if kind == "block" and not off:
                self.world.follows -= {pair, pair[::-1]}
                self.requests -= {pair, pair[::-1]}

    @rule(who=someone, word=st.sampled_from(["tea", "coffee"]))
    def mute_or_unmute_word(self, who, word):
        person = self.actor(who)
        if word_id := self.word_ids.pop((person.id, word), None):
            person.ok("DELETE", f"/v1/muted-words/{word_id}")
        else:
            self.word_ids[person.id, word] = person.mute_word(word.upper())
        self.world.muted_words = set(self.word_ids)

    @rule(which=any_one, who=someone, change=st.integers(0, 4))
    def change_while_redis_is_down(self, which, who, change):
        with redis_down():
            [
                lambda: self.edit(which, "coffee"),
                lambda: self.delete(which),
                lambda: self.take_down(which, True),
                lambda: self.suspend(who, True),
                lambda: self.go_private(who, True),
            ][change]()

    def expected(self, person, items):
        """What the person must be shown of each item, whether or not workers have run."""
        return [
            (
                f"p_{item.id}",
                post.content,
                (person.id, post.id) in self.world.likes,
                self.own_repost(person, post) is not None,
            )
            for item, post in ((item, self.world.shown(item)) for item in items)
        ]

    def seen(self, posts):
        return [
            (post["item_id"], post["content"], post["liked"], post["reposted"]) for post in posts
        ]

    def check_nothing_taken_away_is_shown(self, person, limit):
        feed = self.world.feed(person.id)
        seen = self.seen(person.collect("/v1/feed", limit=limit))
        assert seen == [entry for entry in self.expected(person, feed) if entry in seen]
        assert sorted(self.seen(person.collect("/v1/feed", limit=limit, mode="ranked"))) == sorted(
            seen
        )
        own = {f"p_{item.id}" for item in feed if item.author == person.id}
        assert own <= {entry[0] for entry in seen}

        items = sorted(self.world.items.values(), key=lambda item: -item.id)
        visible = [item for item in items if self.world.visible(person.id, item)]
        by_id = person.get("/v1/posts", ids=",".join(f"p_{item.id}" for item in items[:50]))
        assert self.seen(by_id["posts"]) == self.expected(
            person, [i for i in items[:50] if i in visible]
        )
        for author in self.active():
            theirs = [item for item in visible if item.author == author.id]
            assert self.seen(person.collect(f"{author.path}/posts", limit=limit)) == self.expected(
                person, theirs
            )
        for parent in {item.reply_to for item in items} & {item.id for item in visible}:
            replies = [f"p_{item.id}" for item in reversed(visible) if item.reply_to == parent]
            assert item_ids(person.collect(f"/v1/posts/p_{parent}/replies", limit=limit)) == replies
