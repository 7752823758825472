"""Reasons to skip a link that is false as parsed. A false positive costs more than a miss."""

import re

from sympy import Integer

from stepkey.errors import InputError
from stepkey.expressions.parser import parse_number
from stepkey.verification.notes.arithmetic import LOG_WITHOUT_BASE
from stepkey.verification.notes.cues import Cues
from stepkey.verification.notes.links import Link
from stepkey.verification.notes.sides import Side
from stepkey.verification.notes.statements import EQUALITY_SIGNS
from stepkey.verification.notes.tolerance import approximate_value, get_last_digit_unit
from stepkey.verification.notes.vocabulary import get_words

# 101(2) in binary, the recurring 0.1(6), the whole part [2.5], and a calculator's 200 + 15%.
_OTHER_NOTATION = re.compile(
    r"\d\((?:2|8|16)\) =|\.\d*\(\d+\)$|^\[[^][]*\] = -?\d+$|^[\d,]{2,} ?[-+] ?[\d.]+% = [\d.,]+$"
)
# Ratios between units: powers of ten, bits and bytes, and spans of time.
_CONVERSION_FACTORS = [
    *(Integer(10) ** power for power in (2, 3, 4, 6, 8, 9, 12)),
    *(bits * Integer(step) ** n for bits in (1, 8) for step in (1000, 1024) for n in range(5)),
    *map(Integer, (7, 12, 24, 60, 365, 3600, 86400)),
]


def find_skip_reason(link: Link, cues: Cues) -> str:
    """Return a wording id under [reason], or an empty string if `link` is unambiguous."""
    if (
        not (link.left.is_certain and link.right.is_certain)
        or link.relation.is_ambiguous
        or _has_ambiguous_constant(link)
    ):
        return "unclear"
    if LOG_WITHOUT_BASE.search(link.text):
        return "log"
    if link.after == "?" or cues.is_marked_false(link.relation):
        return "false"
    is_denied = link.sign not in EQUALITY_SIGNS and cues.is_in_sentence("denied", link.relation)
    if is_denied or link.left.is_hypothetical:
        return "false"
    if _is_unit_conversion(link):
        return "units"
    if _is_label(link):
        return "label"
    return "other_arithmetic" if _is_other_arithmetic(link, cues) else ""


def _has_ambiguous_constant(link: Link) -> bool:
    """Return whether π or e may be a variable, such as a proportion, a policy or an error."""
    if not re.search(r"π|e ?\^", link.text):
        return False
    expression, result = (
        (link.right, link.left) if link.left.is_literal else (link.left, link.right)
    )
    return result.text.isdigit() or (
        "π" in expression.text and len(re.findall(r"\d+", expression.text)) < 2
    )


def _is_unit_conversion(link: Link) -> bool:
    left, right = link.left, link.right
    if left.units:
        return not _are_units_consistent(left, right)
    if right.units.isdisjoint(get_words("typed.measures")):
        is_in_points = bool(right.units) and left.text.count("%") > 1 and "%" not in right.text
        return len(right.units) > 1 or is_in_points
    value, claimed, unit = (
        approximate_value(left.terms[0]),
        approximate_value(right.terms[0]),
        get_last_digit_unit(right.terms[0]) or 0,
    )
    scaled = (
        candidate
        for factor in _CONVERSION_FACTORS
        if factor != 1
        for candidate in (value * factor, value / factor)
    )
    return any(abs(candidate - claimed) <= min(unit, abs(claimed) / 10) for candidate in scaled)


def _are_units_consistent(left: Side, right: Side) -> bool:
    """Return whether the numbers alone must agree: 3 kg + 4 kg in kg, or 120 km / 2 h in km/h."""
    units = left.units | right.units
    if left.is_literal or not left.units.isdisjoint(get_words("typed.scales")):
        return left.units == right.units and left.is_literal
    if len(units) == 1:
        return bool(right.units) or bool(re.search("[/÷]", left.text))
    if any("/" in unit for unit in units):
        return len({part for unit in units for part in unit.split("/")}) == 2
    return units.isdisjoint(get_words("typed.measures")) and not re.search("[-+]", left.text)


def _is_after_noun(side: Side) -> bool:
    """Return whether `side` follows a noun, as in `Step 1`, and not `so` or `is`."""
    is_lead = side.word.lower() in get_words("typed.leads")
    return bool(side.word) and not (
        is_lead or side.word.endswith(tuple(get_words("typed.endings")))
    )


def _is_label(link: Link) -> bool:
    """Return whether `link` labels, ranks or enumerates instead of stating arithmetic."""
    left, right = link.left, link.right
    if link.sign not in EQUALITY_SIGNS:
        return _is_ranking(link)
    if left.is_literal and right.is_literal:
        return not _is_restatement(link)
    if link.follows_arithmetic:
        return False
    return _is_case_label(link) if left.is_literal else _is_range_or_proportion(link)


