"""What ranked pages cost, in warm chronological pages."""

from collections.abc import Sequence
from statistics import median

from bench.client import Client, User
from bench.reads import FEED, ROUNDS
from bench.report import figure, heading, target

FIRST = f"{FEED}?mode=ranked"


def measure_ranked(client: Client, readers: Sequence[User], seconds: float) -> None:
    heading("Ranked pages over 500 candidates, requests a second")
    for reader in readers:
        client.call(reader, "GET", FIRST)  # Caches all 500. A cold read may pass its budget.
    rates: dict[str, list[float]] = {"chronological": [], "first ranked": [], "later ranked": []}
    for _ in range(ROUNDS):
        rates["chronological"].append(client.requests_a_second(FEED, readers, seconds))
        rates["first ranked"].append(client.requests_a_second(FIRST, readers, seconds))
        # That refreshing pushed any older snapshots out.
        later = {
            r: f"{FIRST}&cursor={client.call(r, 'GET', FIRST)['next_cursor']}" for r in readers
        }
        rates["later ranked"].append(client.requests_a_second(later, readers, seconds))
    warm, first, following = (median(measured) for measured in rates.values())
    for name, measured in rates.items():
        figure(name, f"{median(measured):,.0f}  ({min(measured):,.0f} to {max(measured):,.0f})")
    target("a first page, in chronological pages", warm / first, most=4)
    target("a later page, in chronological pages", warm / following, most=1.2)
