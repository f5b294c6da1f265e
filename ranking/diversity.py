"""Turns scores into an order in which a loud author does not bury a quiet one."""

from collections import defaultdict
from collections.abc import Sequence
from math import isfinite
from typing import NamedTuple

from ranking.scoring import Features, Parts, Weights

DIVERSITY = "diversity"


class Order(NamedTuple):
    # Positions in the list of items, best first.
    places: list[int]
    parts: Parts


def total_scores(items: Sequence[Features], parts: Parts) -> list[float]:
    """Also checks what a team's own scorer returned."""
    totals: list[float] = list(map(sum, zip(*parts.values(), strict=True)))
    names_fit = all(isinstance(name, str) and name != DIVERSITY for name in parts)
    if len(totals) != len(items) or not isfinite(sum(totals)) or not names_fit:
        raise ValueError(f"A scorer gives each item a finite number for each part but {DIVERSITY}.")
    return totals


def diversify(items: Sequence[Features], parts: Parts, weights: Weights) -> Order:
    """Items come newest first, and those with equal scores stay so."""
    totals, step = total_scores(items, parts), weights.repetition
    discounts, owed = [0.0] * len(items), defaultdict[int, float](float)
    for place in _best_first(totals):
        author_id = items[place].author_id
        discounts[place] = discount = owed[author_id]
        totals[place] += discount
        owed[author_id] = discount - step
    return Order(_best_first(totals), {**parts, DIVERSITY: discounts})


def _best_first(scores: list[float]) -> list[int]:
    return sorted(range(len(scores)), key=scores.__getitem__, reverse=True)
