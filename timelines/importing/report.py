"""Tells the operator what became of each row that was not simply loaded."""

from collections import Counter
from collections.abc import Callable
from dataclasses import dataclass, field
from enum import StrEnum

from feedsite.errors import Refusal


class Outcome(StrEnum):
    REJECTED = "rejected"
    DUPLICATE = "skipped"
    ADJUSTED = "note"


@dataclass
class Findings:
    """What one batch came to. It is reported only once the batch has committed."""

    loaded: int = 0
    # Suspensions and takedowns.
    decisions: int = 0
    # The external ids of the placeholders that it made.
    created: list[str] = field(default_factory=list)
    # Lines that name a row which may yet come.
    put_off: set[int] = field(default_factory=set)
    is_last_try: bool = False
    remarks: list[tuple[int, Outcome, str]] = field(default_factory=list)

    def reject(self, line: int, refusal: Refusal) -> None:
        self.remarks.append((line, Outcome.REJECTED, refusal.message))

    def duplicate(self, line: int, what: str) -> None:
        self.remarks.append((line, Outcome.DUPLICATE, f"A duplicate: {what} is already there."))

    def withdrawn(self, line: int, what: str) -> None:
        self.remarks.append(
            (line, Outcome.DUPLICATE, f"This {what} has been undone here, and stays so.")
        )

    def wait_or_reject(self, line: int, refusal: Refusal) -> None:
        if self.is_last_try:
            self.reject(line, refusal)
        else:
            self.put_off.add(line)

    def adjust(self, line: int, message: str) -> None:
        self.remarks.append((line, Outcome.ADJUSTED, message))


class Report:
    def __init__(self, write: Callable[[str], object]) -> None:
        self.note = write
        self.loaded = self.decisions = 0
        self.created_accounts = 0
        self.counts: Counter[Outcome] = Counter()

    def add(self, findings: Findings) -> None:
        self.loaded += findings.loaded
        self.decisions += findings.decisions
        self.created_accounts += len(findings.created)
        # Neighbouring lines with one reason are one message, so a second run stays readable.
        spans: list[tuple[int, int, str]] = []
        for line, outcome, message in sorted(findings.remarks):
            self.counts[outcome] += 1
            text = f"{outcome}: {message}"
            if spans and spans[-1][1:] == (line - 1, text):
                spans[-1] = (spans[-1][0], line, text)
            else:
                spans.append((line, line, text))
        if spans:
            self.note("\n".join(f"{_lines(first, last)}: {text}" for first, last, text in spans))

    def summary(self, kind: str) -> str:
        text = (
            f"Imported {self.loaded:,} {kind}; {self.counts[Outcome.DUPLICATE]:,} already there;"
            f" {self.counts[Outcome.REJECTED]:,} rejected."
        )
        if self.decisions:
            text += f" Suspended or taken down, as the file says: {self.decisions:,}."
        if self.created_accounts:
            text += f" Created {self.created_accounts:,} users, with handles made from their ids."
        return text


def _lines(first: int, last: int) -> str:
    return f"line {first}" if first == last else f"lines {first}-{last}"
