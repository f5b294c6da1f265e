"""Scorers that go wrong. They run in processes of their own, so they must be importable."""

import asyncio
import os
import re
import time

from ranking.scoring import score


def obedient(items, weights):
    """Does what the newest post says."""
    match items.read_texts()[0]:
        case "raise":
            raise TimeoutError
        case "cancel":
            raise asyncio.CancelledError
        case "none":
            return None
        case "short":
            return {"short": [1.0]}
        case "nan":
            return {"nan": [float("nan")] * len(items)}
        case "crash":
            os._exit(1)
        case "sleep":
            time.sleep(30)
        case "spin":
            re.match(r"(a+)+$", "a" * 30 + "!")  # Holds the GIL throughout.
    return score(items, weights)
