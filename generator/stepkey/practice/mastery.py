"""Estimates the student's mastery and the practice priority of each kind."""

import time
from dataclasses import dataclass
from typing import Any

from stepkey import kinds
from stepkey.practice.store import ProgressStore

RECENT_QUESTION_COUNT = 12  # Questions that mastery is judged on.
LEARNING_RATE = 0.5  # The weight of the latest question.
LEVEL_WEIGHTS = {"easy": 0.6, "medium": 0.85, "hard": 1.0}
PROMOTION_SCORE, DEMOTION_SCORE = 0.75, 0.35  # Scores on a question that change the level.
UNSEEN_PRIORITY = 0.9  # Between the priorities of a failed kind and a passed kind.
DAYS_TO_FORGET = 14
MAX_REPORTED_MISTAKES = 5


@dataclass(frozen=True)
class KindMastery:
    """The student's state in one kind."""

    kind: str
    mastery: float = 0  # From 0 to 1. Only hard questions take it to 1.
    level: str = "easy"  # Of the next question.
    last_seen: float | None = None
    mistake: str | None = None  # The last one made, until a question shows that it is gone.

    @property
    def priority(self) -> float:
        """A score that rises with low mastery, an uncorrected mistake and days since practice."""
        if self.last_seen is None:
            return UNSEEN_PRIORITY
        days = max(time.time() - self.last_seen, 0) // 86_400
        decay = days / (days + DAYS_TO_FORGET)
        return 1 - self.mastery + bool(self.mistake) + 1.5 * decay

    @property
    def reason(self) -> str:
        if self.last_seen is None:
            return "unseen"
        if self.mistake:
            return "mistake"
        return "weak" if self.mastery < PROMOTION_SCORE else "stale"


def compute_mastery(progress: ProgressStore, kind: str) -> KindMastery:
    """Return the state in `kind`, from a moving average of its most recent scores."""
    levels = list(LEVEL_WEIGHTS)
    state = KindMastery(kind)
    for result in progress.list_recent_results(kind, RECENT_QUESTION_COUNT):
        passed = result.finished and result.score >= PROMOTION_SCORE
        weighted_score = result.score * LEVEL_WEIGHTS[result.level]
        # A perfect score never lowers mastery, even on an easy question.
        mastery = state.mastery + LEARNING_RATE * (weighted_score - state.mastery)
        level_change = 0
        if passed:
            level_change = 1
        elif result.score < DEMOTION_SCORE:
            level_change = -1
        is_cleared = (
            result.finished and result.score > 0 and state.mistake in result.detectable_mistakes
        )
        state = KindMastery(
            kind,
            max(mastery, state.mastery) if result.score == 1 else mastery,
            levels[min(max(levels.index(result.level) + level_change, 0), len(levels) - 1)],
            result.timestamp,
            result.mistake or (None if is_cleared else state.mistake),
        )
    return state


def summarize_progress(progress: ProgressStore) -> dict[str, Any]:
    """Return the data that `stepkey progress --json` prints."""
    totals = progress.get_totals()
    states = [
        compute_mastery(progress, kind)
        for kind in dict.fromkeys([*kinds.list_builtin_kinds(), *totals])
    ]
    recommended = max(
        (state for state in states if state.kind in kinds.list_builtin_kinds()),
        key=lambda state: state.priority,
    )
    return {
        "kinds": [
            {
                "kind": state.kind,
                "mastery": round(state.mastery, 2),
                "level": state.level,
                **dict(zip(("questions", "answers", "correct"), totals[state.kind], strict=True)),
                "last_seen": time.strftime("%Y-%m-%d", time.localtime(state.last_seen)),
            }
            for state in states
            if state.kind in totals
        ],
        "mistakes": [
            {"kind": kind, "mistake": mistake, "times": count}
            for kind, mistake, count in progress.list_frequent_mistakes(MAX_REPORTED_MISTAKES)
        ],
        "next": {
            "kind": recommended.kind,
            "level": recommended.level,
            "reason": recommended.reason,
        },
    }
