"""Turns scores into an order in which a loud author does not bury a quiet one."""

from typing import NamedTuple

import numpy as np

from ranking.scoring import Features, Floats, Integers, Parts, Weights

DIVERSITY = "diversity"


class Order(NamedTuple):
    # Positions among the items, best first.
    places: Integers
    parts: dict[str, Floats]


def diversify(items: Features, parts: Parts, weights: Weights) -> Order:
    """Items come newest first, and those with equal scores stay so."""
    columns = _checked(parts, len(items))
    totals = columns.sum(axis=0)
    by_author = np.lexsort((-totals, items.author_id))
    authors = items.author_id[by_author]
    discounts = np.empty(len(items))
    discounts[by_author] = (np.searchsorted(authors, authors) - np.arange(len(items))) * (
        weights.repetition
    )
    places = np.argsort(-(totals + discounts), kind="stable")
    return Order(places, {**dict(zip(parts, columns, strict=True)), DIVERSITY: discounts})


def _checked(parts: Parts, count: int) -> Floats:
    """A team's own scorer may have returned anything."""
    columns = np.array(list(parts.values()), float)
    names_fit = all(isinstance(name, str) and name != DIVERSITY for name in parts)
    if columns.shape != (len(parts), count) or not names_fit or not np.isfinite(columns.sum()):
        raise ValueError(f"A scorer gives each item a finite number for each part but {DIVERSITY}.")
    return columns
