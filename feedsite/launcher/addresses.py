"""Where the servers are: explicit URLs first, the embedded stack for the rest."""

import os
from dataclasses import dataclass


@dataclass(frozen=True)
class Addresses:
    database_url: str
    redis_url: str
    broker_url: str
    secret_key: str


def resolve_addresses() -> Addresses:
    redis_url = os.environ["REDIS_URL"]
    return Addresses(
        database_url=os.environ["DATABASE_URL"],
        redis_url=redis_url,
        broker_url=os.environ.get("CELERY_BROKER_URL", redis_url),
        secret_key=os.environ["SECRET_KEY"],
    )
