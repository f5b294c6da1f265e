"""Importing and exporting each kind of file, at one size and at ten times it."""

import os
import random
import subprocess
import time
from collections.abc import Iterable, Sequence
from contextlib import suppress
from datetime import UTC, datetime, timedelta
from pathlib import Path

import psutil

from bench.dataset import COMMAND, sentence, write_csv
from bench.report import Mismatch, figure, heading, target
from feedsite.launcher.stack import temporary_stack

# Enough that even the smaller file fills the largest batch.
ROWS = {"users": 20_000, "follows": 50_000, "posts": 20_000, "reposts": 10_000, "likes": 10_000}
ROWS |= dict.fromkeys(("blocks", "mutes", "muted_words"), 5000)


def measure_transfers(seed: int, scratch: Path) -> None:
    heading("import_data and export_data, each size on an empty site: seconds and peak MB")
    small, large = (_run_all(times, random.Random(seed), scratch) for times in (1, 10))
    for name, (seconds, megabytes) in small.items():
        more_seconds, more_megabytes = large[name]
        more = f"{more_seconds:5.1f} s {more_megabytes:4.0f} MB"
        figure(name, f"{seconds:5.1f} s {megabytes:4.0f} MB   x10: {more}")
    imports = [name for name in small if name.startswith("import")]
    growth = sum(large[name][0] for name in imports) / sum(small[name][0] for name in imports)
    target("ten times the rows, in time", growth, most=12)
    target(
        "ten times the rows, in memory, at worst",
        max(large[n][1] / small[n][1] for n in small),
        most=1.25,
    )


def _run_all(times: int, chance: random.Random, scratch: Path) -> dict[str, tuple[float, float]]:
    results = {}
    with temporary_stack() as stack:
        environment = {**os.environ, **stack.environment}
        _timed(environment, "migrate")
        start_up, _ = _timed(environment, "export_data", "mutes", scratch / "none.csv")
        for kind, count in ROWS.items():
            path = write_csv(scratch / "rows.csv", _rows(kind, times, chance))
            for verb, file in (("import", path), ("export", scratch / "out.csv")):
                seconds, megabytes = _timed(environment, f"{verb}_data", kind, file)
                results[f"{verb} {count:,} {kind}"] = seconds - start_up, megabytes
            if (exported := (scratch / "out.csv").read_bytes().count(b"\n") - 1) != count * times:
                raise Mismatch(f"{count * times:,} {kind} went in, and {exported:,} came out.")
    return results


def _rows(kind: str, times: int, chance: random.Random) -> Iterable[Sequence[object]]:
    users, posts, count = (ROWS[name] * times for name in ("users", "posts", kind))
    start = datetime.now(UTC) - timedelta(days=60)
    shift = {"follows": 1, "blocks": 1000, "mutes": 2000}.get(kind, 0)
    yield {
        "users": ("external_id", "handle", "bio"),
        "follows": ("follower", "followee"),
        "posts": ("author", "content", "created_at", "external_id", "reply_to"),
        "muted_words": ("user", "phrase"),
    }.get(kind, ("user", "target") if shift else ("user", "post", "created_at"))
    for row in range(count):
        user, moment = row * 7919 % users, (start + timedelta(days=50) * (row / count)).isoformat()
        if kind == "users":
            yield row, f"user_{row}", sentence(chance)
        elif kind == "posts":
            yield user, sentence(chance), moment, row, chance.randrange(row) if row % 5 == 4 else ""
        elif kind == "muted_words":
            yield user, f"word{row}"
        elif shift:
            yield user, (user + shift + row // users) % users
        else:
            yield user, chance.randrange(posts), moment


def _timed(environment: dict[str, str], *arguments: str | Path) -> tuple[float, float]:
    began, quiet = time.perf_counter(), subprocess.DEVNULL
    process = subprocess.Popen([*COMMAND, *arguments], env=environment, stdout=quiet, stderr=quiet)
    watched, peak = psutil.Process(process.pid), 0
    while process.poll() is None:
        with suppress(psutil.Error):
            peak = max(peak, watched.memory_info().rss)
        time.sleep(0.02)
    if process.returncode:
        raise Mismatch(f"{arguments[0]} failed.")
    return time.perf_counter() - began, peak / 2**20
