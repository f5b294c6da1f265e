"""Where the servers are: explicit URLs first, the embedded stack for the rest."""

import re
from dataclasses import dataclass
from functools import cache
from os import environ
from urllib.parse import SplitResult, urlsplit

from django.core.exceptions import ImproperlyConfigured

import feedsite.environment  # noqa: F401 (loads .env)
from feedsite.launcher.directory import DataDirectory, chosen_directory
from feedsite.launcher.reporting import LaunchError

POSTGRES_SCHEMES = ("postgresql", "postgres")
REDIS_SCHEMES = ("redis", "rediss", "unix", "redis+cluster", "rediss+cluster")
REDIS_PORT = 6379


@dataclass(frozen=True)
class Addresses:
    database_url: str
    replica_url: str | None
    redis_url: str
    redis_seeds: list[tuple[str, int]]
    broker_url: str
    secret_key: str


def resolve_addresses() -> Addresses:
    """Starts and downloads nothing, and touches no directory when all is explicit."""
    database_url = explicit_url("DATABASE_URL", POSTGRES_SCHEMES)
    secret_key = environ.get("SECRET_KEY")
    if database_url and not secret_key:
        raise ImproperlyConfigured(
            "SECRET_KEY must be set when DATABASE_URL is, to the same value on every host. "
            "Make one with: python3 -c 'import secrets; print(secrets.token_hex(32))'"
        )
    embedded = cache(_open_data_directory)
    redis_url = explicit_url("REDIS_URL", REDIS_SCHEMES) or embedded().redis_url
    redis_url, redis_seeds = _without_seeds(redis_url)
    if redis_seeds and not environ.get("CELERY_BROKER_URL"):
        raise ImproperlyConfigured(
            "A Redis Cluster cannot be the broker. Set CELERY_BROKER_URL to RabbitMQ, or to a "
            "Redis of its own."
        )
    return Addresses(
        replica_url=explicit_url("DATABASE_REPLICA_URL", POSTGRES_SCHEMES),
        redis_seeds=redis_seeds,
        database_url=database_url or embedded().database_url,
        redis_url=redis_url,
        broker_url=environ.get("CELERY_BROKER_URL") or as_broker_url(redis_url),
        secret_key=secret_key or embedded().secret_key,
    )


def explicit_url(name: str, schemes: tuple[str, ...]) -> str | None:
    url = environ.get(name)
    if not url:
        return None
    # The messages leave the URL out, since it may hold a password.
    if url.partition("://")[0] not in schemes:
        beginnings = " or ".join(f"{scheme}://" for scheme in schemes)
        raise ImproperlyConfigured(f"{name} must begin with {beginnings}.")
    try:
        ports = [host.port for host in _hosts(url)]
        if len(ports) > 1 and url.startswith(("redis:", "rediss:")):
            raise ImproperlyConfigured(
                f"{name} lists hosts, so it must begin with redis+cluster://."
            )
    except ValueError:
        raise ImproperlyConfigured(
            f"{name} has a bad host or port. Percent-encode any punctuation in its password."
        ) from None
    return url


def _hosts(url: str) -> list[SplitResult]:
    listed = re.split("[/?#]", url.partition("://")[2])[0].rpartition("@")[2]
    return [urlsplit(f"//{host.strip()}") for host in listed.split(",")]


def _without_seeds(url: str) -> tuple[str, list[tuple[str, int]]]:
    """A cluster's URL becomes one with only what its nodes share, and the nodes that it names."""
    scheme, is_cluster, rest = url.partition("+cluster://")
    if not is_cluster:
        return url, []
    seeds = [(host.hostname, host.port or REDIS_PORT) for host in _hosts(url) if host.hostname]
    if not seeds:
        raise ImproperlyConfigured("REDIS_URL names no node of the cluster.")
    shared = re.sub(r"^([^/?#]*@)?[^/?#]*", r"\1cluster", rest, count=1)
    return f"{scheme}://{shared}", seeds


def _open_data_directory() -> DataDirectory:
    try:
        return DataDirectory(chosen_directory())
    except LaunchError as error:
        raise ImproperlyConfigured(str(error)) from error


def as_broker_url(redis_url: str) -> str:
    """Celery spells a socket's scheme and database number differently from redis-py."""
    if not redis_url.startswith("unix://"):
        return redis_url
    return re.sub(r"(?<=[?&])db=", "virtual_host=", redis_url.replace("unix", "redis+socket", 1))
