"""Multinomial naive Bayes for text."""

from collections.abc import Iterator, Mapping
from functools import cached_property, partial
from math import prod

from sympy import Expr, Integer

from stepkey.expressions.rounding import get_magnitude
from stepkey.expressions.terms import MIN_FIXED_POINT_EXPONENT
from stepkey.kinds.probability import _documents as documents
from stepkey.kinds.probability import _naive_bayes as bayes
from stepkey.kinds.probability import _word_counts as text
from stepkey.kinds.probability._documents import SETTINGS
from stepkey.kinds.probability._parts import make_part_selector
from stepkey.problem import (
    NO_UNITS,
    Block,
    ClassTable,
    Count,
    Flag,
    Form,
    InputError,
    Kind,
    RandomSource,
    SolutionTrace,
    Term,
    Text,
    as_term,
)

MAX_TEST_WORDS = 400
MAX_LIKELIHOODS = 100_000  # Beyond this many, only those of the test's words are parts.


class MultinomialGivens(text.TextGivens):
    """Text givens with optional class totals, vocabulary size and model variants."""

    tokens: ClassTable[Count] | None = None
    vocabulary: Count | None = None
    binary: Flag = False
    compare: Flag = False

    def check(self) -> None:
        super().check()
        for name in ("tokens", "vocabulary"):
            if name in self.list_present_names() and not self.counts:
                raise InputError("needs_counts").with_location(name)
        bayes.check_classes(self.names, self.priors, tokens=self.tokens)
        if (word_count := sum(self.evidence.values())) > MAX_TEST_WORDS:
            raise InputError("too_many", count=word_count, most=MAX_TEST_WORDS).with_location(
                "test"
            )
        if self.compare and (self.likelihoods or self.alpha == 0):
            raise InputError(
                "nothing_to_compare", given="likelihoods" if self.likelihoods else "alpha = 0"
            ).with_location("compare")
        for label, row in (self.counts or {}).items():
            if self.totals[label] < sum(row.values()):
                error = InputError(
                    "too_few_tokens", value=self.totals[label], least=sum(row.values())
                )
                raise error.with_location("tokens", label)
            if (
                self.totals[label] > sum(row.values())
                and self.vocabulary is None
                and self.alpha != 0
            ):
                raise InputError(
                    "needs_vocabulary",
                    label=label,
                    token_count=self.totals[label],
                    count_sum=sum(row.values()),
                )
        type_count = len({word for row in self.table.values() for word in row if row[word]})
        if self.vocabulary_size < type_count:
            error = InputError("too_few_types", value=self.vocabulary_size, least=type_count)
            raise error.with_location("vocabulary")

    @property
    def is_binary(self) -> bool:
        return self.binary

    @property
    def vocabulary_size(self) -> int:
        return len(self.words) if self.vocabulary is None else self.vocabulary

    @cached_property
    def totals(self) -> Mapping[str, int]:
        """The total word count of each class."""
        return self.tokens or {label: sum(row.values()) for label, row in self.table.items()}


def pose(givens: MultinomialGivens) -> Iterator[Block]:
    yield from text.pose_data(givens, givens.totals if givens.counts else None)
    rules = []
    if givens.counts and givens.alpha != 0:
        rules.append(Text("pose.size", size=givens.vocabulary_size))
    if givens.binary:
        rules.append(Text("pose.binary"))
    if givens.compare:
        rules.append(Text("pose.compare"))
    yield from text.pose_test(givens, *rules)


