"""Splitting Korean into morphemes, in the scheme of the Sejong corpus."""

from collections.abc import Iterable, Iterator
from functools import cached_property, partial
from itertools import chain, product
from math import prod

import regex
from sympy import Integer

from stepkey.expressions.values import Value, WordWithVariants
from stepkey.kinds.text import _kiwi
from stepkey.kinds.text._hangul import STEMS, Morpheme, Word, classify_fusion, find_fusion
from stepkey.kinds.text._korean_lexicon import SETTINGS, recognize_words
from stepkey.kinds.text._korean_sentences import sample_sentence
from stepkey.kinds.text._listing import MAX_TABLE_ROWS, build_truncated_table, format_tokens
from stepkey.parsing.validation import abbreviate_value
from stepkey.problem import (
    NO_UNITS,
    AnyOf,
    Block,
    Form,
    Givens,
    InputError,
    Kind,
    Passage,
    Quote,
    RandomSource,
    Sentences,
    SolutionTrace,
    Step,
    Text,
)

MAX_TEXT_LENGTH = 20_000
MAX_ANALYSES = 256  # Of a whole text. With more, only the counts can be asked.
FREE_TAGS = ("N", "M", "IC", "SL", "SH", "SN", "W", "UN")  # Tag prefixes.
LEXICAL_TAGS = (*FREE_TAGS, "VV", "VA", "VX", "VCN", "XR")
AFTER_HADA = str.maketrans("아았", "여였")
NAMED_TAGS = "NN NP NR VV VA VX VCP VCN MM MA IC J EP EF EC ETM ETN XP XS XR SL SN"


class KoreanText(Givens):
    """A text that contains Hangul, with its morphological analysis."""

    text: Passage

    def check(self) -> None:
        if len(self.text) > MAX_TEXT_LENGTH:
            raise InputError("too_long", length=len(self.text), most=MAX_TEXT_LENGTH).with_location(
                "text"
            )
        if not regex.search("[가-힣]", self.text):
            raise InputError("not_korean", text=abbreviate_value(self.text)).with_location("text")

    @cached_property
    def analysis(self) -> tuple[list[tuple[Word, ...]], bool]:
        """Each word's analyses, the likeliest first, and whether they are all from our lexicon."""
        words, unrecognized_text = recognize_words(regex.findall(r"[\p{L}\p{N}]+", self.text))
        if unrecognized_text:
            return _kiwi.analyze_text(self.text, unrecognized_text), False
        return [(word,) for word in words], True

    @property
    def words(self) -> list[Word]:
        """The likeliest analysis of each word."""
        return [analyses[0] for analyses in self.analysis[0]]

    def filter_morphemes(self, tags: str | tuple[str, ...] = "") -> list[Morpheme]:
        """Return the morphemes whose tag starts with one of `tags`."""
        return [
            morpheme
            for word in self.words
            for morpheme in word.morphemes
            if morpheme.tag.startswith(tags)
        ]


def pose(givens: KoreanText) -> Iterator[Block]:
    _, is_from_lexicon = givens.analysis
    yield from (Text("pose.text"), Quote(givens.text))
    rules = ["scheme", "whole_nouns", "restore"] if is_from_lexicon else ["scheme", "restore"]
    if any(map(is_hada, givens.filter_morphemes())):
        rules.append("hada")
    yield Sentences([Text(f"pose.{rule}") for rule in rules])
    if is_from_lexicon:
        content = sorted(set(givens.filter_morphemes(LEXICAL_TAGS)))
        entries = [
            Text("entry", word=get_headword(morpheme), gloss=Text(f"gloss.{morpheme.form}"))
            for morpheme in content
        ]
        yield from (Text("pose.vocabulary", words=entries), Text("pose.grammar"))


