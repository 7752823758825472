"""Counting the tokens and types of a text."""

import re
from collections import Counter
from collections.abc import Iterator

from stepkey.kinds._words import tokenize_text
from stepkey.kinds.text._listing import MAX_DISPLAYED_TOKENS, format_tokens
from stepkey.kinds.text._passages import PASSAGES, sample_passage
from stepkey.problem import (
    NO_UNITS,
    Block,
    Flag,
    Form,
    Givens,
    Kind,
    Label,
    Many,
    Passage,
    Precision,
    Quote,
    RandomSource,
    Sentences,
    SolutionTrace,
    Table,
    Text,
)


class TokenTypeGivens(Givens):
    """A text and the rules that define its tokens."""

    text: Passage
    lowercase: Flag = False
    punctuation: Flag = False
    stop_words: Many[Label] | None = None


def pose(givens: TokenTypeGivens) -> Iterator[Block]:
    yield from (Text("pose.text"), Quote(givens.text))
    rules = []
    if givens.text != givens.text.lower():
        rules.append(Text("pose.fold" if givens.lowercase else "pose.keep_case"))
    words = tokenize_text(givens.text)
    if tokenize_text(givens.text, marks=True) != words:
        rules.append(Text("pose.marks" if givens.punctuation else "pose.no_marks"))
    if not all(map(str.isalnum, words)):
        rules.append(Text("pose.number" if re.search(r"\d[.,]\d", givens.text) else "pose.joined"))
    if givens.stop_words:
        rules.append(Text("pose.stop_words", words=givens.stop_words))
    yield Sentences(rules)


def solve(trace: SolutionTrace, givens: TokenTypeGivens) -> None:
    text = (
        re.sub(r"(?<=\w)['’‐-](?=\w)", " ", givens.text)
        if trace.slip("split_inside_words")
        else givens.text
    )
    words = tokenize_text(text, marks=givens.punctuation != trace.slip("punctuation_rule"))
    if givens.lowercase != trace.slip("case_rule"):
        words = [token.lower() for token in words]
    if givens.stop_words and not trace.slip("kept_stop_words"):
        stop_words = set(tokenize_text(" ".join(givens.stop_words).lower(), marks=True))
        words = [token for token in words if token.lower() not in stop_words]
    counts = Counter(words)
    hapaxes = [token for token, count in counts.items() if count == 1]

    tokens = trace.count("tokens", len(words), repeats_skipped=len(counts))
    tokens.show(lambda: [Quote(format_tokens(words))])
    types = trace.count("types", len(counts), only_single_words=len(hapaxes)).using(tokens)
    types.tell(
        "many" if len(counts) > MAX_DISPLAYED_TOKENS else "", most=MAX_DISPLAYED_TOKENS
    ).show(lambda: build_frequency_table(counts))
    trace.step("ratio", types / tokens, upside_down=tokens / types)
    trace.count("hapaxes", len(hapaxes), counted_repeated=len(counts) - len(hapaxes)).using(types)


def build_frequency_table(counts: Counter[str]) -> Iterator[Block]:
    if displayed := dict(counts.most_common(MAX_DISPLAYED_TOKENS)):
        yield Table([Text("type"), *displayed], [[Text("count"), *displayed.values()]])


def sample_plain_text(rng: RandomSource, setting: str) -> TokenTypeGivens:
    return TokenTypeGivens(text=" ".join(tokenize_text(sample_passage(rng, setting, 1).lower())))


def sample_with_rules(rng: RandomSource, setting: str) -> TokenTypeGivens:
    lowercase, punctuation = rng.shared().pick([(True, False), (False, False), (True, True)])
    return TokenTypeGivens(
        text=sample_passage(rng, setting, 2), lowercase=lowercase, punctuation=punctuation
    )


def sample_with_stop_words(rng: RandomSource, setting: str) -> TokenTypeGivens:
    stop_words = ["a", "and", "but", "for", "the", "to"]
    return TokenTypeGivens(
        text=sample_passage(rng, setting, 3), lowercase=True, stop_words=stop_words
    )


KIND = Kind(
    "token-type",
    TokenTypeGivens,
    pose,
    solve,
    parts="tokens types ratio hapaxes",
    forms=[
        Form("plain", "easy", sample_plain_text, "tokens types"),
        Form("rules", "medium", sample_with_rules, "tokens types ratio"),
        Form("stop-words", "hard", sample_with_stop_words, "tokens types ratio hapaxes"),
    ],
    set_in=PASSAGES,
    example={"text": "to sleep perchance to dream"},
    digits=Precision(2),
    units=NO_UNITS,
)
