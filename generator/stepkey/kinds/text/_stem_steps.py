"""Builds the blocks that state Porter's rules and show their application to a word."""

from collections.abc import Iterable, Iterator
from itertools import groupby

from stepkey.kinds.text._porter import (
    REPAIR,
    STEPS,
    Rule,
    RuleMatch,
    compute_measure,
    get_cv_runs,
    trace_rules,
)
from stepkey.kinds.text._word_distractors import list_stem_distractors
from stepkey.problem import Block, Sentences, SolutionTrace, Step, Table, Text
from stepkey.problem.blocks import Inline

_CONDITIONS_WITHOUT_MEASURE = ("always", "vowel", "double")


def describe_porter_rules(words: Iterable[str]) -> Iterator[Block]:
    """Yield the rules of each step in which a suffix of one of `words` matches."""
    matched_steps = {match.step for word in words for match in trace_rules(word)}
    matched_steps |= {REPAIR} if "1b" in matched_steps else set()
    if matched_steps:
        notes = ["order", "measure"]
        if matched_steps & {REPAIR, "5a"}:
            notes.append("short")
        if matched_steps != set(STEPS):
            notes.append("others")
        yield Sentences([Text(f"porter.{note}") for note in notes])
    for step in filter(matched_steps.__contains__, STEPS):
        groups = groupby(STEPS[step], key=lambda rule: rule.condition)
        cases = [
            Text(f"porter.if.{condition}", rules=_format_rules(list(rules)))
            for condition, rules in groups
        ]
        yield Sentences(
            [Text("porter.repair" if step == REPAIR else "porter.head", n=step), *cases]
        )


def _format_rules(rules: list[Rule]) -> Inline:
    if not any(rule.replacement for rule in rules):
        return Text("porter.remove", suffixes=[f"-{rule.suffix}" for rule in rules])
    return [_format_rule(rule) for rule in rules]


def _format_rule(rule: Rule) -> Inline:
    if not rule.suffix:
        return Text("porter.add", letters=f"-{rule.replacement}")
    if not rule.replacement:
        return Text("porter.remove", suffixes=f"-{rule.suffix}")
    return f"{rule.suffix}\xa0→\xa0{rule.replacement}"


def record_stem(trace: SolutionTrace, word: str, stem: str, is_word_offered: bool = False) -> Step:
    """Record `stem` as the stem of `word`. `is_word_offered` makes `word` a required option."""
    step = trace.fact(("stem", word), stem).show(lambda: _build_rule_table(word))
    step.with_distractors(
        lambda: list_stem_distractors(word), required=[word] if is_word_offered else []
    )
    if stem == word:
        return step.tell("kept")
    return step.tell("" if stem else "vanished")


def _build_rule_table(word: str) -> Iterator[Block]:
    header = [Text(f"porter.{name}") for name in ("step", "rule", "front", "m", "test", "word")]
    if matches := trace_rules(word):
        yield Table(header, [_build_row(match) for match in matches])


def _build_row(match: RuleMatch) -> list[Inline]:
    condition = match.rule.condition
    base = f"{match.base}l" if condition == "final_l" else match.base
    m = compute_measure(base)
    measure_cells: list[Inline] = [f"{base} ({get_cv_runs(base)})" if base else "–", m]
    if condition in _CONDITIONS_WITHOUT_MEASURE:
        measure_cells = [base or "–", "–"]
    elif condition == "final_e":
        condition = ("m0", "short_e", "m1")[min(m, 2)]
    elif condition == "final_l" or (condition == "m1_st" and m < 2):
        condition = "m1"
    condition_text = Text(f"porter.{'met' if match.is_applied else 'unmet'}.{condition}")
    return [match.step, _format_rule(match.rule), *measure_cells, condition_text, match.result]
