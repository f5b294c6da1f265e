"""A dry run takes each batch back, so what the batch would have stored is noted here instead."""

import sqlite3
from collections.abc import Iterable


class Rehearsal:
    def __init__(self) -> None:
        # An empty name means a temporary file, which keeps memory bounded.
        self._notes = sqlite3.connect("")
        self._notes.execute("CREATE TABLE noted (kind, name, PRIMARY KEY (kind, name))")

    def add(self, kind: str, names: Iterable[str]) -> None:
        self._notes.executemany(
            "INSERT OR IGNORE INTO noted VALUES (?, ?)", ((kind, n) for n in names)
        )

    def has(self, kind: str, name: str) -> bool:
        found = self._notes.execute("SELECT 1 FROM noted WHERE kind = ? AND name = ?", (kind, name))
        return found.fetchone() is not None
