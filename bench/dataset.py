"""Builds the data set with the product's own importer, and times the import."""

import csv
import random
import subprocess
import sys
from collections import defaultdict
from collections.abc import Iterable, Sequence
from datetime import UTC, datetime, timedelta
from itertools import accumulate
from pathlib import Path

from django.db import connection

from bench.engagement import add_engagement
from bench.moderation import fill_report_queue
from bench.report import figure, heading, seconds_for, target
from feedsite.database import execute, query

MADE_UP_ACCOUNTS, MADE_UP_FOLLOWS_EACH = 80_000, 22
CELEBRITIES = [f"celebrity_{number}" for number in range(6)]
CELEBRITIES_EACH = 3
POSTS_EACH_CELEBRITY = 200
REPLIES = 0.2
HISTORY = timedelta(days=90)
VOCABULARY = (
    "the a of and to in it is was for on with today new just about really still morning "
    "coffee train garden match release weather weekend photo music café 東京 🎉"
)
COMMAND = [sys.executable, "-c", "from feedsite.cli import main; main()"]
WORDS = VOCABULARY.split()


def build(follows: Path | None, accounts: int, posts: int, seed: int, scratch: Path) -> None:
    chance = random.Random(seed)
    heading(f"Importing a graph and {posts:,} posts")
    _time_follow_import(
        follows or write_csv(scratch / "graph.csv", _made_up_graph(accounts, chance))
    )
    names = [name for (name,) in query("SELECT external_id FROM graph_account ORDER BY 1")]
    fans = ((name, star) for name in names for star in chance.sample(CELEBRITIES, CELEBRITIES_EACH))
    _import("follows", write_csv(scratch / "fans.csv", fans))
    path = write_csv(scratch / "posts.csv", _made_up_posts(names, posts, chance))
    figure("import_data posts", f"{seconds_for(lambda: _import('posts', path)):.1f} s")
    add_engagement(seed)
    fill_report_queue()
    execute("VACUUM (ANALYZE)")


def sentence(chance: random.Random) -> str:
    rare = ["spoiler"] if chance.random() < 0.03 else []
    return " ".join(chance.choices(WORDS, k=chance.randint(4, 45)) + rare)


def _time_follow_import(path: Path) -> None:
    ours = seconds_for(lambda: _import("follows", path))
    # The same rows in the same order, their ids already looked up.
    rows = query("SELECT follower_id, followee_id FROM graph_follow ORDER BY position")
    text = "".join(f"{follower}\t{followee}\n" for follower, followee in rows)
    execute("TRUNCATE graph_follow")
    execute("CHECKPOINT")

    def bare_copy() -> None:
        statement = "COPY graph_follow (follower_id, followee_id) FROM STDIN"
        with connection.cursor() as cursor, cursor.copy(statement) as copy:
            copy.write(text)

    bare = seconds_for(bare_copy)
    figure("import_data follows --create-users", f"{ours:.1f} s")
    figure("a bare COPY into the same table", f"{bare:.1f} s")
    target("import, in bare COPYs", ours / bare, most=3)


def _import(kind: str, path: Path) -> None:
    done = subprocess.run(
        [*COMMAND, "import_data", kind, path, "--create-users"],
        capture_output=True,
        text=True,
        check=False,
    )
    if done.returncode:
        raise SystemExit(done.stderr)
    print(f"  {done.stdout.strip()}", flush=True)


def write_csv(path: Path, rows: Iterable[Sequence[object]]) -> Path:
    with path.open("w", encoding="utf-8", newline="") as file:
        csv.writer(file).writerows(rows)
    return path


def _skewed(count: int, chance: random.Random) -> list[float]:
    return list(accumulate(chance.lognormvariate(0, 1.2) for _ in range(count)))


def _made_up_graph(count: int, chance: random.Random) -> list[tuple[int, int]]:
    accounts = range(count)
    followers, followees = (
        chance.choices(accounts, cum_weights=_skewed(count, chance), k=count * MADE_UP_FOLLOWS_EACH)
        for _ in range(2)
    )
    return sorted({pair for pair in zip(followers, followees, strict=True) if pair[0] != pair[1]})


def _made_up_posts(names: list[str], count: int, chance: random.Random) -> Iterable[Sequence[str]]:
    authors = CELEBRITIES * POSTS_EACH_CELEBRITY
    authors += chance.choices(
        names, cum_weights=_skewed(len(names), chance), k=count - len(authors)
    )
    chance.shuffle(authors)
    start = datetime.now(UTC) - HISTORY - timedelta(hours=2)
    yield "author", "content", "created_at", "media_urls", "external_id", "reply_to"
    followees = _followees()
    latest: dict[str, str] = {}
    for index, author in enumerate(authors):
        moment = start + HISTORY * (index / len(authors))
        media = f"https://media.example.org/{index}.jpg" if chance.random() < 0.2 else ""
        answered = chance.choice([author, *followees[author]]) if chance.random() < REPLIES else ""
        yield (
            author,
            sentence(chance),
            moment.isoformat(),
            media,
            str(index),
            latest.get(answered, ""),
        )
        latest[author] = str(index)


def _followees() -> defaultdict[str, list[str]]:
    rows = query(
        "SELECT fan.external_id, array_agg(author.external_id ORDER BY author.external_id)"
        " FROM graph_follow JOIN graph_account AS fan ON fan.id = follower_id"
        " JOIN graph_account AS author ON author.id = followee_id GROUP BY 1"
    )
    return defaultdict(list, rows)
