"""Short, repeatable jobs that beat runs itself, so that none pile up while workers are away."""

from collections.abc import Callable
from dataclasses import dataclass


@dataclass(frozen=True)
class Chore:
    every_seconds: float
    run: Callable[[], object]


CHORES: list[Chore] = []


def every(seconds: float, run: Callable[[], object]) -> None:
    CHORES.append(Chore(seconds, run))
