"""Replays wall posts through the product's ranking, as a proxy for engagement with a feed.

Run it as `python -m bench.replay TRAIN TEST`. It needs no server.
"""

import argparse
import os
from importlib import import_module
from pathlib import Path

import django


def main() -> None:
    parser = argparse.ArgumentParser(description="See docs/ranking.md.")
    parser.add_argument("train", type=Path)
    parser.add_argument("test", type=Path)
    options = parser.parse_args()
    os.environ.setdefault("DJANGO_SETTINGS_MODULE", "feedsite.settings")
    django.setup()
    import_module("bench.walls").report(options.train, options.test)


main()
