"""What ranked pages cost, in warm chronological pages."""

from collections.abc import Sequence

from bench.client import Client, User
from bench.reads import FEED, in_turns
from bench.report import heading, target

FIRST = f"{FEED}?mode=ranked"


def measure_ranked(client: Client, readers: Sequence[User], seconds: float) -> None:
    heading("Ranked pages over 500 candidates, requests a second")
    for reader in readers:
        client.call(reader, "GET", FIRST)  # Caches all 500. A cold read may pass its budget.

    def later_pages() -> float:
        # The refreshing before this pushed any older snapshots out.
        later = {
            r: f"{FIRST}&cursor={client.call(r, 'GET', FIRST)['next_cursor']}" for r in readers
        }
        return client.requests_a_second(later, readers, seconds)

    warm, first, following = in_turns(
        {
            "chronological": lambda: client.requests_a_second(FEED, readers, seconds),
            "first ranked": lambda: client.requests_a_second(FIRST, readers, seconds),
            "later ranked": later_pages,
        }
    ).values()
    target("a first page, in chronological pages", warm / first, most=4)
    target("a later page, in chronological pages", warm / following, most=1.2)
