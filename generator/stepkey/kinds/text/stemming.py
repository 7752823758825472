"""Stemming words by Porter's rules, rule by rule."""

from collections.abc import Iterator
from functools import partial
from itertools import combinations

from stepkey.kinds._data import load_data
from stepkey.kinds.text import _porter as porter
from stepkey.kinds.text._english import EnglishWords
from stepkey.kinds.text._stem_steps import describe_porter_rules, record_stem
from stepkey.problem import (
    NO_UNITS,
    Block,
    Form,
    Kind,
    Quote,
    RandomSource,
    SolutionTrace,
    Table,
    Text,
)

SETTINGS = ("news", "science", "reviews")


def pose(givens: EnglishWords) -> Iterator[Block]:
    yield from (Text("scene"), Quote(list(dict.fromkeys(givens.words))))
    yield from describe_porter_rules(givens.words)


def solve(trace: SolutionTrace, givens: EnglishWords) -> None:
    mistakes = tuple(
        mistake
        for mistake in porter.MISTAKES
        if is_mistake_detectable(mistake, givens.words) and trace.slip(mistake)
    )
    # If a word were an option only where it is its own stem, its presence would reveal that.
    has_unchanged_word = any(porter.stem_word(word) == word for word in givens.words)
    steps = {
        word: record_stem(trace, word, porter.stem_word(word, mistakes), has_unchanged_word)
        for word in dict.fromkeys(givens.words)
    }
    groups: dict[str, list[str]] = {}
    for word, step in steps.items():
        groups.setdefault(str(step.carried).lower(), []).append(word)
    trace.note("purpose", *steps.values())
    header = [Text("stem"), Text("its_words")]
    stems = trace.count("stems", len(groups)).using(*steps.values())
    stems.tell("apart" if len(groups) == len(steps) else "")
    stems.show(lambda: [Table(header, list(groups.items()))])


def is_mistake_detectable(mistake: str, words: list[str]) -> bool:
    """Return whether `mistake` changes the stem of any of `words`."""
    return any(porter.stem_word(word, (mistake,)) != porter.stem_word(word) for word in words)


def sample_word_per_list(category: str, rng: RandomSource, setting: str) -> EnglishWords:
    words = [rng.pick(word_list.split()) for word_list in load_data("stemming")[setting][category]]
    return EnglishWords(words=sorted(words))


def sample_word_pairs(rng: RandomSource, setting: str) -> EnglishWords:
    """Return a pair from each of two word families, to which 6 to 9 rules apply in total."""
    families = rng.sample(load_data("stemming")[setting]["families"], 2)
    pairs = [rng.pick(list(combinations(family.split(), 2))) for family in families]
    words = [word for pair in sorted(pairs) for word in pair]
    rng.require(
        6 <= sum(match.is_applied for word in words for match in porter.trace_rules(word)) <= 9
    )
    return EnglishWords(words=words)


KIND = Kind(
    "stemming",
    EnglishWords,
    pose,
    solve,
    parts="stem stems",
    forms=[
        Form("inflections", "easy", partial(sample_word_per_list, "inflected"), "stem"),
        Form("suffixes", "medium", partial(sample_word_per_list, "derived"), "stem"),
        Form("conflation", "hard", sample_word_pairs, "stem stems"),
    ],
    set_in=SETTINGS,
    example={"words": ["caresses", "ponies", "hopping", "generalizations"]},
    units=NO_UNITS,
)
