"""Normalizes coefficients in a math sketch: x² − 3x instead of 1x² + −3x."""

import re
from collections.abc import Mapping

from sympy import Rational

from stepkey.problem.blocks import Inline

_COEFFICIENT = re.compile(
    r"(?P<sign>^|[-−+=(])\s*\{(?P<name>\w+)\}(?!\s*(?:\^|//))(?=(?P<before>\s*[abtxyz(](?![a-z]))?)"
)


def normalize_coefficients(
    sketch: str, args: Mapping[str, Inline]
) -> tuple[str, Mapping[str, Inline]]:
    """Return `sketch` with signs merged and unit coefficients omitted, and its arguments.

    The arguments are `args` plus the absolute value of each coefficient, as `<name>.size`.
    """
    magnitudes: dict[str, Inline] = {}

    def replace_coefficient(match: re.Match[str]) -> str:
        value, sign = args.get(match["name"]), match["sign"]
        if not isinstance(value, (int, Rational)):
            return match[0]
        if value < 0:
            sign = {"+": "-", "-": "+", "−": "+"}.get(sign, f"{sign} -")
        placeholder = f"{match['name']}.size"
        magnitudes[placeholder] = abs(value)
        return sign if match["before"] and abs(value) == 1 else f"{sign} {{{placeholder}}}"

    return _COEFFICIENT.sub(replace_coefficient, sketch), {**args, **magnitudes}