def solve(trace: SolutionTrace, givens: MultinomialGivens) -> None:
    mistakes = {}
    if givens.train:
        token_count = sum(givens.totals.values())
        mistakes["prior_from_tokens"] = {
            label: as_term(count) / token_count for label, count in givens.totals.items()
        }
    priors = bayes.compute_priors(trace, givens.priors, givens.class_sizes, **mistakes)
    text.report_unknown_words(trace, givens)
    include_all_words = trace.full and len(givens.words) * len(givens.table) <= MAX_LIKELIHOODS
    words = givens.words if include_all_words else list(givens.evidence)
    if givens.likelihoods:
        bayes.classify_example(
            trace,
            priors,
            build_factors(trace, givens, text.get_given_likelihoods(trace, givens, words)),
        )
        return
    vocabulary_size = (
        text.record_vocabulary_size(trace, givens)
        if givens.train
        else trace.given("vocabulary", givens.vocabulary_size)
    )
    totals, counts = count_words(trace, givens, words)

    def estimate_likelihoods(name: str, alpha: Expr) -> text.WordTerms:
        likelihoods = {}
        for label, class_total in bayes.select_denominators(trace, totals).items():
            outcome_count = vocabulary_size
            if givens.train and alpha != 0 and trace.slip("class_vocabulary"):
                outcome_count = as_term(sum(count > 0 for count in givens.table[label].values()))
            likelihoods[label] = {
                word: bayes.estimate_likelihood(
                    trace,
                    (name, label, word),
                    counts[label][word],
                    class_total,
                    outcome_count,
                    alpha,
                )
                for word in words
            }
        return likelihoods

    if givens.compare:
        unsmoothed_likelihoods = estimate_likelihoods("unsmoothed_likelihood", Integer(0))
        unsmoothed = bayes.classify_example(
            trace, priors, build_factors(trace, givens, unsmoothed_likelihoods), "unsmoothed_"
        )
    variant = "smoothed" if givens.compare else ""
    prediction = bayes.classify_example(
        trace,
        priors,
        build_factors(trace, givens, estimate_likelihoods("likelihood", givens.alpha)),
        "",
        variant,
    )
    if givens.compare:
        bayes.compare_predictions(trace, "smoothing", unsmoothed, prediction)


def count_words(
    trace: SolutionTrace, givens: MultinomialGivens, words: list[str]
) -> tuple[Mapping[str, Term], text.WordTerms]:
    """Return each class's total word count, and its count of each of `words`."""
    make_term = trace.count if givens.train else trace.given
    totals = {label: make_term(("tokens", label), count) for label, count in givens.totals.items()}
    table = givens.table
    if givens.train and trace.slip("counted_all_classes"):
        pooled = {word: sum(row[word] for row in table.values()) for word in words}
        table = dict.fromkeys(table, pooled)
    counts = text.record_word_counts(trace, givens, table, words)
    if givens.train and givens.evidence:
        trace.note("tally", *totals.values()).show(
            lambda: [givens.build_count_table(givens.evidence, ("all_words", givens.totals))]
        )
    return totals, counts


def build_factors(
    trace: SolutionTrace, givens: MultinomialGivens, likelihoods: text.WordTerms
) -> bayes.Factors:
    """Return each test word's likelihood raised to its count, by class."""
    ignore_repeats = max(givens.evidence.values(), default=1) > 1 and trace.slip(
        "repeat_counted_once"
    )
    return {
        label: [
            row[word] if ignore_repeats or count == 1 else row[word] ** count
            for word, count in givens.evidence.items()
        ]
        for label, row in likelihoods.items()
    }


def sample_count_table(rng: RandomSource, setting: str) -> tuple[documents.CountTable, str]:
    """Return the counts of four words, and a test document with three of them."""
    words, counts = documents.sample_word_counts(
        rng, setting, 4, typical_range=(3, 8), atypical_range=(0, 2)
    )
    return counts, " ".join([words[0], *rng.shuffled([words[1], rng.pick(words[2:])])])


def sample_likelihoods(rng: RandomSource, setting: str) -> MultinomialGivens:
    counts, test = sample_count_table(rng, setting)
    # In fiftieths, so that the four words leave over half to the rest of the vocabulary.
    likelihoods = documents.to_likelihoods(counts, 50)
    return MultinomialGivens(
        priors=bayes.sample_priors(rng, counts), likelihoods=likelihoods, test=test
    )


