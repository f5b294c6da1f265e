"""The usual data set, a small one and one ten times as large, each a database of its own."""

import os
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from unittest import mock
from urllib.parse import urlsplit

from django.core.management import call_command
from django.db import connection, transaction

from bench import dataset
from bench.crowd import skip_foreign_key_checks
from feedsite.database import execute, query
from feedsite.ids import SEQUENCE_BITS
from feedsite.launcher.directory import DATABASE_NAME
from posts.models import Post

SMALL_ACCOUNTS, SMALL_POSTS = 1000, 12_000
COPIES = 10

_MOVED = f"{{}} + (copy::bigint << {SEQUENCE_BITS})"
# A copy's ids are a few milliseconds later than the original's, and its names have a suffix.
_IDS_BY_TABLE = {
    "graph_account": ("id",),
    "graph_follow": ("follower_id", "followee_id"),
    "graph_block": ("owner_id", "target_id"),
    "graph_mute": ("owner_id", "target_id"),
    "graph_mutedword": ("account_id",),
    "posts_post": ("id", "author_id", "reply_to_id", "repost_of_id"),
    "posts_like": ("account_id", "post_id"),
    "ranking_affinity": ("actor_id", "target_id"),
}
_OTHER_CHANGES = {
    "handle": "handle || '_c' || copy",
    "external_id": "external_id || '_c' || copy",
    "first_reposters": f"ARRAY(SELECT {_MOVED.format('unnest(first_reposters)')})",
}
_COLUMNS = (
    "SELECT attname FROM pg_attribute WHERE attrelid = %(table)s::regclass AND attnum > 0"
    " AND NOT attisdropped AND attgenerated = '' AND attidentity = ''"
)


@dataclass(frozen=True)
class Size:
    name: str
    database: str
    # Low enough that its celebrities are pulled.
    pull_threshold: int = 10_000

    @property
    def environment(self) -> dict[str, str]:
        url = urlsplit(os.environ["DATABASE_URL"])._replace(path=f"/{self.database}")
        return {
            "DJANGO_SETTINGS_MODULE": "feedsite.settings",
            "DATABASE_URL": url.geturl(),
            "FEED_REDIS_PREFIX": "feed" if self.database == DATABASE_NAME else self.database,
            "FEED_PULL_THRESHOLD": str(self.pull_threshold),
        }

    @contextmanager
    def chosen(self) -> Iterator[None]:
        """Aims this process's statements, and the commands that it starts, at the database."""
        connection.close()
        with (
            mock.patch.dict(connection.settings_dict, NAME=self.database),
            mock.patch.dict(os.environ, self.environment),
        ):
            yield
            connection.close()


SMALL = Size("small", "small", pull_threshold=SMALL_ACCOUNTS // 3)
USUAL = Size("usual", DATABASE_NAME)
TENFOLD = Size("tenfold", "tenfold")


def build_other_sizes(seed: int, scratch: Path) -> None:
    """Call it while the usual set is fresh, with nothing else connected to it."""
    execute(f"CREATE DATABASE {SMALL.database}")
    with SMALL.chosen():
        call_command("migrate", verbosity=0)
        dataset.build(None, SMALL_ACCOUNTS, SMALL_POSTS, seed, scratch)
        execute(f"CREATE DATABASE {TENFOLD.database} TEMPLATE {USUAL.database} STRATEGY file_copy")
    with TENFOLD.chosen():
        for table in _IDS_BY_TABLE:
            _multiply(table)
        execute("VACUUM (ANALYZE)")
        print(f"\nCopied into a set of {Post.objects.count():,} posts.", flush=True)
    execute("CHECKPOINT")


@transaction.atomic
def _multiply(table: str) -> None:
    changes = _OTHER_CHANGES | {name: _MOVED.format(name) for name in _IDS_BY_TABLE[table]}
    columns = [name for (name,) in query(_COLUMNS, {"table": table})]
    skip_foreign_key_checks()
    execute(
        f"INSERT INTO {table} ({', '.join(columns)})"
        f" SELECT {', '.join(changes.get(name, name) for name in columns)}"
        f" FROM (SELECT *, generate_series(1, {COPIES - 1}) AS copy FROM {table}) AS copies"
    )
