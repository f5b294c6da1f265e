"""Where the servers are: explicit URLs first, the embedded stack for the rest."""

import re
from dataclasses import dataclass
from functools import cache
from os import environ
from urllib.parse import urlsplit

from django.core.exceptions import ImproperlyConfigured

import feedsite.environment  # noqa: F401 (loads .env)
from feedsite.launcher.directory import DataDirectory, chosen_directory
from feedsite.launcher.reporting import LaunchError

POSTGRES_SCHEMES = ("postgresql", "postgres")
REDIS_SCHEMES = ("redis", "rediss", "unix")


@dataclass(frozen=True)
class Addresses:
    database_url: str
    redis_url: str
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
    return Addresses(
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
        parts = urlsplit(url)
        if "," not in parts.netloc:  # PostgreSQL takes a list of hosts.
            _ = parts.port
    except ValueError:
        raise ImproperlyConfigured(
            f"{name} has a bad host or port. Percent-encode any punctuation in its password."
        ) from None
    return url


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