def _is_ranking(link: Link) -> bool:
    """Return whether `link` is a path or a version order: `File > 2 > 3`, `Python 3.10 > 3.9`."""
    left, right = link.left, link.right
    if left.tokens[0].in_math:
        return False
    if re.fullmatch(r"([1-9]\d*)\.\d+ . \1\.\d+", link.text):
        return _is_after_noun(left) and len(left.text) != len(right.text)
    is_path = link.before not in ("", *EQUALITY_SIGNS) and not link.follows_arithmetic
    is_loose = right.text.isdigit() and (is_path or not link.relation.follows_space)
    return left.text.isdigit() and (_is_after_noun(left) or is_loose)


def _is_restatement(link: Link) -> bool:
    """Return whether `link` restates a value: `0.63 = 63%`, not `1 = 5 stars` or `20% = 40`."""
    left, right = link.left, link.right
    if link.follows_arithmetic:
        return not right.units or left.units == right.units
    if link.sign == "≈" and "." in left.text and "." in right.text and "%" not in link.text:
        return not (right.units or _is_after_noun(left))
    decimals = [side for side in (left, right) if "%" not in side.text]
    if len(decimals) != 1 or _is_after_noun(left) or (decimals[0] is right and right.units):
        return False
    return bool(re.fullmatch(r"0?\.\d+", decimals[0].text))


def _is_case_label(link: Link) -> bool:
    """Return whether `link.left` is a label: `Step 1 = 3 × 4`, `row 2 = 2 − 1`, `20% = 2 × 20`."""
    left = link.left
    is_integer = left.text.strip("()").isdigit()
    if link.before and (
        link.before not in EQUALITY_SIGNS or (is_integer and not left.tokens[0].in_math)
    ):
        return True
    if _is_after_noun(left) and (is_integer or left.word.isascii()):
        return True
    is_share = "%" in left.text and approximate_value(link.right.terms[0]) > 1
    return is_share or bool(left.units) or left.text[0] == "(" or left.text == "0"


def _is_range_or_proportion(link: Link) -> bool:
    """Return whether `link` has a range, score, proportion or shape.

    Examples: `pages 10-20 = 11`, `3-1 = 3 points`, `80/20 = 80%`, `1/4 = 25 people`, `(3×5)`.
    """
    left, right = link.left, link.right
    value, claimed = approximate_value(left.terms[0]), approximate_value(right.terms[0])
    if re.fullmatch(r"\(\d+ ?× ?\d+\)", right.text):
        return True
    if link.before:
        return False
    split = re.fullmatch(r"(\d+)/(\d+) = \1%", link.text)
    if split and int(split[1]) + int(split[2]) == 100:
        return True
    if re.fullmatch(r"\d+ - \d+", left.text) and value < 0 <= claimed and right.units:
        return True
    if re.fullmatch(r"[\d.]+%?-[\d.]+%?", left.text) and not left.tokens[0].in_math:
        is_named = _is_after_noun(left) and left.word.isascii()
        return bool(value < 0 <= claimed or is_named or right.units)
    is_share = bool(re.fullmatch(r"\d+/\d+", left.text)) and value < 1 < claimed
    return is_share and bool(right.units or _is_after_noun(left)) and "%" not in right.text


def _is_other_arithmetic(link: Link, cues: Cues) -> bool:
    """Return whether `link` may use modular or Boolean arithmetic, another base or integer
    division.
    """
    if _OTHER_NOTATION.search(link.text):
        return True
    if re.search(r"[.%]", link.text) or link.sign not in (*EQUALITY_SIGNS, "≠"):
        return False
    if re.fullmatch(r"[^\d/-]*(?:[01][^\d/-]+)+[01]\)?", link.text):  # Such as 1 + 1 = 0.
        return True
    if not re.search("[2-9]", link.text) and _is_true_in_binary(link):
        return True
    if re.search("[/÷]", link.left.text) and link.right.text.isdigit():
        excess = approximate_value(link.left.terms[0]) - approximate_value(link.right.terms[0])
        may_round_up = bool(link.right.units) or cues.is_in_sentence("rounding", link.relation)
        if 0 < excess < 1 < approximate_value(link.left.terms[0]) or (
            may_round_up and -1 < excess < 0
        ):
            return True
    return cues.is_nearby("other_arithmetic", link.relation)


def _is_true_in_binary(link: Link) -> bool:
    try:
        left, right = (
            parse_number(re.sub(r"[01]+", lambda digits: str(int(digits[0], 2)), side.text))
            for side in (link.left, link.right)
        )
    except InputError:
        return False
    return bool(left == right)
