"""The benchmark's outline."""

import os
import platform
import random
from argparse import Namespace
from pathlib import Path

from bench import dataset
from bench.activity import stir
from bench.client import Client, User
from bench.exactness import check_exactness
from bench.fanout import measure_fanout
from bench.hard_reads import measure_hard_reads
from bench.mixed import measure_mixed
from bench.moderation import measure_admin
from bench.pages import measure_pages
from bench.ranked import measure_ranked
from bench.reads import measure_reads
from bench.transfers import measure_transfers
from bench.writes import measure_writes
from feedsite.database import query
from feedsite.launcher.services import running_services
from feedsite.redis import link
from graph.models import Account
from posts.models import Post


def run(options: Namespace, scratch: Path) -> None:
    info = link.info("server")
    redis = f"Valkey {v}" if (v := info.get("valkey_version")) else f"Redis {info['redis_version']}"
    print(
        f"{os.cpu_count()} cores, Python {platform.python_version()},"
        f" PostgreSQL {query('SHOW server_version')[0][0]}, {redis}"
    )
    if set(options.only) != {"transfers"} and not Post.objects.exists():
        dataset.build(options.follows, options.posts, options.seed, scratch)
    chance = random.Random(options.seed)
    if {"exactness", "reads", "ranked", "pages", "hard", "mixed"} & set(options.only):
        # Everyone in the graph follows the added celebrities; a reader follows someone else too.
        accounts = Account.objects.filter(
            following_count__gt=dataset.CELEBRITIES_EACH, external_id__isnull=False
        )
        ids = list(accounts.order_by("external_id").values_list("id", flat=True))
        readers = [User.of(id_) for id_ in chance.sample(ids, options.readers)]
        with running_services({}) as services:
            client = Client(services.url)
            stir(client, readers, chance)
            if "exactness" in options.only:
                check_exactness(client, readers)
            if "reads" in options.only:
                measure_reads(client, readers, options.seconds)
            if "ranked" in options.only:
                measure_ranked(client, readers, options.seconds)
            if "pages" in options.only:
                measure_pages(client, readers, options.seconds)
            if "hard" in options.only:
                measure_hard_reads(client, readers, options.seconds, chance)
            if "mixed" in options.only:
                measure_mixed(services.url, readers, 5 * options.seconds, chance)
    if "writes" in options.only:
        measure_writes(options.crowd)
    if "fanout" in options.only:
        measure_fanout(options.crowd, chance)
    if "admin" in options.only:
        measure_admin()
    if "transfers" in options.only:
        measure_transfers(options.seed, scratch)
