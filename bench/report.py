"""Prints each figure as it is measured."""

import time
from collections.abc import Callable


class Mismatch(Exception):
    """A wrong answer. Speed without right answers is not reported."""


def heading(text: str) -> None:
    print(f"\n{text}", flush=True)


def figure(name: str, value: str) -> None:
    print(f"  {name:<58} {value}", flush=True)


def target(name: str, value: float, *, least: float = 0, most: float = float("inf")) -> None:
    goal = f"at least {least:g}" if least else f"at most {most:g}"
    figure(name, f"{value:.2f}  ({goal}: {'met' if least <= value <= most else 'MISSED'})")


def seconds_for(action: Callable[[], object]) -> float:
    started = time.perf_counter()
    action()
    return time.perf_counter() - started
