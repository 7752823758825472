"""Units of measurement: separates them from a typed number, and converts between them."""

import re
import tomllib
import unicodedata
from collections import Counter
from functools import cache, lru_cache
from typing import NamedTuple

from sympy import Expr, Rational, S

from stepkey.answers.phrases import get_phrases
from stepkey.wording import TEMPLATE_DIRECTORY

MAX_UNIT_LENGTH = 40
# As in "2290 emails", but not a word that would change the number, as in "2 thirds".
_PLURAL_NOUN = re.compile(
    r"(?!halves|thirds|quarters|hundreds|thousands|dozens|\w*(?:ths|llions))[a-z]{3,}s"
)
_UNIT_START = re.compile(r"(?<=[\d)}π¼-¾⅐-⅞])(?:\s|\\[,; ])*(?=[^\W\d]|[$€£₩¢°℃㎀-㏟(\\])")
_CURRENCY_PREFIX = re.compile(
    r"((?:.*[=≈:])?\s*[-−]?)\s*(\\\$|\$(?!.*\$)|[€£₩]|usd|eur|gbp|krw)\s*([-−]?[\d.(].*)",
    re.IGNORECASE | re.DOTALL,
)
_LATEX_MARKUP = re.compile(r"\\(?:text|mathrm|[,; ])|[{}]|\\(?=\$)")
_POWER_WORDS = {"square ": 2, "sq ": 2, "sq. ": 2, "제곱": 2, "cubic ": 3, "세제곱": 3}
_POWER_SUFFIXES = {"^2": 2, "2": 2, " squared": 2, "^3": 3, "3": 3, " cubed": 3}


class BaseUnit(NamedTuple):
    symbol: str
    dimension: str
    factor: Expr  # In the dimension's first unit.


class Unit(NamedTuple):
    """A product of powers of base units. With none, it is a noun that is counted."""

    text: str
    powers: tuple[tuple[BaseUnit, int], ...] = ()

    @property
    def dimensions(self) -> dict[str, int]:
        exponents = Counter[str]()
        for base_unit, exponent in self.powers:
            exponents[base_unit.dimension] += exponent
        return {dimension: exponent for dimension, exponent in exponents.items() if exponent}

    @property
    def factor(self) -> Expr:
        factor = S.One
        for base_unit, exponent in self.powers:
            factor *= base_unit.factor**exponent
        return factor


@cache
def _load_unit_table() -> tuple[dict[str, BaseUnit], dict[str, str]]:
    """Return the base units by spelling, and the abbreviations of compound units."""
    table = tomllib.loads((TEMPLATE_DIRECTORY / "data" / "units.toml").read_text("utf-8"))
    abbreviations = table.pop("abbreviations")
    base_units = {
        spelling: BaseUnit(symbol, dimension, Rational(factor))
        for dimension, units in table.items()
        for symbol, (factor, spellings) in units.items()
        for spelling in (symbol, *spellings.split(", "))
    }
    return base_units, abbreviations


@lru_cache(maxsize=1024)
def parse_unit(text: str) -> Unit | None:
    """Return the unit that `text` spells, such as `km/h`, `m²` or `emails`, or else None."""
    cleaned = " ".join(_LATEX_MARKUP.sub(" ", text).split()).removesuffix(".")
    cleaned = re.sub(r"^\((.*)\)$", r"\1", cleaned).strip()
    name = unicodedata.normalize("NFKC", cleaned).lower().replace(" ^", "^").replace("^ ", "^")
    numerator, *denominators = re.split(
        r"\s*[/∕]\s*| per | an? ", _load_unit_table()[1].get(name, name)
    )
    powers = [_parse_power(factor) for factor in (numerator, *denominators)]
    if None in powers:
        return None
    return Unit(
        cleaned,
        tuple(
            (base_unit, -exponent if index else exponent)
            for index, factors in enumerate(powers)
            for base_unit, exponent in factors or ()
        ),
    )


def _parse_power(text: str) -> list[tuple[BaseUnit, int]] | None:
    """Return the one power that `text` spells, an empty list for a counted noun, or None."""
    base_units = _load_unit_table()[0]
    spellings = [(text, 1)]
    spellings += [(text.removeprefix(word), exponent) for word, exponent in _POWER_WORDS.items()]
    spellings += [(text.removesuffix(end), exponent) for end, exponent in _POWER_SUFFIXES.items()]
    for spelling, exponent in spellings:
        if spelling in base_units:
            return [(base_units[spelling], exponent)]
    return [] if text in get_phrases("counters") or _PLURAL_NOUN.fullmatch(text) else None


def split_unit(text: str) -> tuple[str, Unit | None]:
    """Return `text` without its unit, which follows the number or is a currency before it."""
    if currency := _CURRENCY_PREFIX.fullmatch(text):
        number, suffix = split_unit(currency[1] + currency[3])
        return number, suffix if suffix and suffix.powers else parse_unit(currency[2])
    if hourly := re.fullmatch(r"시속\s*(.+)", text):
        return split_unit(f"{hourly[1]}/h")
    if text.startswith("$") and text.endswith("$") and len(text) > 2:
        return split_unit(text.strip("$"))
    for start in _UNIT_START.finditer(text, max(len(text) - MAX_UNIT_LENGTH, 0)):
        if unit := parse_unit(text[start.end() :]):
            return text[: start.start()], unit
    return text, None


@lru_cache(maxsize=64)
def find_mentioned_units(text: str) -> frozenset[BaseUnit]:
    """Return the base units that `text` names. A one-letter symbol counts only after a value."""
    base_units, abbreviations = _load_unit_table()
    text = unicodedata.normalize("NFKC", text).lower()
    text = re.sub(r"[a-z]+", lambda word: abbreviations.get(word[0], word[0]), text)
    text = re.sub(r"\$([^$\d\s{][^$]*)\$", r" \1 ", text)  # The delimiters of inline math.

    def build_pattern(spelling: str) -> str:
        escaped = re.escape(spelling)
        if len(spelling) == 1 and spelling.isalpha():
            return rf"(?:[\d}}/(]|\bin) ?{escaped}(?![a-z])"
        return rf"(?<![a-z]){escaped}(?![a-z])" if spelling[0].isalpha() else escaped

    return frozenset(
        unit for spelling, unit in base_units.items() if re.search(build_pattern(spelling), text)
    )
