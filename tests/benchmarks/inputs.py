"""Generates the input files and answers of the benchmarks."""

import csv
import random
from pathlib import Path

import stepkey
from stepkey.expressions.rounding import format_decimal
from stepkey.expressions.values import is_constant
from stepkey.grading.mistakes import NO_MISTAKE, get_detectable_mistakes
from tests.benchmarks.timing import BENCHMARK_DIRECTORY
from tests.support import format_submitted_answer

EXAM_PATH = BENCHMARK_DIRECTORY / "paper.toml"


def make_papers(paper_count):
    return stepkey.make(
        EXAM_PATH, papers=paper_count, format="md", out=Path(f"class-{paper_count}").resolve()
    )


def write_file(name, text):
    path = Path(name).resolve()
    path.write_text(text, "utf-8")
    return path


def write_roster(student_count):
    rows = (f"{20270000 + index},Student {index}\n" for index in range(student_count))
    return write_file(f"roster-{student_count}.csv", "student id,name\n" + "".join(rows))


def write_key_table(row_count):
    """Write a key in which every fifth precision is the recall, and return its path."""
    rng, lines = random.Random(1), ["kind,tp,fp,fn,tn,precision,accuracy"]
    for row in range(row_count):
        tp, fp, fn, tn = (rng.randint(5, 500) for _ in range(4))
        precision, accuracy = tp / (tp + (fp if row % 5 else fn)), (tp + tn) / (tp + fp + fn + tn)
        lines.append(f"confusion-matrix,{tp},{fp},{fn},{tn},{precision:.3f},{accuracy}")
    return write_file(f"key-{row_count}.csv", "\n".join(lines))


def write_training_set(document_count):
    rng = random.Random(1)
    words = ["".join(rng.choices("abcdefgh", k=5)) for _ in range(2 * document_count)]
    train = [
        [" ".join(rng.choices(words, k=12)), "abc"[index % 3]] for index in range(document_count)
    ]
    given = f"given.train = {train}\ngiven.test = {train[0][0]!r}"
    return write_file(
        f"train-{document_count}.toml", f'[[question]]\nkind = "naive-bayes"\n{given}'
    )


def write_answer_sheet(record, student_count):
    """Write an answer sheet for `record`, and return its path.

    Half of the questions have a mistake, half of the values are rounded, and 5% are random.
    """
    rng, path = random.Random(1), Path(f"class-{student_count}-{len(record.papers)}.csv").resolve()
    with path.open("w", encoding="utf-8", newline="") as file:
        sheet = csv.writer(file)
        sheet.writerow(
            ["student", "paper", *(label for *_, label in record.papers[0].iterate_parts())]
        )
        for student in range(student_count):
            paper, cells = record.papers[student % len(record.papers)], []
            for item in paper.items:
                detectable = rng.choice(get_detectable_mistakes(item) or [NO_MISTAKE])
                mistake = rng.choice([NO_MISTAKE, detectable])
                answers = item.solver.get_mistaken_answers(mistake) if mistake else item.answers
                for value in (answers.get(part, "") for part in item.part_names):
                    should_round = (
                        is_constant(value) and not value.is_Integer and rng.random() < 0.5
                    )
                    typed = (
                        format_decimal(value, item.precision.get_decimal_places(value))
                        if should_round
                        else format_submitted_answer(value)
                    )
                    cells.append(typed if rng.random() > 0.05 else f"{rng.random():.3f}")
            sheet.writerow([student, paper.id, *cells])
    return path


def iter_typed_answers():
    """Yield (item, typed answer, whether the answer is correct)."""
    rng = random.Random(1)
    for _ in range(150):
        tp, fp = rng.randint(5, 90), rng.randint(5, 90)
        item = stepkey.solve("confusion-matrix", tp=tp, fp=fp, fn=3, ask="precision").item
        for numerator, is_correct in ((tp, True), (tp + rng.randint(2, 4), False)):
            value, denominator = numerator / (tp + fp) + 1e-12, tp + fp
            spellings = [
                f"{numerator}/{denominator}",
                rf"\frac{{{numerator}}}{{{denominator}}}",
                f"{value:.3f}",
                f"{value:.6f}",
                f"{value:.1%}",
            ]
            spellings += [
                f"{value:.3f}".replace(".", ","),
                f"{numerator}/({tp}+{fp}) = {value:.3f}",
            ]
            yield from ((item, spelling, is_correct) for spelling in spellings)
