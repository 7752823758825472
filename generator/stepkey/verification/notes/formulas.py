"""Checks a named formula against the kind's solution by evaluating both on sample data."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import replace
from functools import partial
from itertools import pairwise

from sympy import Expr, Rational

from stepkey import wording
from stepkey.document.notations import UNICODE
from stepkey.expressions.printing import TermPrinter
from stepkey.expressions.values import approximate_rational, is_constant
from stepkey.grading.verdicts import Verdict
from stepkey.problem.item import ExamItem
from stepkey.problem.trace import SolutionTrace
from stepkey.verification.notes.arithmetic import parse_terms
from stepkey.verification.notes.cues import Cues
from stepkey.verification.notes.definitions import Definition
from stepkey.verification.notes.findings import Finding
from stepkey.verification.notes.names import CELLS, MEANS, TOTALS
from stepkey.verification.notes.samples import (
    COUNT_LETTERS,
    Sample,
    get_matrix_samples,
    iter_interpretations,
)
from stepkey.verification.notes.statements import (
    flatten_tokens,
    format_display,
    group_fraction_operands,
    is_binary,
)
from stepkey.verification.notes.tokens import Token, TokenCategory
from stepkey.verification.notes.tolerance import approximate_value
from stepkey.verification.notes.vocabulary import find_stem, get_words, is_korean

MAX_FORMULA_TOKENS = 120
MAX_VARIABLES = 8
TOLERANCE = Rational(1, 10**6)  # Accepts an epsilon such as 1e-9 in a denominator.
_MISTYPED_CELL = re.compile(r"[TFPN]{2}", re.IGNORECASE)
_IMPLICIT_PRODUCT = re.compile(r"PR|RP|pr|rp|[a-d]{2,4}|[u-z]{2,3}|([a-z]\d){2,}")
_FORMULA_CONSTANT = re.compile(r"[12](\.0)?|0?\.5|100|1e-\d+")


def _tag_variables(tokens: Sequence[Token]) -> list[Token]:
    """Return `tokens` with a `name_id` on each variable: `2ab` has two, and `x_1` is one."""
    result: list[Token] = []
    for index, token in enumerate(tokens):
        previous = result[-1] if result else None
        if previous and previous.text == "_" and len(result) > 1 and result[-2].name_id:
            result.pop()
            indexed = f"{result[-1].text}_{format_display([token])}"
            result[-1] = replace(result[-1], text=indexed, name_id=indexed)
        elif token.children:
            result.append(replace(token, children=_tag_variables(token.children)))
        elif index and _is_multiplication_sign(tokens[index - 1 : index + 2]):
            result.append(replace(token, category=TokenCategory.OPERATOR, text="*"))
        elif token.category is not TokenCategory.WORD or token.name_id or not token.text.isascii():
            result.append(token)
        elif _MISTYPED_CELL.fullmatch(token.text) or re.fullmatch(r"[a-zA-Z]\d?", token.text):
            result.append(replace(token, name_id=token.text))
        elif _IMPLICIT_PRODUCT.fullmatch(token.text):
            letters = re.findall(r".\d?", token.text)
            result += [
                replace(token, text=letter, name_id=letter, follows_space=False)
                for letter in letters
            ]
        else:
            result.append(token)
    return result


def _is_multiplication_sign(window: Sequence[Token]) -> bool:
    """Return whether the middle of the three tokens in `window` is an x that denotes ×."""
    if len(window) < 3 or window[1].text not in ("x", "X") or any(map(is_binary, window)):
        return False
    return window[1].follows_space == window[2].follows_space and window[2].text != "_"


def _is_formula_token(token: Token) -> bool:
    if token.children:
        return token.text != "⟦" and all(map(_is_formula_token, token.children))
    return bool(token.name_id) or token.category in (
        TokenCategory.NUMBER,
        TokenCategory.OPERATOR,
        TokenCategory.FUNCTION,
    )


def _extract_formula(side: Sequence[Token]) -> list[Token]:
    """Return the formula that `side` starts with, or no tokens if its end is ambiguous."""
    tokens = _tag_variables(side)
    end = next(
        (index for index, token in enumerate(tokens) if not _is_formula_token(token)), len(tokens)
    )
    if end and tokens[end:]:
        word = tokens[end]
        if word.category is TokenCategory.WORD and not word.in_math:
            is_prose = (
                not word.follows_space
                if is_korean(word.text)
                else word.text in get_words("typed.leads")
            )
            is_end = (is_prose or tokens[end - 1].children) and not find_stem(
                "typed.binders", word.text
            )
        else:
            is_end = word.text == "(" and word.follows_space and not is_binary(tokens[end - 1])
        return tokens[:end] if is_end else []
    return tokens[:end]


def _substitute_values(tokens: Sequence[Token], values: Mapping[str, Expr]) -> list[Token]:
    def substitute_token(token: Token) -> Token:
        if not token.name_id:
            return replace(token, children=_substitute_values(token.children, values))
        number = Token(
            TokenCategory.NUMBER, str(approximate_rational(values[token.name_id])), token.line
        )
        return Token(TokenCategory.GROUP, "{", token.line, token.follows_space, children=[number])

    return [substitute_token(token) for token in tokens]


def _evaluate_formula(formula: Sequence[Token], samples: Sequence[Sample]) -> list[list[Rational]]:
    """Return, for each reading of `formula`, its value on each sample."""
    terms_by_sample = [parse_terms(_substitute_values(formula, values)) for _, values in samples]
    return [
        [approximate_value(term) for term in reading]
        for reading in zip(*terms_by_sample, strict=False)
    ]


def _matches_step(
    readings: Sequence[Sequence[Rational]], traces: Sequence[SolutionTrace], part: str
) -> bool:
    """Return whether a reading equals step `part` in every trace, as a ratio or a percentage."""
    targets = [trace.steps[part].result if part in trace.steps else None for trace in traces]
    return any(
        all(
            is_constant(target) and abs(value - scale * approximate_rational(target)) <= TOLERANCE
            for value, target in zip(values, targets, strict=True)
        )
        for values in readings
        for scale in (1, 100)
    )


def check_formula(definition: Definition, cues: Cues) -> Finding | None:
    """Return the finding for `definition`, or None if it has an unknown name or is ambiguous."""
    formula = _extract_formula(definition.formula[:MAX_FORMULA_TOKENS])
    variables = list(
        dict.fromkeys(token.name_id for token in flatten_tokens(formula) if token.name_id)
    )
    if not (0 < len(variables) <= MAX_VARIABLES and _is_checkable(formula)):
        return None
    part = definition.name.name_id
    part = "f_beta" if part == "f1" and "beta" in variables else part
    build_finding = partial(_build_finding, definition, formula, part)
    evaluations = [
        (samples, _evaluate_formula(formula, samples))
        for samples in iter_interpretations(part, variables)
    ]
    evaluations = [(samples, readings) for samples, readings in evaluations if readings]
    for samples, readings in evaluations:
        if _matches_step(readings, [sample.item.trace for sample in samples], part):
            return build_finding(samples[0].item, Verdict.CORRECT)
    if cues.is_marked_false(formula[0]) or (part not in MEANS and _has_data(formula, variables)):
        return None
    if not evaluations:
        is_mistyped = part not in MEANS and _has_mistyped_cell(variables)
        return build_finding(get_matrix_samples()[0].item, Verdict.WRONG) if is_mistyped else None
    samples, readings = evaluations[-1] if part in MEANS else evaluations[0]
    mistake = _find_formula_mistake(formula, samples, readings, part)
    is_claim = definition.is_certain and not cues.is_in_sentence("supposed", formula[0])
    if mistake or (
        is_claim and (part not in MEANS or _is_mean_of_variables(formula, samples[0].values, part))
    ):
        return build_finding(samples[0].item, Verdict.WRONG, mistake)
    return None


def _is_checkable(formula: Sequence[Token]) -> bool:
    """Return whether `formula` is within the token limit and more than a sum or product."""
    if any(token.name_id in TOTALS and following.name_id for token, following in pairwise(formula)):
        return False  # "total predicted positives" is no product.
    pieces = list(flatten_tokens(formula))
    return len(pieces) < MAX_FORMULA_TOKENS and any(
        token.text in ("/", "÷", "-", "^") or token.category is TokenCategory.FUNCTION
        for token in pieces
    )


def _has_data(formula: Sequence[Token], variables: Sequence[str]) -> bool:
    """Return whether `formula` contains a problem's numbers, and so is not a general formula."""
    numbers = (
        token.text for token in flatten_tokens(formula) if token.category is TokenCategory.NUMBER
    )
    return len(variables) < 2 or not all(map(_FORMULA_CONSTANT.fullmatch, numbers))


