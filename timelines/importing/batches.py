"""Runs an import in batches, each in a transaction of its own."""

from abc import ABC, abstractmethod
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from itertools import islice
from typing import ClassVar, Generic, TypeVar

from django.db import IntegrityError, transaction

from feedsite.database import execute
from feedsite.errors import Refusal
from timelines.importing.header import Columns
from timelines.importing.report import Findings, Report
from timelines.importing.table import Row
from timelines.importing.times import TimeReader

MAX_TRIES = 3

Entry = TypeVar("Entry")


@dataclass(frozen=True)
class Options:
    create_users: bool = False
    times: TimeReader = field(default_factory=TimeReader)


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

    def run(self, rows: Iterable[Row], report: Report) -> None:
        tables = ", ".join(("graph_account", *self.tables))
        remaining, batches = iter(rows), 0
        while batch := list(islice(remaining, self.batch_size)):
            report.add(self._run_batch(batch))
            batches += 1
            if len(batch) == self.batch_size and batches.bit_count() == 1:
                execute(f"ANALYZE {tables}")  # Plans made for small tables would now scan them.
        if report.loaded >= self.batch_size:
            execute(f"VACUUM (ANALYZE) {tables}")  # Lets feeds be read from indexes alone.

    def _run_batch(self, batch: Sequence[Row]) -> Findings:
        checked, entries = Findings(), []
        for line, cells in batch:
            try:
                if isinstance(cells, Refusal):
                    raise cells
                entries.append(self.check(line, cells))
            except Refusal as refusal:
                checked.reject(line, refusal)
        tries = 0
        while True:
            findings = Findings(remarks=list(checked.remarks))
            try:
                with transaction.atomic():
                    self.load(entries, findings)
                return findings
            except IntegrityError:
                # A live request took a handle or an id between our look and our COPY.
                tries += 1
                if tries == MAX_TRIES:
                    raise
