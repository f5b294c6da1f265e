import argparse
import os
import sys
from contextlib import ExitStack
from importlib import import_module

import django
from django.core.management import call_command

from chaos.sabotage import SABOTAGES
from chaos.scale.servers import ScaledServers, scaled_servers
from feedsite.launcher.addresses import as_broker_url
from feedsite.launcher.reporting import plain_errors
from feedsite.launcher.stack import Stack, temporary_stack


def main() -> None:
    parser = argparse.ArgumentParser(prog="make chaos", description="See docs/runbook.md.")
    parser.add_argument("--faults", type=int, default=100)
    parser.add_argument("--seed", type=int, default=1)
    parser.add_argument("--only", nargs="+", help="the names of the faults to choose from")
    parser.add_argument("--sabotage", choices=SABOTAGES, help="break the product on purpose")
    parser.add_argument("--scale", action="store_true", help="on a site of many servers")
    options = parser.parse_args()
    # Always servers of its own, whatever the environment names.
    with plain_errors(), ExitStack() as cleanup:
        others: Stack | ScaledServers
        if options.scale:
            others = cleanup.enter_context(scaled_servers())
            stack, environment = others.primary, others.environment
        else:
            stack = cleanup.enter_context(temporary_stack())
            others = cleanup.enter_context(temporary_stack(explicit={"DATABASE_URL": "none"}))
            broker_url = as_broker_url(others.environment["REDIS_URL"])
            environment = {**stack.environment, "CELERY_BROKER_URL": broker_url}
        os.environ.update(
            {"DATABASE_REPLICA_URL": ""} | environment, DJANGO_SETTINGS_MODULE="chaos.settings"
        )
        django.setup()
        call_command("migrate", verbosity=0)
        sys.exit(import_module("chaos.run").run(options, stack, others))


main()
