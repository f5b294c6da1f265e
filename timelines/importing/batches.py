"""Runs an import in batches, each in a transaction of its own."""

import pickle
import tempfile
from abc import ABC, abstractmethod
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from itertools import islice
from typing import IO, ClassVar, Generic, Protocol, TypeVar

from django.db import IntegrityError, transaction

from feedsite.database import execute
from feedsite.errors import Refusal
from outbox.events import without_webhooks
from timelines.importing.delimited import Row
from timelines.importing.header import Columns
from timelines.importing.rehearsal import Rehearsal
from timelines.importing.report import Findings, Outcome, Report
from timelines.importing.times import TimeReader

MAX_TRIES = 3
ROW, ACCOUNT = "row", "account"


class Numbered(Protocol):
    @property
    def line(self) -> int: ...


Entry = TypeVar("Entry", bound=Numbered)


@dataclass(frozen=True)
class Options:
    create_users: bool = False
    times: TimeReader = field(default_factory=TimeReader)
    # Only for a dry run.
    rehearsal: Rehearsal | None = None


class Importer(ABC, Generic[Entry]):
    columns: ClassVar[Columns]
    # The tables it fills, besides accounts.
    tables: ClassVar[tuple[str, ...]] = ()
    # A batch locks the accounts it touches, so it is sized to take about a second.
    batch_size: ClassVar[int] = 20_000

    def __init__(self, options: Options) -> None:
        self.options = options

    @abstractmethod
    def check(self, line: int, cells: Sequence[str]) -> Entry:
        """Judges a row by itself, raising a Refusal if it is bad."""

    @abstractmethod
    def load(self, entries: Sequence[Entry], findings: Findings) -> None:
        """Stores the entries that agree with what is already stored."""

    @abstractmethod
    def identity(self, entry: Entry) -> str:
        """What two rows that are the same have in common."""

    def run(self, rows: Iterable[Row], report: Report) -> None:
        tables, is_real = ", ".join(("graph_account", *self.tables)), not self.options.rehearsal
        remaining, batches = iter(rows), 0
        with tempfile.TemporaryFile() as file, without_webhooks():
            waiting = _Waiting[Entry](file)
            while batch := list(islice(remaining, self.batch_size)):
                checked = Findings()
                waiting.add(self._store(self._check_all(batch, checked), checked, report))
                batches += 1
                if is_real and len(batch) == self.batch_size and batches.bit_count() == 1:
                    execute(f"ANALYZE {tables}")  # Plans made for small tables would now scan them.
                del batch, checked  # Or they would be held while the next batch is read.
            self._finish(waiting, report)
        if is_real and report.loaded >= self.batch_size:
            execute(f"VACUUM (ANALYZE) {tables}")  # Lets feeds be read from indexes alone.

    def _finish(self, waiting: "_Waiting[Entry]", report: Report) -> None:
        """Tries again the rows that named a later one, for as long as that gets any further."""
        loaded = -1
        while report.loaded > loaded:
            loaded = report.loaded
            for entries in waiting.take_all():
                waiting.add(self._store(entries, Findings(), report))
        for entries in waiting.take_all():
            self._store(entries, Findings(is_last_try=True), report)

    def _check_all(self, batch: Sequence[Row], checked: Findings) -> list[Entry]:
        entries, rehearsal = [], self.options.rehearsal
        for line, cells in batch:
            try:
                if isinstance(cells, Refusal):
                    raise cells
                entry = self.check(line, cells)
            except Refusal as refusal:
                checked.reject(line, refusal)
                continue
            if rehearsal and rehearsal.has(ROW, self.identity(entry)):
                checked.duplicate(line, "what an earlier row has")
            else:
                entries.append(entry)
        return entries

    def _store(self, entries: Sequence[Entry], checked: Findings, report: Report) -> list[Entry]:
        """Returns the entries that were put off."""
        for tries_left in reversed(range(MAX_TRIES)):
            findings = Findings(remarks=list(checked.remarks), is_last_try=checked.is_last_try)
            try:
                with transaction.atomic():
                    self.load(entries, findings)
                    transaction.set_rollback(bool(self.options.rehearsal))
                break
            except IntegrityError:
                # A live request took a handle or an id between our look and our COPY.
                if not tries_left:
                    raise
        if self.options.rehearsal:
            self._rehearse(self.options.rehearsal, entries, findings)
        else:
            # Every read looks through this table, where a batch can leave thousands of dead rows.
            execute("VACUUM (TRUNCATE false, SKIP_LOCKED) outbox_invalidation")
        report.add(findings)
        return [entry for entry in entries if entry.line in findings.put_off]

    def _rehearse(self, rehearsal: Rehearsal, entries: Sequence[Entry], findings: Findings) -> None:
        left_out = {line for line, outcome, _ in findings.remarks if outcome != Outcome.ADJUSTED}
        left_out |= findings.put_off
        rehearsal.add(ROW, (self.identity(e) for e in entries if e.line not in left_out))
        findings.created = [name for name in findings.created if not rehearsal.has(ACCOUNT, name)]
        rehearsal.add(ACCOUNT, findings.created)


class _Waiting(Generic[Entry]):
    """Batches that were put off, kept on disk."""

    def __init__(self, file: IO[bytes]) -> None:
        self._file = file
        self._offsets: list[int] = []

    def add(self, entries: list[Entry]) -> None:
        if entries:
            self._offsets.append(self._file.seek(0, 2))
            pickle.dump(entries, self._file)

    def take_all(self) -> Iterator[list[Entry]]:
        """The last first, which settles a file that runs from newest to oldest in one pass."""
        offsets, self._offsets = self._offsets, []
        for offset in reversed(offsets):
            self._file.seek(offset)
            yield pickle.load(self._file)
