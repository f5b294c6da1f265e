"""A pytest plugin that runs throw-away PostgreSQL and Redis servers for the whole test run.

DATABASE_URL and REDIS_URL in the environment win. Those in `.env` never do: they may be live.
"""

import os
from contextlib import ExitStack

import pytest

from feedsite.launcher.reporting import LaunchError
from feedsite.launcher.stack import Stack, temporary_stack

STACK = pytest.StashKey[Stack]()


@pytest.hookimpl(tryfirst=True)
def pytest_load_initial_conftests(early_config):
    options = early_config.known_args_namespace
    if options.help or options.version:
        return
    cleanup = ExitStack()
    early_config.add_cleanup(cleanup.close)
    try:
        stack = cleanup.enter_context(temporary_stack(explicit=os.environ))
    except LaunchError as error:
        raise pytest.UsageError(str(error)) from error
    early_config.stash[STACK] = stack
    os.environ.update(stack.environment)
    # Empty means "use Redis", and keeps `.env` from naming a broker.
    os.environ.setdefault("CELERY_BROKER_URL", "")


@pytest.fixture(scope="session")
def stack(pytestconfig):
    """The run's servers. `stack.servers` lists those that are embedded, and so can be stopped."""
    return pytestconfig.stash[STACK]