def solve(trace: SolutionTrace, givens: KoreanText) -> None:
    analyses, is_from_lexicon = givens.analysis
    words = givens.words
    segmentations = [list_segmentations(trace, alternatives) for alternatives in analyses]
    best_forms = tuple(form for alternatives in segmentations for form in alternatives[0])
    ambiguous = [
        " / ".join(" + ".join(forms) for forms in alternatives)
        for alternatives in segmentations
        if len(alternatives) > 1
    ]
    if prod(map(len, segmentations)) > MAX_ANALYSES:
        step = trace.note("too_ambiguous").tell(forms=format_tokens(best_forms), most=MAX_ANALYSES)
        lengths = sum_alternatives(map(len, alternatives) for alternatives in segmentations)
    else:
        sequences = (tuple(chain(*choice)) for choice in product(*segmentations))
        step = trace.fact("morphemes", merge_alternatives(sequences))
        source_variant = "" if is_from_lexicon else "by_kiwi"
        variant = "ambiguous" if ambiguous else source_variant
        step.tell(variant, forms=format_tokens(best_forms), ambiguous=format_tokens(ambiguous))
        carried = step.items if isinstance(step.carried, AnyOf) else [step.items]
        lengths = merge_alternatives(Integer(len(s)) for s in carried if isinstance(s, tuple))
    step.show(lambda: build_analysis_blocks(words, is_from_lexicon))
    count = record_count(trace, "count", lengths, counted_words=len(words))
    count.using(step).tell(words=len(words))

    free, lexical = (
        [morpheme.form for morpheme in givens.filter_morphemes(tags)]
        for tags in (FREE_TAGS, LEXICAL_TAGS)
    )
    for key, tags, forms, mistakes in (
        ("free", FREE_TAGS, free, {"stems_as_free": len(lexical)}),
        ("lexical", LEXICAL_TAGS, lexical, {"stems_as_grammar": len(free)}),
    ):
        totals = sum_alternatives(
            [
                sum(morpheme.tag.startswith(tags) for morpheme in word.morphemes)
                for word in alternatives
            ]
            for alternatives in analyses
        )
        record_count(trace, key, totals, **mistakes).using(step).tell(forms=format_tokens(forms))


def record_count(trace: SolutionTrace, key: str, value: Value, **mistakes: int) -> Step:
    """Record the count `value`, which is an `AnyOf` if it depends on the analysis."""
    step = trace.fact(key, value, **mistakes).tell("ambiguous" if isinstance(value, AnyOf) else "")
    step.is_count = True
    return step


def list_segmentations(trace: SolutionTrace, analyses: Iterable[Word]) -> list[tuple[str, ...]]:
    """Return the distinct morpheme sequences of one word. Those that differ only in tags merge."""
    merged: dict[tuple[str, ...], tuple[str, ...]] = {}
    for word in analyses:
        forms = tuple(list_morpheme_forms(trace, word))
        merged[forms] = tuple(map(merge_spellings, merged.get(forms, forms), forms, strict=True))
    return list(merged.values())


def merge_spellings(spelling: str, other_spelling: str) -> str:
    """Return `spelling` with the accepted variants of `other_spelling` added."""
    if spelling is other_spelling or not (
        isinstance(spelling, WordWithVariants) and isinstance(other_spelling, WordWithVariants)
    ):
        return spelling
    return WordWithVariants(spelling, *dict.fromkeys(spelling.variants + other_spelling.variants))


def merge_alternatives(values: Iterable[Value]) -> Value:
    """Return the only distinct item of `values`, or else an `AnyOf` of them."""
    distinct = AnyOf(dict.fromkeys(values))
    return distinct if len(distinct) > 1 else distinct[0]


def sum_alternatives(counts_by_word: Iterable[Iterable[int]]) -> Value:
    """Return every total that results from one count for each word, the likeliest first."""
    totals = [0]
    for counts in map(dict.fromkeys, counts_by_word):
        totals = list(dict.fromkeys(total + count for count in counts for total in totals))
    return merge_alternatives(map(Integer, [totals[0], *sorted(totals)]))


def get_headword(morpheme: Morpheme) -> str:
    return f"{morpheme.form}다" if morpheme.tag in STEMS else morpheme.form


