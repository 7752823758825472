"""Givens of naive Bayes for text, and the word counts derived from them."""

from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Mapping
from functools import cached_property
from typing import Annotated, Any, TypeVar

from sympy import Integer

from stepkey.kinds._words import tokenize_text
from stepkey.kinds.probability._naive_bayes import DEFAULT_PARTS, Priors, check_classes, pose_priors
from stepkey.kinds.probability._parts import make_part_selector
from stepkey.problem import (
    Block,
    ClassLabel,
    ClassTable,
    Count,
    Form,
    Givens,
    InputError,
    Many,
    NonNegative,
    Passage,
    Quote,
    RandomSource,
    Sentences,
    Share,
    SolutionTrace,
    Table,
    Term,
    Text,
)
from stepkey.problem.blocks import Inline
from stepkey.problem.givens import (
    ParsedBy,
    parse_count,
    parse_label,
    parse_list,
    require_distinct_keys,
)

T = TypeVar("T")

MAX_LISTED_WORDS = 30  # In one sentence of a solution.


def _join_document(raw: object) -> object:
    """Return a document given as a list of words or counts as one space-separated string."""
    return raw if isinstance(raw, str | Mapping) else " ".join(map(str, parse_list(raw)))


def _normalize_word(raw: object) -> str:
    return parse_label(raw).lower().replace("’", "'")


Document = Annotated[Passage, ParsedBy(_join_document, then=True)]
Word = Annotated[str, ParsedBy(_normalize_word)]
WordTable = Annotated[dict[Word, T], require_distinct_keys(_normalize_word)]
Counts = Mapping[str, Mapping[str, int]]
WordTerms = Mapping[str, Mapping[str, Term]]  # By class, and then by word.


class TextGivens(Givens):
    """Training documents, or by class the counts or the likelihoods of some words."""

    train: Many[tuple[Document, ClassLabel]] | None = None
    test: Document
    alpha: NonNegative = Integer(1)
    priors: Priors | None = None
    documents: ClassTable[Count] | None = None
    counts: ClassTable[WordTable[Count]] | None = None
    likelihoods: ClassTable[WordTable[Share]] | None = None

    def check(self) -> None:
        self.either("train", "counts", "likelihoods")
        self.either("train", "documents")
        if not self.table:
            self.need("counts" if self.priors or self.documents else "train")
        if not self.class_sizes:
            self.need("priors")
        check_classes(self.names, self.priors, documents=self.documents)
        for label, row in (self.likelihoods or {}).items():
            if missing_words := [word for word in self.words if word not in row]:
                raise InputError("missing", name=missing_words[0]).with_location(
                    "likelihoods", label
                )

    @property
    def is_binary(self) -> bool:
        """Whether a word counts at most once per document."""
        raise NotImplementedError

    @cached_property
    def has_count_vectors(self) -> bool:
        """Whether documents are rows of counts, as scikit-learn takes them."""
        if not (self.train and self.test[:1].isdecimal()):
            return False
        rows = [self.test.split(), *(document.split() for document, _ in self.train)]
        return all(len(row) == len(rows[0]) and "".join(row).isdecimal() for row in rows)

    def count_document_words(self, document: str, is_binary: bool) -> Mapping[str, int]:
        """Return the count of each word in `document`, capped at 1 if `is_binary`."""
        if self.has_count_vectors:
            counts = {f"w{index}": parse_count(n) for index, n in enumerate(document.split(), 1)}
        else:
            counts = Counter(tokenize_text(document.lower()))
        return {word: min(n, 1) for word, n in counts.items()} if is_binary else counts

    def count_training_words(self, is_binary: bool) -> dict[str, Counter[str]]:
        """Return word counts by class. With `is_binary`, a word counts once per document."""
        counts: dict[str, Counter[str]] = {}
        for document, label in self.train or ():
            counts.setdefault(label, Counter()).update(
                self.count_document_words(document, is_binary)
            )
        return counts

    @cached_property
    def table(self) -> Mapping[str, Mapping[str, Any]]:
        """By class and word: its count, or its likelihood where those are given."""
        return self.likelihoods or self.counts or self.count_training_words(self.is_binary)

    @property
    def names(self) -> list[str]:
        """The class labels."""
        return list(self.table)

    @cached_property
    def class_sizes(self) -> Mapping[str, int]:
        """The number of documents in each class, where that is known."""
        return self.documents or Counter(label for _, label in self.train or ())

    @cached_property
    def words(self) -> list[str]:
        """The distinct words of `table`, in order of first occurrence."""
        return list(dict.fromkeys(word for row in self.table.values() for word in row))

    @cached_property
    def test_words(self) -> dict[str, int]:
        return {
            word: n for word, n in self.count_document_words(self.test, self.is_binary).items() if n
        }

    @cached_property
    def evidence(self) -> dict[str, int]:
        """The counts of the test document's words that are in the vocabulary."""
        vocabulary = set(self.words)
        return {word: n for word, n in self.test_words.items() if word in vocabulary}

    def build_count_table(
        self, words: Iterable[str], *extra_columns: tuple[str, Mapping[str, Inline] | None]
    ) -> Table:
        """Return a table with one row per class and one column per word.

        Each of `extra_columns` is a heading's wording id with its cells by class, or None to omit
        it.
        """
        columns: list[tuple[Inline, Mapping[str, Inline]]] = [
            (word, {label: row.get(word, 0) for label, row in self.table.items()}) for word in words
        ]
        columns += [(Text(heading), cells) for heading, cells in extra_columns if cells]
        rows = [[label, *(cells[label] for _, cells in columns)] for label in self.table]
        return Table([Text("class"), *(heading for heading, _ in columns)], rows)


