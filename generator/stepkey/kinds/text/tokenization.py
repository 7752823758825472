"""Splitting text into tokens: at spaces, by rules for marks and clitics, or by longest match."""

import re
from collections.abc import Iterator
from functools import partial
from typing import Annotated

from stepkey.kinds._data import load_data
from stepkey.kinds._words import tokenize_text
from stepkey.kinds.text._listing import build_truncated_table, format_tokens
from stepkey.kinds.text._max_match import segment_text
from stepkey.kinds.text._passages import expand_template
from stepkey.problem import (
    NO_UNITS,
    Block,
    Flag,
    Form,
    Givens,
    InputError,
    Kind,
    Label,
    Many,
    Passage,
    Quote,
    RandomSource,
    Sentences,
    SolutionTrace,
    Step,
    Text,
)
from stepkey.problem.givens import make_choice_parser

SPACED_SETTINGS = ("review", "message", "news")
UNSPACED_SETTINGS = ("chinese", "japanese", "hashtag")
MAX_ENTRY_LENGTH = 50
MAX_CLITIC_COUNT = 3  # As in I'd've.
CLITIC = re.compile(r"(?<=[\w.])(n't|'(?:s|re|ve|ll|d|m))$", re.IGNORECASE)


class TokenizationGivens(Givens):
    """A text, a tokenization method and that method's options."""

    text: Passage
    method: Annotated[str, make_choice_parser("whitespace", "words", "max-match")] = ""
    punctuation: Flag = False
    clitics: Flag = False
    dictionary: Many[Label] | None = None
    direction: Annotated[str, make_choice_parser("forward", "backward", "both")] = "forward"

    @property
    def effective_method(self) -> str:
        return self.method or ("max-match" if self.dictionary else "words")

    @property
    def entries(self) -> list[str]:
        """The distinct dictionary words, also split at Chinese and Japanese separators."""
        return list(dict.fromkeys(re.findall(r"[^\s，、；]+", " ".join(self.dictionary or ()))))

    def check(self) -> None:
        required = ["text", "dictionary"] if self.effective_method == "max-match" else ["text"]
        self.need(*required)
        fields_by_method = {
            "words": ("punctuation", "clitics"),
            "max-match": ("dictionary", "direction"),
        }
        for method, names in fields_by_method.items():
            present = [name for name in names if name in self.list_present_names()]
            if present and method != self.effective_method:
                raise InputError("other_method", name=present[0], method=method)
        if (length := max(map(len, self.entries), default=0)) > MAX_ENTRY_LENGTH:
            raise InputError("too_long", length=length, most=MAX_ENTRY_LENGTH).with_location(
                "dictionary"
            )


def pose(givens: TokenizationGivens) -> Iterator[Block]:
    yield from (Text("pose.text"), Quote(givens.text))
    rules = [givens.effective_method]
    if givens.effective_method == "words":
        rules += ["marks" if givens.punctuation else "no_marks", "joined"]
        if givens.clitics:
            rules.append("clitics")
        if tokenize_text(givens.text) != tokenize_text(givens.text, abbreviations=True):
            rules.append("abbreviations")
    if givens.effective_method == "max-match":
        rules = [givens.direction, "unknown"]
        if len(givens.text.split()) > 1:
            rules.append("spaces")
        if any(text != text.lower() for text in (givens.text, *givens.entries)):
            rules.append("any_case")
    yield Sentences([Text(f"pose.{rule}") for rule in rules])
    if givens.effective_method == "max-match":
        yield Quote(Text("pose.dictionary", words=givens.entries))


def solve(trace: SolutionTrace, givens: TokenizationGivens) -> None:
    if givens.effective_method == "max-match":
        tokens = record_max_match(trace, givens, "tokens", backward=givens.direction == "backward")
    else:
        result = tuple(
            token for chunk in givens.text.split() for token in tokenize_chunk(trace, givens, chunk)
        )
        tokens = (
            trace.fact("tokens", result)
            .tell(givens.effective_method)
            .show(lambda: build_chunk_blocks(givens, result))
        )
    count = len(tokens.items)
    trace.count("count", count, counted_gaps=max(count - 1, 0)).using(tokens)
    if givens.direction == "both":
        backward = record_max_match(trace, givens, "backward", backward=True).using(tokens)
        backward.tell("same" if backward.result == tokens.result else "differs")


