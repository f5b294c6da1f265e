"""Whom does someone write to next? Each contact is one candidate, dated by their latest post."""

import csv
from collections import defaultdict
from collections.abc import Iterator, Sequence
from pathlib import Path
from statistics import mean
from typing import NamedTuple

from bench.report import figure, heading, target
from posts.outlines import Outlines, table_of
from posts.records import PostRecord
from ranking.decay import NO_STRENGTH, Strength, relationship_at, strength_of
from ranking.diversity import diversify
from ranking.features import IDS_AN_HOUR, Shortlist, features_of
from ranking.scoring import Features, Weights, score

MIN_CANDIDATES = 10


class WallPost(NamedTuple):
    hours: float
    sender: int
    receiver: int


def read_posts(path: Path) -> list[WallPost]:
    with path.open(encoding="utf-8-sig", newline="") as file:
        rows = [[float(cell) for cell in row] for row in csv.reader(file) if row]
    posts = [WallPost(hours, int(sender), int(receiver)) for sender, receiver, hours in rows]
    return sorted(posts, key=lambda post: post.hours)


def questions(posts: Sequence[WallPost], first: int) -> Iterator[tuple[Features, int]]:
    """From that post on: the candidates, newest first, and whom the sender wrote to."""
    contacts: defaultdict[int, set[int]] = defaultdict(set)
    for _, sender, receiver in posts:
        contacts[sender].add(receiver)
        contacts[receiver].add(sender)
    latest: dict[int, PostRecord] = {}
    history: defaultdict[tuple[int, int], list[tuple[str, float]]] = defaultdict(list)
    strength: defaultdict[tuple[int, int], Strength] = defaultdict(lambda: NO_STRENGTH)
    for index, (hours, sender, receiver) in enumerate(posts):
        known = [contact for contact in contacts[sender] if contact in latest]
        if index >= first and len(known) >= MIN_CANDIDATES and receiver in latest:
            # Times are rounded. The receiver wins a tie, in chronological order and ranked alike.
            known.sort(key=lambda contact: (-latest[contact].id, contact != receiver))
            items = Outlines(*table_of(latest[contact] for contact in known))
            ties = {
                contact: relationship_at(
                    hours, strength[sender, contact], strength[contact, sender]
                )
                for contact in known
            }
            yield features_of(sender, Shortlist(items, items, list), ties, hours), receiver
        latest[sender] = PostRecord(int(hours * IDS_AN_HOUR), sender, gone=False)
        history[sender, receiver].append(("reply", hours))
        strength[sender, receiver] = strength_of(history[sender, receiver])


def reciprocal_ranks(items: Features, receiver: int, weights: Weights) -> tuple[float, float]:
    """In chronological order, and ranked."""
    place = items.author_id.tolist().index(receiver)
    ranked = diversify(items, score(items, weights), weights).places
    return 1 / (place + 1), 1 / (ranked.tolist().index(place) + 1)


def report(train: Path, test: Path) -> None:
    earlier = read_posts(train)
    asked = questions(earlier + read_posts(test), first=len(earlier))
    ranks = [reciprocal_ranks(items, receiver, Weights()) for items, receiver in asked]
    chronological, ranked = (mean(column) for column in zip(*ranks, strict=True))
    heading(f"Mean reciprocal rank of whom the sender wrote to, over {len(ranks):,} test events")
    figure("chronological", f"{chronological:.3f}")
    figure("ranked", f"{ranked:.3f}")
    target("ranked, in chronologicals", ranked / chronological, least=1.15)
