"""The benchmark's outline."""

import os
import platform
import random
from argparse import Namespace
from pathlib import Path

from bench import dataset
from bench.activity import draw_readers, stir
from bench.chart import draw_chart
from bench.client import Client
from bench.costs import measure_costs
from bench.exactness import check_exactness
from bench.fanout import measure_fanout
from bench.hard_reads import measure_hard_reads
from bench.mixed import measure_mixed
from bench.pages import measure_pages
from bench.ranked import measure_ranked
from bench.reads import measure_reads
from bench.sites import build_other_sizes
from bench.sizes import measure_sizes
from bench.sizing import print_sizing
from bench.transfers import measure_transfers
from bench.writes import measure_writes
from feedsite.database import query
from feedsite.launcher.services import running_services
from feedsite.launcher.stack import Stack
from feedsite.redis import link
from posts.models import Post


def run(options: Namespace, stack: Stack, scratch: Path) -> None:
    info = link.nodes()[0].info("server")
    redis = f"Valkey {v}" if (v := info.get("valkey_version")) else f"Redis {info['redis_version']}"
    print(
        f"{os.cpu_count()} cores, Python {platform.python_version()},"
        f" PostgreSQL {query('SHOW server_version')[0][0]}, {redis}"
    )
    if set(options.only) != {"transfers"} and not Post.objects.exists():
        dataset.build(
            options.follows, dataset.MADE_UP_ACCOUNTS, options.posts, options.seed, scratch
        )
        if {"build", "sizes"} & set(options.only):
            build_other_sizes(options.seed, scratch)
    chance = random.Random(options.seed)
    if {"exactness", "reads", "ranked", "pages", "hard", "mixed"} & set(options.only):
        readers = draw_readers(options.readers, chance)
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
    if "sizes" in options.only:
        measure_sizes(options.readers, options.seconds, chance, scratch)
    if "costs" in options.only:
        print_sizing(measure_costs(stack, chance))
    if "fanout" in options.only:
        measure_fanout(chance)
    if "writes" in options.only:
        measure_writes(options.crowd, chance)
    if "transfers" in options.only:
        measure_transfers(options.seed, scratch)
    if options.chart:
        draw_chart(options.chart)