def list_morpheme_forms(trace: SolutionTrace, word: Word) -> list[str]:
    """Return the morphemes of `word`, with the mistake that `trace` simulates applied."""
    forms, tags = ([*column] for column in zip(*word.morphemes, strict=True))
    if tags[-1].startswith("J") and trace.slip("kept_particles"):
        return [word.written]
    if (fused := find_fusion(word)) and trace.slip("as_written"):
        surface_forms = [fused.written] if fused.written else []
        return [*forms[: fused.start], *surface_forms, *forms[fused.end :]]
    if "EP" in tags[:-1] and trace.slip("joined_endings"):
        return [*forms[: tags.index("EP")], "".join(forms[tags.index("EP") :])]
    if fused and "았" in forms and trace.slip("no_harmony"):
        return [form.replace("았", "었") for form in forms]
    if set(tags) & {*STEMS} and trace.slip("dictionary_form"):
        return [get_headword(morpheme) for morpheme in word.morphemes]
    return list(map(add_spelling_variants, word.morphemes, [None, *word.morphemes], strict=False))


def is_hada(morpheme: Morpheme) -> bool:
    return morpheme.tag in STEMS and morpheme.form.endswith("하")


def add_spelling_variants(morpheme: Morpheme, previous: Morpheme | None) -> WordWithVariants:
    """Return the form of `morpheme` with its accepted variants.

    Grammars hyphenate a bound morpheme, the corpus appends a tag, and schools write 였 after 하.
    """
    form, tag = morpheme
    forms = [form, form.translate(AFTER_HADA)] if previous and is_hada(previous) else [form]
    affix_templates = () if tag.startswith(FREE_TAGS) else ("{}-", "-{}", "-{}-")
    return WordWithVariants(
        form,
        *(
            template.format(spelling)
            for spelling in forms
            for template in ("{}", f"{{}}/{tag}", *affix_templates)
        ),
    )


def build_analysis_blocks(words: list[Word], is_from_lexicon: bool) -> Iterator[Block]:
    """Yield the table of morphemes and an explanation of each sound change."""
    rows = [
        ("" if index else word.written, morpheme.form, describe_role(morpheme, is_from_lexicon))
        for word in dict.fromkeys(words)
        for index, morpheme in enumerate(word.morphemes)
    ]
    yield from build_truncated_table("written morpheme role", rows)
    changes = []
    for word in dict.fromkeys(words[:MAX_TABLE_ROWS]):
        if fused := find_fusion(word):
            parts = " + ".join(morpheme.form for morpheme in word.morphemes)
            changes.append(
                Text(f"change.{classify_fusion(word, fused)}", word=word.written, parts=parts)
            )
    yield Sentences(changes)


def describe_role(morpheme: Morpheme, is_from_lexicon: bool) -> Text:
    tag_prefix = next(filter(morpheme.tag.startswith, NAMED_TAGS.split()), "other")
    role = Text("tagged", name=Text(f"tag.{tag_prefix}"), tag=morpheme.tag)
    # 이 and 가 are particles, but 가 is also a verb.
    glosses = "gloss" if morpheme.tag.startswith(LEXICAL_TAGS) else "function"
    return (
        Text("glossed", role=role, gloss=Text(f"{glosses}.{morpheme.form}"))
        if is_from_lexicon
        else role
    )


def sample_text(stem_class: str, rng: RandomSource, setting: str) -> KoreanText:
    return KoreanText(text=sample_sentence(rng, setting, stem_class))


KIND = Kind(
    "morphemes",
    KoreanText,
    pose,
    solve,
    parts="morphemes count free lexical",
    forms=[
        Form("plain", "easy", partial(sample_text, "plain"), "morphemes count"),
        Form("contracted", "medium", partial(sample_text, "contracted"), "morphemes count"),
        Form(
            "irregular", "hard", partial(sample_text, "irregular"), "morphemes count free lexical"
        ),
    ],
    set_in=SETTINGS,
    example={"text": "먹었습니다"},
    units=NO_UNITS,
)
