"""Walks each reader's feed to its end, and compares it with the tests' oracle."""

from collections.abc import Sequence

from django.conf import settings

from bench.client import Client, User
from bench.report import Mismatch, figure, heading
from feedsite.paging import MAX_LIMIT
from tests.oracle import world_around


def check_exactness(client: Client, readers: Sequence[User]) -> None:
    heading("Exactness")
    lengths = []
    for reader in readers:
        walked = _walk(client, reader)
        world = world_around(reader.id)
        if walked != [
            (f"p_{item.id}", world.shown(item).content) for item in world.feed(reader.id)
        ]:
            raise Mismatch(f"The feed of u_{reader.id} differs from the oracle's.")
        lengths.append(len(walked))
    deep = sum(length > settings.FEED_TIMELINE_SIZE for length in lengths)
    figure("feeds equal to the oracle, walked to their end", f"{len(lengths):,}")
    figure("of them, longer than a timeline", f"{deep:,}")
    figure("items compared", f"{sum(lengths):,}")


def _walk(client: Client, reader: User) -> list[tuple[str, str]]:
    items, cursor = [], ""
    while cursor is not None:
        page = client.call(reader, "GET", f"/v1/feed?limit={MAX_LIMIT}&cursor={cursor}")
        items += [(post["item_id"], post["content"]) for post in page["posts"]]
        cursor = page["next_cursor"]
    return items
