"""Django's database sessions, read with one prepared statement: the ORM costs a whole feed page."""

from typing import Any

from django.contrib.sessions.backends import db

from feedsite.database import KeptQuery
from feedsite.text import is_storable

_LOAD = KeptQuery(
    "SELECT session_data FROM django_session WHERE session_key = %(key)s AND expire_date > now()"
)


class SessionStore(db.SessionStore):
    def load(self) -> dict[str, Any]:
        key = self.session_key or ""
        for (stored,) in _LOAD({"key": key}) if is_storable(key) else ():
            return self.decode(stored)
        self._session_key = None
        return {}
