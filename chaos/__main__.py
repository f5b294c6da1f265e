import argparse
import os
import sys
from importlib import import_module

import django
from django.core.management import call_command

from chaos.sabotage import SABOTAGES
from feedsite.launcher.addresses import as_broker_url
from feedsite.launcher.stack import temporary_stack


def main() -> None:
    parser = argparse.ArgumentParser(prog="make chaos", description="See docs/runbook.md.")
    parser.add_argument("--faults", type=int, default=100)
    parser.add_argument("--seed", type=int, default=1)
    parser.add_argument("--only", nargs="+", help="the names of the faults to choose from")
    parser.add_argument("--sabotage", choices=SABOTAGES, help="break the product on purpose")
    options = parser.parse_args()
    # Always servers of its own, whatever the environment names.
    with temporary_stack() as stack, temporary_stack(explicit={"DATABASE_URL": "none"}) as broker:
        os.environ.update(
            stack.environment,
            CELERY_BROKER_URL=as_broker_url(broker.environment["REDIS_URL"]),
            DJANGO_SETTINGS_MODULE="chaos.settings",
        )
        django.setup()
        call_command("migrate", verbosity=0)
        sys.exit(import_module("chaos.run").run(options, stack, broker))


main()
