"""The feed rule, stated naively and with nothing from the product's read path."""

from dataclasses import dataclass, field

from django.db import connection


@dataclass
class Item:
    id: int
    author: int
    content: str
    deleted: bool = False


@dataclass
class World:
    items: dict[int, Item] = field(default_factory=dict)
    follows: set[tuple[int, int]] = field(default_factory=set)

    def feed(self, reader: int) -> list[Item]:
        newest_first = sorted(self.items.values(), key=lambda item: -item.id)
        return [
            item
            for item in newest_first
            if (item.author == reader or (reader, item.author) in self.follows) and not item.deleted
        ]


def world_around(reader: int) -> World:
    """All the stored rows that bear on one reader's feed."""
    with connection.cursor() as cursor:
        cursor.execute(
            "SELECT follower_id, followee_id FROM graph_follow WHERE follower_id = %s", [reader]
        )
        follows = set(cursor.fetchall())
        cursor.execute(
            "SELECT id, author_id, content, deleted_at IS NOT NULL FROM posts_post"
            " WHERE author_id = ANY(%s::bigint[])",
            [[reader, *(followee for _, followee in follows)]],
        )
        return World({row[0]: Item(*row) for row in cursor.fetchall()}, follows)


def expected_feed(reader: int) -> list[str]:
    return [f"p_{item.id}" for item in world_around(reader).feed(reader)]