def sample_counts(rng: RandomSource, setting: str) -> MultinomialGivens:
    counts, test = sample_count_table(rng, setting)
    vocabulary_size, denominators = rng.between(8, 14), rng.sample([40, 50, 60], 2)
    tokens = {
        label: denominator - vocabulary_size
        for label, denominator in zip(counts, denominators, strict=True)
    }
    rng.require(
        all(tokens[label] >= sum(counts[label].values()) + vocabulary_size for label in counts)
    )
    priors = bayes.sample_priors(rng, counts)
    return MultinomialGivens(
        priors=priors, counts=counts, tokens=tokens, vocabulary=vocabulary_size, test=test
    )


def sample_zero_count(rng: RandomSource, setting: str) -> MultinomialGivens:
    """Return givens in which smoothing changes the prediction.

    Two test words favour one class, whose unsmoothed score is 0 because its count of the third is
    0.
    """
    typical_words = documents.sample_vocabulary(rng, setting, 2)
    likely_label, other_label = rng.shuffled(list(typical_words))
    zero_count_word, remaining_word = rng.shuffled(typical_words[other_label])
    counts = {
        label: dict.fromkeys(documents.interleave_words(typical_words), 0)
        for label in typical_words
    }
    counts[likely_label] |= {word: rng.between(6, 10) for word in typical_words[likely_label]} | {
        remaining_word: rng.between(1, 2)
    }
    counts[other_label] |= {word: rng.between(1, 2) for word in typical_words[likely_label]}
    counts[other_label] |= {zero_count_word: rng.between(2, 4), remaining_word: rng.between(4, 9)}
    tokens = dict(zip(typical_words, rng.sample([30, 40, 50], 2), strict=True))
    priors, test = (
        bayes.sample_priors(rng, typical_words),
        [*typical_words[likely_label], zero_count_word],
    )
    smoothed = {
        label: priors[label]
        * prod(counts[label][word] + 1 for word in test)
        / (tokens[label] + 10) ** 3
        for label in typical_words
    }
    rng.require(smoothed[likely_label] > smoothed[other_label])
    # Both scores print in the same notation, plain or scientific.
    rng.require(
        len({get_magnitude(score) < MIN_FIXED_POINT_EXPONENT for score in smoothed.values()}) == 1
    )
    words = " ".join(sorted(test))
    return MultinomialGivens(
        priors=priors, counts=counts, tokens=tokens, vocabulary=10, test=words, compare=True
    )


def sample_training_set(binary: bool, rng: RandomSource, setting: str) -> MultinomialGivens:
    typical_words = documents.sample_vocabulary(rng, setting, 3)
    first, second = (words[0] for words in typical_words.values())
    rest = rng.shuffled([second, rng.pick([first, second]), documents.get_unseen_word(setting)])
    train = documents.sample_documents(rng, typical_words, 4)
    givens = MultinomialGivens(train=train, test=" ".join([first, *rest]), binary=binary)
    rng.require(len(givens.evidence) == 2)
    return givens


KIND = Kind(
    "naive-bayes",
    MultinomialGivens,
    pose,
    solve,
    parts=f"vocabulary prior tokens count likelihood {bayes.DECISION_PARTS} "
    "unsmoothed_score unsmoothed_class",
    forms=[
        Form("zero", "hard", sample_zero_count, "unsmoothed_score unsmoothed_class score class"),
        Form(
            "train",
            "hard",
            partial(sample_training_set, False),
            make_part_selector(f"vocabulary {bayes.DEFAULT_PARTS}"),
        ),
        Form("binary", "hard", partial(sample_training_set, True), "tokens score class"),
        *text.create_table_forms(sample_counts, sample_likelihoods),
    ],
    set_in=SETTINGS,
    example={
        "train": [["win cash now", "spam"], ["cash prize", "spam"], ["lunch now", "ham"]],
        "test": "cash now",
    },
    digits=bayes.DEFAULT_PRECISION,
    units=NO_UNITS,
)
