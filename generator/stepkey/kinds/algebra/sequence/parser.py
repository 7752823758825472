"""Parses conditions such as `a2 + a4 = 30`, `S_5 = 40` and `a(n+1) = 2a(n)`."""

import re

from stepkey.expressions.parser import parse_chain
from stepkey.expressions.terms import replace_leaves
from stepkey.kinds.algebra.sequence.conditions import Condition, IndexedSymbol, get_symbol
from stepkey.problem import Chain, InputError

ELLIPSES = ("...", "…", "⋯", r"\cdots", r"\ldots", r"\dots")
MAX_ELIDED_TERMS = 100  # Terms in a1 + a2 + ⋯ + a10.

_SUBSCRIPTS = str.maketrans("₀₁₂₃₄₅₆₇₈₉ₙ₊₋", "0123456789n+-")
_INFINITY = r"∞|\\infty|inf(?:inity|ty)?|oo"
_INDEX = rf"\d{{1,15}}|(?:[1-9]\s*)?n(?:\s*[-+]\s*\d{{1,2}})?|{_INFINITY}"
_INDEXED = re.compile(
    rf"(?<![\\b-zB-Z])([aAuUtTsS])_?(?:[({{\[]\s*({_INDEX})\s*[)}}\]]|(\d{{1,15}}|n|{_INFINITY}))"
)
_TERM = r"a_?(?:[({]\d{1,15}[)}]|\d{1,15})"
_ELIDED = re.compile(
    rf"(?:{_TERM}\s*\+\s*){{2,9}}(?:{'|'.join(map(re.escape, ELLIPSES))})\s*\+\s*{_TERM}"
)
_RELATIONS = set("=≠<≤>≥")


def parse_condition(text: str, letter: str, n: int | None) -> Condition:
    """Return the condition in `text`. Raise `InputError` if it is invalid.

    `letter` is d or r. `n` is the given position, which is substituted into a condition such as
    `S_n = 40` that cannot hold for every n.
    """
    indexed: dict[str, IndexedSymbol] = {}

    def register_symbol(match: re.Match[str]) -> str:
        position, is_sum = _extract_position(match), match[1] in "sS"
        if not position.strip("0") or (position == "∞" and not is_sum):
            raise InputError("bad_position", value=position)
        name = f"{'S' if is_sum else 'a'}{position}".translate(str.maketrans("+-∞", "pmi"))
        indexed[name] = IndexedSymbol(position, is_sum)
        return f" {name} "

    expanded = re.sub(r"([₀-₉ₙ₊₋]+)", lambda m: f"({m[1].translate(_SUBSCRIPTS)})", text)
    expanded = re.sub(r"(?<=\d)(?=[adnr]\b)", " ", _ELIDED.sub(_expand_ellipsis, expanded))
    rewritten = _INDEXED.sub(register_symbol, expanded)
    rewritten = re.sub(r"([^=:]+):([^=:]+)", r"(\1)/(\2)", rewritten)  # a3 : a5 = 1 : 4
    try:
        parsed = parse_chain(rewritten, names=[*indexed, "a", letter, "n"])
    except InputError as error:
        # A syntax error would quote the rewritten text instead of the input.
        raise (
            InputError("not_a_condition", text=text) if "near" in error.details else error
        ) from None
    terms = (
        replace_leaves(term, lambda leaf: indexed.get(get_symbol(leaf), leaf))
        for term in parsed.terms
    )
    condition = Condition(text, Chain(tuple(terms), parsed.relations))
    if not (parsed.relations and set(parsed.relations) <= _RELATIONS and condition.names):
        raise InputError("not_a_condition", text=text)
    if condition.is_rule and len(condition.names) == 1 and "=" in parsed.relations:
        if n:
            return parse_condition(
                _INDEXED.sub(lambda m: _substitute_position(m, n), expanded), letter, None
            )
        if not condition.end_condition:
            raise InputError("which_position", text=text)
    if not condition.is_rule and any(name.symbol == "n" for name in condition.names):
        raise InputError("which_position", text=text)
    return condition


def _extract_position(match: re.Match[str]) -> str:
    return re.sub(_INFINITY, "∞", re.sub(r"\s", "", match[2] or match[3]))


def _substitute_position(match: re.Match[str], n: int) -> str:
    return f"{match[1]}{max(IndexedSymbol(_extract_position(match)).resolve_position(n), 0)}"


def _expand_ellipsis(match: re.Match[str]) -> str:
    """Return a1 + a3 + ⋯ + a9 with every term, if its positions increase in equal steps."""
    *listed, last = map(int, re.findall(r"\d+", match[0]))
    positions = range(listed[0], last + 1, max(listed[1] - listed[0], 1))
    if list(positions[: len(listed)]) != listed or last not in positions[len(listed) :]:
        return match[0]
    if len(positions) > MAX_ELIDED_TERMS:
        raise InputError(
            "too_many", count=(last - listed[0]) // positions.step + 1, most=MAX_ELIDED_TERMS
        )
    return " + ".join(f"a{position}" for position in positions)
