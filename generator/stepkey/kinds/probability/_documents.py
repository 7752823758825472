"""Sampling of short labelled documents and their word counts."""

from sympy import Expr, Rational

from stepkey.kinds._data import load_data
from stepkey.problem import RandomSource

SETTINGS = ("spam", "reviews", "news", "support")
TypicalWords = dict[str, list[str]]  # Each class's typical words.
CountTable = dict[str, dict[str, int]]  # By class, and then by word.
CountRange = tuple[int, int]


def sample_vocabulary(rng: RandomSource, setting: str, words_per_class: int) -> TypicalWords:
    """Return each class's typical words.

    They are the same on every paper, because part names contain them.
    """
    shared_rng = rng.shared("vocabulary")
    classes = load_data("naive-bayes")["topics"][setting]["classes"]
    return {label: shared_rng.sample(words, words_per_class) for label, words in classes.items()}


def interleave_words(typical_words: TypicalWords) -> list[str]:
    return [word for pair in zip(*typical_words.values(), strict=True) for word in pair]


def get_unseen_word(setting: str) -> str:
    """Return a word of `setting` that occurs in no training document."""
    return str(load_data("naive-bayes")["topics"][setting]["unseen"])


def sample_documents(
    rng: RandomSource, typical_words: TypicalWords, max_length: int
) -> list[tuple[str, str]]:
    """Return five (document, label) pairs, whose words are mostly typical of the class."""
    first_label, second_label = typical_words
    vocabulary, first_class_size = interleave_words(typical_words), rng.between(2, 3)

    def sample_document(label: str) -> str:
        length = rng.between(max_length - 1, max_length)
        return " ".join(
            rng.pick(typical_words[label] if rng.chance(0.6) else vocabulary) for _ in range(length)
        )

    return [
        (sample_document(label), label)
        for label in [first_label] * first_class_size + [second_label] * (5 - first_class_size)
    ]


def sample_word_counts(
    rng: RandomSource,
    setting: str,
    word_count: int,
    typical_range: CountRange,
    atypical_range: CountRange,
) -> tuple[list[str], CountTable]:
    """Return `word_count` words (at most 4) and their counts by class.

    A count is sampled from `typical_range` if the word is typical of the class, and from
    `atypical_range` otherwise.
    """
    typical_words = sample_vocabulary(rng, setting, 2)
    words = interleave_words(typical_words)[:word_count]
    return words, {
        label: {
            word: rng.between(*typical_range if word in class_words else atypical_range)
            for word in words
        }
        for label, class_words in typical_words.items()
    }


def to_likelihoods(counts: CountTable, denominator: int) -> dict[str, dict[str, Expr]]:
    """Return (count + 1) / `denominator` for each count, so that no likelihood is 0."""
    return {
        label: {word: Rational(count + 1, denominator) for word, count in row.items()}
        for label, row in counts.items()
    }
