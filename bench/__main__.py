import argparse
import os
import tempfile
from importlib import import_module
from pathlib import Path

import django
from django.core.management import call_command

from feedsite.launcher.stack import running_stack

PARTS = (
    *("build", "exactness", "reads", "ranked", "pages", "hard", "mixed"),
    *("sizes", "costs", "fanout", "writes", "transfers"),
)


def main() -> None:
    parser = argparse.ArgumentParser(prog="make bench", description="See docs/performance.md.")
    parser.add_argument("--follows", type=Path, help="a real follow graph; default: a made-up one")
    parser.add_argument("--posts", type=int, default=1_000_000)
    parser.add_argument("--readers", type=int, default=1000)
    parser.add_argument("--crowd", type=int, default=10_000_000, help="the largest audience")
    parser.add_argument("--seconds", type=float, default=2, help="of each round of reads")
    parser.add_argument("--seed", type=int, default=1)
    parser.add_argument("--only", choices=PARTS, nargs="+", default=PARTS)
    parser.add_argument("--keep", type=Path, help="build the data here, and reuse it next time")
    parser.add_argument("--chart", type=Path, help="an SVG file to draw the comparisons in")
    options = parser.parse_args()
    with (
        tempfile.TemporaryDirectory(prefix="feedsite-bench-") as scratch,
        running_stack(options.keep or Path(scratch)) as stack,
    ):
        # Always servers of its own: the benchmark truncates and floods them.
        os.environ.update(
            stack.environment,
            CELERY_BROKER_URL="",
            DATABASE_REPLICA_URL="",
            DJANGO_SETTINGS_MODULE="bench.settings",
            ALLOWED_HOSTS="127.0.0.1",
            FEED_HTTPS="off",
            # Limits are counted as usual, but a benchmark is not to be stopped by them.
            **{f"FEED_RATE_{name}": "1000000/60" for name in ("READ", "POST", "ENGAGE", "FOLLOW")},
        )
        django.setup()
        call_command("migrate", verbosity=0)
        import_module("bench.run").run(options, stack, Path(scratch))


main()