def tokenize_chunk(trace: SolutionTrace, givens: TokenizationGivens, chunk: str) -> list[str]:
    """Return the tokens of the whitespace-delimited `chunk`."""
    if chunk.isalnum():
        return [chunk]
    if givens.effective_method == "whitespace":
        return tokenize_text(chunk) if trace.slip("stripped_marks") else [chunk]
    if trace.slip("only_at_spaces"):
        return [chunk]
    if trace.slip("split_inside_words"):
        chunk = re.sub(r"(?<=\w)[-.,](?=\w)", " ", chunk)
    tokens = tokenize_text(
        chunk, marks=givens.punctuation != trace.slip("punctuation_rule"), abbreviations=True
    )
    if any(map(CLITIC.search, tokens)) and givens.clitics != trace.slip("clitic_rule"):
        return [piece for token in tokens for piece in split_clitics(token)]
    return tokens


def split_clitics(token: str) -> list[str]:
    """Return the host word of `token`, followed by up to `MAX_CLITIC_COUNT` clitics."""
    clitics: list[str] = []
    while (clitic := CLITIC.search(token)) and len(clitics) < MAX_CLITIC_COUNT:
        token, clitics = token[: clitic.start()], [clitic[0], *clitics]
    return [token, *clitics]


def build_chunk_blocks(givens: TokenizationGivens, result: tuple[str, ...]) -> Iterator[Block]:
    pieces = {
        chunk: tokenize_chunk(SolutionTrace(), givens, chunk)
        for chunk in givens.text.split()
        if not chunk.isalnum()
    }
    rows = [(chunk, format_tokens(tokens)) for chunk, tokens in pieces.items()]
    if givens.effective_method == "words":
        yield from build_truncated_table("piece its_tokens", rows)
    yield Quote(format_tokens(result))


def record_max_match(
    trace: SolutionTrace, givens: TokenizationGivens, key: str, backward: bool
) -> Step:
    """Record the maximum-matching tokens as the step `key`."""
    from_end = backward != trace.slip("other_end")
    segments = segment_text(givens.text, givens.entries, from_end, trace.slip("shortest_word"))
    kept = [
        segment.token
        for segment in segments
        if segment.matches or not trace.slip("dropped_unknown")
    ]
    result = kept[::-1] if from_end else kept

    def build_match_blocks() -> Iterator[Block]:
        rows = [
            (n, segment.matches or Text("nothing"), segment.token)
            for n, segment in enumerate(segments, 1)
        ]
        yield from build_truncated_table("turn matches taken", rows)
        yield Quote(format_tokens(result))

    step = trace.fact(key, tuple(result)).show(build_match_blocks)
    return step.tell("backward" if backward else "forward")


def sample_plain_text(rng: RandomSource, setting: str) -> TokenizationGivens:
    text = expand_template(rng, rng.pick(load_data("tokenization")[setting]["plain"]))
    return TokenizationGivens(text=text, method="words")


def sample_with_clitics(rng: RandomSource, setting: str) -> TokenizationGivens:
    text = expand_template(rng, rng.pick(load_data("tokenization")[setting]["clitics"]))
    return TokenizationGivens(text=text, method="words", punctuation=True, clitics=True)


def sample_unspaced_text(direction: str, rng: RandomSource, setting: str) -> TokenizationGivens:
    data = load_data("tokenization")[setting]
    words = expand_template(rng, rng.pick(data["frames"])).split()
    text = "".join(words)
    overlapping_words = [word for word in data["lures"].split() if word in text]
    dictionary = sorted({*words, *overlapping_words} - set(data["unknown"].split()))
    return TokenizationGivens(
        text=text, method="max-match", dictionary=dictionary, direction=direction
    )


KIND = Kind(
    "tokenization",
    TokenizationGivens,
    pose,
    solve,
    parts="tokens count backward",
    forms=[
        Form("words", "easy", sample_plain_text, "tokens count", SPACED_SETTINGS),
        Form("clitics", "medium", sample_with_clitics, "tokens count", SPACED_SETTINGS),
        Form("max-match", "medium", partial(sample_unspaced_text, "forward"), "tokens count"),
        Form("both-ways", "hard", partial(sample_unspaced_text, "both"), "tokens count backward"),
    ],
    set_in=UNSPACED_SETTINGS,
    example={"text": "thetabledownthere", "dictionary": "the theta table bled down own there"},
    units=NO_UNITS,
)