def pose_data(givens: TextGivens, totals: Mapping[str, int] | None = None) -> Iterator[Block]:
    """Yield the training documents, or the table of counts or likelihoods that replaces them."""
    if givens.train:
        yield Text("pose.train")
        header = [Text("number"), Text("document"), Text("class")]
        yield Table(header, [[number, *row] for number, row in enumerate(givens.train, 1)])
        if givens.has_count_vectors:
            yield Text("pose.vectors")
        yield from pose_priors(givens.priors)
    else:
        yield Text("pose.likelihoods" if givens.likelihoods else "pose.counts")
        extra_columns = (
            ("all_words", totals),
            ("all_documents", givens.documents),
            ("prior", givens.priors),
        )
        yield givens.build_count_table(givens.words, *extra_columns)


def pose_test(givens: TextGivens, *rules: Text) -> Iterator[Block]:
    """Yield the instructions, starting with `rules`, and the test document."""
    sentences = [*rules, Text("pose.test")]
    if not givens.has_count_vectors:
        sentences.append(Text("pose.ignore" if givens.train else "pose.ignore_unlisted"))
    yield Sentences(sentences)
    yield Quote(givens.test)


def record_vocabulary_size(trace: SolutionTrace, givens: TextGivens) -> Term:
    return trace.count("vocabulary", len(givens.words)).tell(
        words=_truncate_word_list(givens.words)
    )


def record_word_counts(
    trace: SolutionTrace, givens: TextGivens, table: Counts, words: list[str]
) -> WordTerms:
    """Return the counts of `words` by class: steps if there are documents, otherwise givens."""
    make_term = trace.count if givens.train else trace.given
    return {
        label: {word: make_term(("count", label, word), row.get(word, 0)) for word in words}
        for label, row in table.items()
    }


def get_given_likelihoods(trace: SolutionTrace, givens: TextGivens, words: list[str]) -> WordTerms:
    return {
        label: {word: trace.given(("likelihood", label, word), row[word]) for word in words}
        for label, row in givens.table.items()
    }


def report_unknown_words(trace: SolutionTrace, givens: TextGivens) -> None:
    """Record a note that lists the test words outside the vocabulary, if any."""
    if unknown := [word for word in givens.test_words if word not in givens.evidence]:
        trace.note("unknown").tell(
            "" if givens.train else "unlisted", words=_truncate_word_list(unknown)
        )


def _truncate_word_list(words: list[str]) -> list[str]:
    return [*words[:MAX_LISTED_WORDS], "…"] if len(words) > MAX_LISTED_WORDS else list(words)


def _select_likelihood_parts(givens: TextGivens) -> list[str]:
    word = next(iter(givens.evidence), "")
    return [*(f"likelihood.{label}.{word}" for label in givens.table), "score", "class"]


def create_table_forms[G: TextGivens](
    counts_sampler: Callable[[RandomSource, str], G],
    likelihoods_sampler: Callable[[RandomSource, str], G],
) -> list[Form[G]]:
    """Return the two forms that give a table instead of the training documents."""
    return [
        Form("counts", "medium", counts_sampler, _select_likelihood_parts),
        Form("likelihoods", "easy", likelihoods_sampler, make_part_selector(DEFAULT_PARTS)),
    ]
