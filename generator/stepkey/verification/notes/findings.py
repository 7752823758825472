"""The result types of a notes check."""

from dataclasses import asdict, dataclass
from typing import Any

from stepkey.expressions.terms import Chain
from stepkey.grading.verdicts import Verdict


@dataclass(frozen=True)
class Finding:
    """One link of a chain, or one named formula, that was checked."""

    line: int
    text: str
    claimed: str
    expected: str
    verdict: Verdict
    mistake: str | None = None
    working: Chain | None = None  # The statement as parsed.
    correction: str = ""  # For a named formula, which has no working.
    kind: str = ""  # The kind that defines the formula and the wording of its mistakes.

    @property
    def is_failure(self) -> bool:
        return self.verdict is not Verdict.CORRECT

    def to_json(self) -> dict[str, Any]:
        names = ("line", "text", "claimed", "expected", "verdict", "mistake")
        return {name: getattr(self, name) for name in names} | {"verdict": self.verdict.value}


@dataclass(frozen=True)
class Skipped:
    """A statement that was not checked, and the reason."""

    line: int
    text: str
    reason: str  # A wording id under [reason].


@dataclass(frozen=True)
class NotesReport:
    """The findings and skipped statements of one file, in line order."""

    results: tuple[Finding, ...]
    skipped: tuple[Skipped, ...]

    @property
    def failures(self) -> list[Finding]:
        return [result for result in self.results if result.is_failure]

    @property
    def passed(self) -> bool:
        return bool(self.results) and not self.failures

    def to_json(self) -> dict[str, Any]:
        return {
            "results": [result.to_json() for result in self.results],
            "skipped": [asdict(skipped) for skipped in self.skipped],
        }
