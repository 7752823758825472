"""What a class's marks say about what to teach again."""

from collections import Counter, defaultdict
from dataclasses import dataclass
from statistics import fmean, median

from stepkey.assessment.gradebook import Grades, Result
from stepkey.grading.verdicts import Verdict

BANDS = 10


@dataclass(frozen=True)
class PartSummary:
    sample: Result  # One student's, for the part's label and name.
    earned: float  # As a share of the points on offer.
    verdicts: Counter[Verdict]


@dataclass(frozen=True)
class MistakeSummary:
    sample: Result
    students: int
    labels: list[str]


@dataclass(frozen=True)
class Summary:
    students: int
    out_of: float
    mean: float
    median: float
    lowest: float
    highest: float
    spread: list[int]  # Students in each tenth of the full score.
    parts: list[PartSummary]
    mistakes: list[MistakeSummary]  # The commonest first.
    unexplained: int


def summarize_grades(grades: Grades) -> Summary:
    students = grades.present
    scores = [float(student.score) for student in students] or [0.0]
    bands = Counter(
        min(max(int(BANDS * student.score / student.out_of), 0), BANDS - 1)
        for student in students
        if student.out_of
    )
    by_label: dict[str, list[Result]] = defaultdict(list)
    by_mistake: dict[tuple[str, str], list[tuple[int, Result]]] = defaultdict(list)
    for who, student in enumerate(students):
        for result in student.results:
            if result.out_of:
                by_label[result.label].append(result)
                if result.mark.mistake:
                    by_mistake[result.item.kind.name, result.mark.mistake].append((who, result))
    parts = [
        PartSummary(
            results[0],
            float(sum(r.points for r in results) / sum(r.out_of for r in results)),
            Counter(r.mark.verdict for r in results if r.is_judged),
        )
        for results in by_label.values()
    ]
    mistakes = [
        MistakeSummary(
            found[0][1],
            len({who for who, _ in found}),
            [label for label in by_label if any(result.label == label for _, result in found)],
        )
        for found in by_mistake.values()
    ]
    return Summary(
        len(students),
        max((float(student.out_of) for student in students), default=0),
        fmean(scores),
        median(scores),
        min(scores),
        max(scores),
        [bands[band] for band in range(BANDS)],
        parts,
        sorted(mistakes, key=lambda mistake: -mistake.students),
        sum(r.mark.cause == "unknown" for results in by_label.values() for r in results),
    )
