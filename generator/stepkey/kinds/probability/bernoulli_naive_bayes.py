"""Bernoulli naive Bayes, in which a word's absence is evidence too."""

from collections.abc import Iterator

from stepkey.kinds.probability import _documents as documents
from stepkey.kinds.probability import _naive_bayes as bayes
from stepkey.kinds.probability import _word_counts as text
from stepkey.kinds.probability._documents import SETTINGS
from stepkey.kinds.probability._parts import make_part_selector
from stepkey.problem import (
    NO_UNITS,
    Block,
    Form,
    InputError,
    Kind,
    RandomSource,
    SolutionTrace,
    Text,
)

MAX_VOCABULARY_SIZE = 500  # Each word of the vocabulary is a factor of every score.


class BernoulliGivens(text.TextGivens):
    """Text givens in which a count is the number of documents that contain the word."""

    def check(self) -> None:
        if self.counts and not self.train:
            self.need("documents")
        super().check()
        if len(self.words) > MAX_VOCABULARY_SIZE:
            raise InputError("large_vocabulary", size=len(self.words), most=MAX_VOCABULARY_SIZE)
        for label, row in (self.counts or {}).items():
            for word, count in row.items():
                if count > self.class_sizes[label]:
                    error = InputError("too_often", value=count, most=self.class_sizes[label])
                    raise error.with_location("counts", label, word)

    @property
    def is_binary(self) -> bool:
        return True


def pose(givens: BernoulliGivens) -> Iterator[Block]:
    yield from text.pose_data(givens)
    yield from text.pose_test(
        givens, Text("pose.all_words" if givens.train else "pose.listed_words")
    )


def solve(trace: SolutionTrace, givens: BernoulliGivens) -> None:
    priors = bayes.compute_priors(trace, givens.priors, givens.class_sizes)
    text.report_unknown_words(trace, givens)
    likelihoods = (
        text.get_given_likelihoods(trace, givens, givens.words)
        if givens.likelihoods
        else estimate_likelihoods(trace, givens)
    )
    scored_words = givens.evidence if trace.slip("absence_ignored") else givens.words
    factors = {
        label: [row[word] if word in givens.evidence else 1 - row[word] for word in scored_words]
        for label, row in likelihoods.items()
    }
    bayes.classify_example(trace, priors, factors)


def estimate_likelihoods(trace: SolutionTrace, givens: BernoulliGivens) -> text.WordTerms:
    """Record and return the probability that a document of each class contains each word."""
    table = (
        givens.count_training_words(is_binary=False)
        if givens.train and trace.slip("occurrences_counted")
        else givens.table
    )
    sources = [text.record_vocabulary_size(trace, givens)] if givens.train else []
    counts = text.record_word_counts(trace, givens, table, givens.words)
    if givens.train:
        trace.note("tally", *sources).show(
            lambda: [givens.build_count_table(givens.words, ("all_documents", givens.class_sizes))]
        )
    outcome_count = len(givens.words) if givens.alpha != 0 and trace.slip("vocabulary_below") else 2
    return {
        label: {
            word: bayes.estimate_likelihood(
                trace, ("likelihood", label, word), count, class_size, outcome_count, givens.alpha
            ).using(*sources)
            for word, count in counts[label].items()
        }
        for label, class_size in bayes.select_denominators(
            trace, bayes.get_class_size_terms(trace, givens.class_sizes)
        ).items()
    }


def sample_count_table(rng: RandomSource, setting: str) -> tuple[documents.CountTable, str]:
    """Return the counts of three words in 8 documents per class, and a test with two of them."""
    words, counts = documents.sample_word_counts(
        rng, setting, 3, typical_range=(5, 8), atypical_range=(0, 3)
    )
    return counts, f"{words[0]} {rng.pick(words[1:])}"


def sample_likelihoods(rng: RandomSource, setting: str) -> BernoulliGivens:
    counts, test = sample_count_table(rng, setting)
    likelihoods = documents.to_likelihoods(counts, 10)
    return BernoulliGivens(
        priors=bayes.sample_priors(rng, counts), likelihoods=likelihoods, test=test
    )


def sample_counts(rng: RandomSource, setting: str) -> BernoulliGivens:
    counts, test = sample_count_table(rng, setting)
    sizes = dict(zip(counts, rng.shuffled(rng.pick([(8, 12), (8, 18), (12, 18)])), strict=True))
    scaled = {
        label: {word: count * sizes[label] // 9 for word, count in row.items()}
        for label, row in counts.items()
    }
    return BernoulliGivens(documents=sizes, counts=scaled, test=test)


def sample_training_set(rng: RandomSource, setting: str) -> BernoulliGivens:
    typical_words = documents.sample_vocabulary(rng, setting, 2)
    repeated, single = rng.sample(documents.interleave_words(typical_words), 2)
    test = " ".join([repeated, single, repeated, documents.get_unseen_word(setting)])
    givens = BernoulliGivens(train=documents.sample_documents(rng, typical_words, 3), test=test)
    rng.require(len(givens.words) == 4)
    return givens


KIND = Kind(
    "bernoulli-naive-bayes",
    BernoulliGivens,
    pose,
    solve,
    parts=f"vocabulary prior count likelihood {bayes.DECISION_PARTS}",
    forms=[
        Form(
            "train",
            "hard",
            sample_training_set,
            make_part_selector(f"vocabulary {bayes.DEFAULT_PARTS}"),
        ),
        *text.create_table_forms(sample_counts, sample_likelihoods),
    ],
    set_in=SETTINGS,
    example={
        "train": [["win cash cash", "spam"], ["cash prize", "spam"], ["lunch", "ham"]],
        "test": "cash prize",
    },
    digits=bayes.DEFAULT_PRECISION,
    units=NO_UNITS,
)
