from functools import partial
from typing import Any

import psycopg
from django.db import DEFAULT_DB_ALIAS
from django.db.backends.postgresql import base

from feedsite.breaker import Breaker
from feedsite.postgres.connecting import BREAKER, REPLICA_BREAKER, connect


class _Driver:
    def __init__(self, breaker: Breaker) -> None:
        self.connect = partial(connect, breaker)

    def __getattr__(self, name: str) -> Any:
        return getattr(psycopg, name)


class DatabaseWrapper(base.DatabaseWrapper):
    Database: Any

    def __init__(self, settings_dict: dict[str, Any], alias: str = DEFAULT_DB_ALIAS) -> None:
        super().__init__(settings_dict, alias)
        self.Database = _Driver(REPLICA_BREAKER if alias == "replica" else BREAKER)