def _has_mistyped_cell(variables: Sequence[str]) -> bool:
    """Return whether `variables` has a misspelled matrix cell, such as TF in TP/(FP+TF)."""
    unknown_names = [name for name in variables if name not in CELLS]
    return 0 < len(unknown_names) < len(variables) and all(
        map(_MISTYPED_CELL.fullmatch, unknown_names)
    )


def _find_formula_mistake(
    formula: Sequence[Token], samples: Sequence[Sample], readings: list[list[Rational]], part: str
) -> str | None:
    """Return the id of the mistake that reproduces `readings`, or None."""
    items = [item for item, _ in samples]
    for mistake in items[0].trace.steps[part].mistakes:
        if _matches_step(readings, [item.solver.replay([mistake]) for item in items], part):
            return mistake
    regrouped_readings = _evaluate_formula(group_fraction_operands(formula), samples)
    return (
        "brackets"
        if _matches_step(regrouped_readings, [item.trace for item in items], part)
        else None
    )


def _is_mean_of_variables(formula: Sequence[Token], values: Mapping[str, Expr], part: str) -> bool:
    """Return whether `formula` is a mean of its variables, not of terms such as 2x and 3y².

    Such a mean is symmetric and homogeneous of degree 1.
    """
    used = {token.name_id for token in flatten_tokens(formula)}
    names = [name for name in values if name in used and name not in COUNT_LETTERS]
    if set(names) <= set(MEANS):
        return True
    if part == "hm" and len(names) == 2 and not re.search(r"[3-9^]", format_display(formula)):
        return True
    if any(
        previous.category is TokenCategory.NUMBER and token.name_id
        for previous, token in pairwise(flatten_tokens(formula))
    ):
        return False
    rotated = dict(zip(names, [values[name] for name in names[1:] + names[:1]], strict=True))
    doubled = {name: 2 * values[name] for name in names}
    readings = (
        parse_terms(_substitute_values(formula, {**values, **overrides}))
        for overrides in ({}, rotated, doubled)
    )
    baseline, *others = (approximate_value(terms[0]) if terms else 0 for terms in readings)
    return bool(abs(others[0] - baseline) + abs(others[1] - 2 * baseline) <= TOLERANCE)


def _build_finding(
    definition: Definition,
    formula: Sequence[Token],
    part: str,
    item: ExamItem,
    verdict: Verdict,
    mistake: str | None = None,
) -> Finding:
    symbols = wording.get_section(item.kind.get_wording(wording.DEFAULT_LANGUAGE), "symbol")
    term, name = item.trace.steps[part].term, definition.name.text
    assert term
    claimed, expected = format_display(formula), TermPrinter(UNICODE, symbols).format_inline(term)
    text, correction = f"{name} = {claimed}", f"{name} = {expected}"
    line, kind = formula[0].line, item.kind.name
    return Finding(
        line, text, claimed, expected, verdict, mistake, correction=correction, kind=kind
    )
