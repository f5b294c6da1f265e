from typing import Any

import psycopg
from django.db.backends.postgresql import base

from feedsite.postgres.patience import connect


class _Driver:
    connect = staticmethod(connect)

    def __getattr__(self, name: str) -> Any:
        return getattr(psycopg, name)


class DatabaseWrapper(base.DatabaseWrapper):
    Database: Any = _Driver()
