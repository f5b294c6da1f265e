"""Django's database sessions, read with one prepared statement: the ORM costs a whole feed page."""

from typing import Any

from django.contrib.auth import SESSION_KEY
from django.contrib.sessions.backends import db
from django.db import transaction

from feedsite.database import query
from feedsite.text import is_storable
from graph.seals import void_passes

_LOAD = (
    "SELECT session_data, extract(epoch FROM expire_date)::float8 FROM django_session"
    " WHERE session_key = %(key)s AND expire_date > now()"
)


class SessionStore(db.SessionStore):
    # A Unix time, known once it is loaded.
    expires_at = 0.0

    def load(self) -> dict[str, Any]:
        key = self.session_key or ""
        for stored, expires_at in query(_LOAD, {"key": key}) if is_storable(key) else ():
            self.expires_at = expires_at
            return self.decode(stored)
        self._session_key = None
        return {}

    @transaction.atomic
    def flush(self) -> None:
        """Logging out comes through here."""
        if account_id := self.get(SESSION_KEY):
            void_passes(int(account_id))
        super().flush()
