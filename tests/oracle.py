"""The feed rule, stated naively and with nothing from the product's read path."""

import re
from dataclasses import dataclass, field
from typing import Any

from django.db import connection

WEEK_IN_MILLISECONDS = 168 * 3600 * 1000


@dataclass
class Item:
    id: int
    author: int
    content: str = ""
    reply_to: int | None = None
    repost_of: int | None = None
    deleted: bool = False
    taken_down: bool = False

    @property
    def milliseconds(self) -> int:
        return self.id // 2**20


@dataclass
class World:
    """Each pair is who did it, then to whom or what."""

    items: dict[int, Item] = field(default_factory=dict)
    follows: set[tuple[int, int]] = field(default_factory=set)
    blocks: set[tuple[int, int]] = field(default_factory=set)
    mutes: set[tuple[int, int]] = field(default_factory=set)
    muted_words: set[tuple[int, str]] = field(default_factory=set)
    likes: set[tuple[int, int]] = field(default_factory=set)
    private: set[int] = field(default_factory=set)
    suspended: set[int] = field(default_factory=set)
    deleted: set[int] = field(default_factory=set)

    def rule_1(self, reader: int, item: Item) -> bool:
        return item.author == reader or (reader, item.author) in self.follows

    def rule_2(self, reader: int, item: Item) -> bool:
        if item.deleted or item.taken_down:
            return False
        if item.author in self.suspended or item.author in self.deleted:
            return False
        if (reader, item.author) in self.blocks or (item.author, reader) in self.blocks:
            return False
        return item.author not in self.private or self.rule_1(reader, item)

    def rule_3(self, reader: int, item: Item) -> bool:
        if item.author == reader:
            return True
        if (reader, item.author) in self.mutes:
            return False
        words = re.findall(r"\w+", item.content.lower())
        return not any((reader, word) in self.muted_words for word in words)

    def rule_4(self, reader: int, item: Item) -> bool:
        if item.reply_to is None or item.author == reader:
            return True
        answered = self.items[item.reply_to].author
        if answered in (reader, item.author):
            return True
        return (reader, answered) in self.follows and (reader, answered) not in self.mutes

    def rule_5(self, reader: int, item: Item, passing_1_to_4: list[Item]) -> bool:
        if item.repost_of is None:
            return True
        original = self.items[item.repost_of]
        if not (self.rule_2(reader, original) and self.rule_3(reader, original)):
            return False
        return not any(
            original.id in (other.id, other.repost_of)
            and other.id < item.id
            and item.milliseconds - other.milliseconds < WEEK_IN_MILLISECONDS
            for other in passing_1_to_4
        )

    def feed(self, reader: int) -> list[Item]:
        rules = (self.rule_1, self.rule_2, self.rule_3, self.rule_4)
        passing = [item for item in self.items.values() if all(r(reader, item) for r in rules)]
        kept = [item for item in passing if self.rule_5(reader, item, passing)]
        return sorted(kept, key=lambda item: -item.id)

    def shown(self, item: Item) -> Item:
        return self.items[item.repost_of or item.id]

    def visible(self, reader: int, item: Item) -> bool:
        return self.rule_2(reader, item) and self.rule_2(reader, self.shown(item))


def world_around(reader: int) -> World:
    """All the stored rows that bear on one reader's feed."""

    def rows(statement: str, *parameters: object) -> list[Any]:
        with connection.cursor() as cursor:
            cursor.execute(statement, parameters)
            return list(cursor.fetchall())

    def items(condition: str, ids: list[int]) -> dict[int, Item]:
        columns = "id, author_id, content, reply_to_id, repost_of_id"
        states = "deleted_at IS NOT NULL, taken_down_at IS NOT NULL"
        statement = f"SELECT {columns}, {states} FROM posts_post WHERE {condition}"
        return {row[0]: Item(*row) for row in rows(statement, ids)}

    world, ties = World(), "SELECT owner_id, target_id FROM"
    follows = "SELECT follower_id, followee_id FROM graph_follow WHERE follower_id = %s"
    world.follows = set(rows(follows, reader))
    world.blocks = set(
        rows(f"{ties} graph_block WHERE owner_id = %s OR target_id = %s", reader, reader)
    )
    world.mutes = set(rows(f"{ties} graph_mute WHERE owner_id = %s", reader))
    words = "SELECT account_id, lower(phrase) FROM graph_mutedword WHERE account_id = %s"
    world.muted_words = set(rows(f"{words} AND (expires_at IS NULL OR expires_at > now())", reader))

    authors = [reader, *(followee for _, followee in world.follows)]
    world.items = items("author_id = ANY(%s::bigint[]) AND deleted_at IS NULL", authors)
    named = [id_ for item in world.items.values() if (id_ := item.reply_to or item.repost_of)]
    world.items |= items("id = ANY(%s::bigint[])", named)
    for id_, *states in rows(
        "SELECT id, is_private, suspended_until > now(), deleted_at IS NOT NULL"
        " FROM graph_account WHERE id = ANY(%s::bigint[])",
        list({item.author for item in world.items.values()}),
    ):
        for group, is_in in zip(
            (world.private, world.suspended, world.deleted), states, strict=True
        ):
            if is_in:
                group.add(id_)
    return world


def expected_feed(reader: int) -> list[str]:
    return [f"p_{item.id}" for item in world_around(reader).feed(reader)]
