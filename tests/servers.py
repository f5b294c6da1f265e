"""A pytest plugin that runs throw-away PostgreSQL and Redis servers for the whole test run.

DATABASE_URL and REDIS_URL in the environment win. Those in `.env` never do: they may be live.
"""

import os
from contextlib import ExitStack

import pytest

from chaos.scale.servers import ScaledServers, scaled_servers
from feedsite.launcher.reporting import LaunchError
from feedsite.launcher.stack import Stack, temporary_stack

STACK = pytest.StashKey[Stack]()
SCALED = pytest.StashKey[ScaledServers]()


def pytest_addoption(parser):
    parser.addoption(
        "--scale",
        action="store_true",
        help="run on Redis Cluster, RabbitMQ, PgBouncer and a replica",
    )


@pytest.hookimpl(tryfirst=True)
def pytest_load_initial_conftests(early_config):
    options = early_config.known_args_namespace
    if options.help or options.version:
        return
    # Each of xdist's workers gets servers of its own, because tests stop and reconfigure them.
    for name in os.environ.pop("TEST_INHERITED", "").split():
        del os.environ[name]
    cleanup = ExitStack()
    early_config.add_cleanup(cleanup.close)
    try:
        if options.scale:
            early_config.stash[SCALED] = scaled = cleanup.enter_context(scaled_servers())
            stack = scaled.primary
            stack.environment.update(scaled.environment)
        else:
            stack = cleanup.enter_context(temporary_stack(explicit=os.environ))
    except LaunchError as error:
        raise pytest.UsageError(str(error)) from error
    early_config.stash[STACK] = stack
    os.environ["TEST_INHERITED"] = " ".join(stack.environment.keys() - os.environ.keys())
    os.environ.update(stack.environment)
    # Empty means none, and keeps `.env` from naming one.
    os.environ.setdefault("CELERY_BROKER_URL", "")
    os.environ.setdefault("DATABASE_REPLICA_URL", "")


def pytest_ignore_collect(collection_path, config):
    return (collection_path.name == "scale" and not config.option.scale) or None


@pytest.fixture(scope="session")
def scaled(pytestconfig):
    return pytestconfig.stash[SCALED]


@pytest.fixture(scope="session")
def stack(pytestconfig):
    """The run's servers. `stack.servers` lists those that are embedded, and so can be stopped."""
    return pytestconfig.stash[STACK]
