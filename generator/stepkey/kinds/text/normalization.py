"""Normalizing tokens, so that different spellings of a word become one type."""

from collections.abc import Iterator, Sequence
from dataclasses import field
from functools import partial
from itertools import accumulate
from typing import Annotated

from stepkey.kinds._data import load_data
from stepkey.kinds._words import tokenize_text
from stepkey.kinds.text._listing import build_truncated_table, format_tokens
from stepkey.kinds.text._normal_forms import ARROW, apply_rule, parse_rules
from stepkey.kinds.text._passages import expand_template
from stepkey.kinds.text._stem_steps import describe_porter_rules
from stepkey.problem import (
    NO_UNITS,
    Block,
    Form,
    Givens,
    Kind,
    Label,
    Many,
    Passage,
    Quote,
    RandomSource,
    Sentences,
    SequenceType,
    SolutionTrace,
    Text,
    WordType,
)
from stepkey.problem.givens import ParsedBy

SETTINGS = ("travel", "jobs", "shop")
DEFAULT_RULES = ("lowercase", "periods", "hyphens", "accents")
DEFAULT_STOP_WORDS = ("a", "an", "and", "for", "in", "of", "the", "to")
RULES_BY_FORM = {
    "case": ("lowercase", "periods"),
    "spelling": DEFAULT_RULES,
    "order": ("possessives", "stop_words", "periods", "lowercase"),
}
ALL_PARTS = "tokens types_before types_after"
SKIP_MISTAKES = {"lowercase": "kept_case", "periods": "kept_periods", "accents": "kept_accents"}


class NormalizationGivens(Givens):
    """A text and the normalization rules to apply to its tokens, in order."""

    text: Passage
    rules: Annotated[list[str], ParsedBy(parse_rules)] = field(
        default_factory=lambda: [*DEFAULT_RULES]
    )
    stop_words: Many[Label] | None = None

    @property
    def effective_stop_words(self) -> Sequence[str]:
        return self.stop_words or DEFAULT_STOP_WORDS

    @property
    def ordered_rules(self) -> list[str]:
        """The rules, followed by stop word removal if `stop_words` is given without its rule."""
        needs_stop_word_rule = self.stop_words and "stop_words" not in self.rules
        return [*self.rules, "stop_words"] if needs_stop_word_rule else self.rules

    def check(self) -> None:
        required = ["text"] if self.stop_words else ["text", "rules"]
        self.need(*required)


def pose(givens: NormalizationGivens) -> Iterator[Block]:
    yield from (Text("pose.text"), Quote(givens.text), Text("pose.tokens"))
    for number, rule in enumerate(givens.ordered_rules, 1):
        old, is_pair, new = rule.partition(ARROW)
        description = Text(
            f"rule.{'replace' if is_pair else rule}",
            words=givens.effective_stop_words,
            old=old,
            new=new,
        )
        yield Sentences([Text("pose.rule", n=number), description])
    if "stem" in givens.ordered_rules:
        histories = compute_histories(
            tokenize_text(givens.text, abbreviations=True),
            givens.ordered_rules,
            givens.effective_stop_words,
        )
        yield from describe_porter_rules(
            history[givens.ordered_rules.index("stem")].lower() for history in histories.values()
        )


def solve(trace: SolutionTrace, givens: NormalizationGivens) -> None:
    before = tokenize_text(givens.text, abbreviations=True)
    rules = [
        rule
        for rule in givens.ordered_rules
        if not (rule in SKIP_MISTAKES and trace.slip(SKIP_MISTAKES[rule]))
    ]
    if "stop_words" in rules[:-1] and trace.slip("stop_words_last"):
        rules.sort(key=lambda rule: rule == "stop_words")
    pieces = before
    if "hyphens" in rules and trace.slip("split_at_hyphens"):
        pieces = split_tokens("-", pieces)
    if "periods" in rules and trace.slip("split_at_periods"):
        pieces = split_tokens(".", pieces)
    histories = compute_histories(pieces, rules, givens.effective_stop_words)
    normalized = (histories[token][-1] for token in pieces)
    after = tuple(token for token in normalized if token)

    tokens = trace.fact("tokens", after).show(lambda: build_rule_blocks(histories, after))
    tokens.with_type(SequenceType(WordType(is_case_sensitive=True)))
    folded_type_count = len({token.lower() for token in before})
    types_before = trace.count("types_before", len(set(before)), folded_too_early=folded_type_count)
    types_before.show(lambda: [Quote(format_tokens(list(dict.fromkeys(before))))])
    types_after = trace.count(
        "types_after", len(set(tokens.items)), counted_tokens=len(tokens.items)
    )
    types_after.using(tokens).tell("same" if len(set(after)) == len(histories) else "").show(
        lambda: build_type_blocks(histories)
    )


def split_tokens(separator: str, tokens: list[str]) -> list[str]:
    return [piece for token in tokens for piece in token.split(separator) if piece]


def compute_histories(
    tokens: list[str], rules: list[str], effective_stop_words: Sequence[str]
) -> dict[str, list[str]]:
    """Return, for each type in `tokens`, its original form and its form after each rule."""
    apply = partial(apply_rule, stop_words=set(effective_stop_words))
    return {token: [*accumulate(rules, apply, initial=token)] for token in dict.fromkeys(tokens)}


def build_rule_blocks(histories: dict[str, list[str]], after: tuple[str, ...]) -> Iterator[Block]:
    """Yield a table of the rules that changed each type, then the normalized tokens `after`."""
    rows = []
    for token, history in histories.items():
        rule_numbers = [
            number for number in range(1, len(history)) if history[number] != history[number - 1]
        ]
        if rule_numbers:
            rows.append((token, rule_numbers, history[-1] or Text("removed")))
    yield from build_truncated_table("token by_rules becomes", rows)
    yield Quote(format_tokens(after))


def build_type_blocks(histories: dict[str, list[str]]) -> Iterator[Block]:
    """Yield a table of the types that normalization merged, then all resulting types."""
    classes: dict[str, list[str]] = {}
    for token, history in histories.items():
        classes.setdefault(history[-1], []).append(token)
    classes.pop("", None)
    merged = [(form, format_tokens(tokens)) for form, tokens in classes.items() if len(tokens) > 1]
    yield from build_truncated_table("form_after spellings", merged)
    yield Quote(format_tokens(list(classes)))


def sample_text(form_name: str, rng: RandomSource, setting: str) -> NormalizationGivens:
    data = load_data("normalization")[setting]
    text = expand_template(rng, f"{rng.pick(data[form_name]).removesuffix('.')}{data['endings']}.")
    return NormalizationGivens(text=text, rules=list(RULES_BY_FORM[form_name]))


KIND = Kind(
    "normalization",
    NormalizationGivens,
    pose,
    solve,
    parts=ALL_PARTS,
    forms=[
        Form("case", "easy", partial(sample_text, "case"), ALL_PARTS),
        Form("spelling", "medium", partial(sample_text, "spelling"), ALL_PARTS),
        Form("order", "hard", partial(sample_text, "order"), ALL_PARTS),
    ],
    set_in=SETTINGS,
    example={"text": "The U.S.A. and the USA", "rules": ["lowercase", "periods"]},
    units=NO_UNITS,
)
