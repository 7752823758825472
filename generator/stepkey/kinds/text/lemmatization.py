"""The lemmatization kind: a word's lemma for its part of speech, compared with its stem."""

from collections.abc import Iterable, Iterator
from dataclasses import replace
from functools import cache, partial
from itertools import cycle
from typing import Annotated

from stepkey.expressions.values import WordWithVariants
from stepkey.kinds._data import load_data
from stepkey.kinds.text import _lemmas as english
from stepkey.kinds.text._english import EnglishWords
from stepkey.kinds.text._porter import stem_word
from stepkey.kinds.text._stem_steps import describe_porter_rules, record_stem
from stepkey.kinds.text._word_distractors import list_lemma_distractors, list_shared_distractors
from stepkey.problem import (
    NO_UNITS,
    AnyOf,
    Block,
    Flag,
    Form,
    InputError,
    Kind,
    Many,
    Quote,
    RandomSource,
    Sentences,
    SolutionTrace,
    Text,
)
from stepkey.problem.givens import ParsedBy

WordSpecs = list[tuple[str, str]]  # Each word's part of speech and allowed inflection ids.

SETTINGS = ("cooking", "travel", "office")
VERBS = [("verb", inflection) for inflection in ("irregular", "y", "doubled", "e")]
WORD_CLASSES = [("noun", "same"), ("noun", "irregular y"), ("verb", "irregular")]
WORD_CLASSES += [("adjective", "y doubled e")]


class TaggedWords(EnglishWords):
    """Words with one part of speech each, or one for all. `stems` also asks for their stems."""

    pos: Many[Annotated[str, ParsedBy(english.parse_part_of_speech)]]
    stems: Flag = False

    @property
    def tagged(self) -> dict[str, str]:
        return dict(zip(self.words, cycle(self.pos)))

    def check(self) -> None:
        super().check()
        if len(self.pos) not in (1, len(self.words)):
            raise InputError("pos_count", words=len(self.words), tags=len(self.pos))
        if conflicts := set(zip(self.words, cycle(self.pos))) - self.tagged.items():
            word, tag = min(conflicts)
            raise InputError(
                "two_readings", word=word, tags=f"{tag}, {self.tagged[word]}"
            ).with_location("pos")


def pose(givens: TaggedWords) -> Iterator[Block]:
    words = [
        Text("pose.word", word=word, pos=Text(f"pos.{pos}")) for word, pos in givens.tagged.items()
    ]
    yield from (Sentences([Text("scene"), Text("pose.lemma")]), Quote(words))
    if unknown := [
        word for word, pos in givens.tagged.items() if not english.lookup_lemmas(word, pos).known
    ]:
        yield from (Text("pose.unknown", words=unknown), Text("pose.s"), Text("pose.other_endings"))
    if givens.stems:
        yield Text("pose.stems")
        yield from describe_porter_rules(givens.tagged)


def solve(trace: SolutionTrace, givens: TaggedWords) -> None:
    # If a word were an option only where it is its own lemma, its presence would reveal that.
    has_unchanged_word = any(
        word in english.lookup_lemmas(word, pos).lemmas for word, pos in givens.tagged.items()
    )
    for word, pos in givens.tagged.items():
        lemmas, known = english.lookup_lemmas(word, pos)
        inflection, stemmed = english.classify_inflection(word, lemmas[0], pos), stem_word(word)
        mistakes = {"gave_stem": stemmed, "only_chopped": english.strip_suffix(word, pos)}
        if inflection == "irregular" or not known:
            mistakes["left_irregular" if known else "left_unknown"] = word
        mistakes["wrong_class"] = english.lemmatize_with_wrong_pos(word, pos)
        mistakes = {mistake: value for mistake, value in mistakes.items() if value not in lemmas}

        accepted = [
            WordWithVariants(lemma, f"to {lemma}") if pos == "verb" else lemma for lemma in lemmas
        ]
        step = trace.fact(
            ("lemma", word), AnyOf(accepted) if accepted[1:] else accepted[0], **mistakes
        )
        step.with_distractors(
            partial(list_lemma_distractors, word, pos), [word] if has_unchanged_word else []
        )
        explanation = Text(
            f"how.{inflection}",
            word=word,
            pos=Text(f"pos.{pos}"),
            end=english.find_suffix(word, pos),
        )
        comparison = (
            "" if givens.stems else Text("alike" if stemmed in lemmas else "beside", stem=stemmed)
        )
        if len(lemmas) > 1:
            variant = "several" if known else "unsure"
        else:
            variant = "" if known else "unknown"
        step.tell(variant, how=explanation, first=lemmas[0], others=lemmas[1:], beside=comparison)
        if givens.stems or trace.full:
            stem_step = record_stem(trace, word, lemmas[0] if trace.slip("gave_lemma") else stemmed)
            stem_step.tell(compared=Text("agree" if stemmed in lemmas else "part", lemma=lemmas[0]))
            if givens.stems and len(lemmas) == 1:
                list_distractors = partial(list_shared_distractors, word, pos)
                step.with_distractors(list_distractors, required=[word])
                stem_step.with_distractors(list_distractors, required=[word])


@cache
def list_candidate_words(setting: str, pos: str, inflections: str) -> list[str]:
    """Return the words of `setting` that have one lemma and one of the `inflections`."""
    entries = english.parse_entries(load_data("lemmas")[setting][pos]).items()
    unambiguous = ((word, lemmas[0]) for word, lemmas in entries if len(lemmas) == 1)
    return [
        word
        for word, lemma in unambiguous
        if english.classify_inflection(word, lemma, pos) in inflections.split()
    ]


def sample_words(
    specs: WordSpecs, rng: RandomSource, setting: str, new_words: Iterable[tuple[str, str]] = ()
) -> TaggedWords:
    """Return one word for each of `specs`, plus the (word, part of speech) pairs `new_words`."""
    tagged = {
        rng.pick(list_candidate_words(setting, pos, inflections)): pos for pos, inflections in specs
    }
    rng.require(len(tagged) == len(specs))
    words, tags = zip(*sorted((dict(new_words) | tagged).items()), strict=True)
    return TaggedWords(words=list(words), pos=list(tags))


def sample_new_words(rng: RandomSource, setting: str) -> TaggedWords:
    """Return two verbs and a noun that are out of vocabulary, and one irregular verb."""
    new_words = {
        pos: english.parse_entries(entries)
        for pos, entries in load_data("lemmas")[setting]["new"].items()
    }
    verbs = rng.sample([*new_words["verb"]], 2)
    rng.require(new_words["verb"][verbs[0]] != new_words["verb"][verbs[1]])
    tagged = dict.fromkeys(verbs, "verb") | {rng.pick([*new_words["noun"]]): "noun"}
    return sample_words([("verb", "irregular")], rng, setting, tagged.items())


def sample_with_stems(rng: RandomSource, setting: str) -> TaggedWords:
    """Return three words. One in four is its own lemma, and one in four its own stem."""
    specs = [("verb", "irregular"), ("verb", "doubled e"), ("noun", "y"), ("noun", "same")]
    return replace(sample_words(rng.sample(specs, 3), rng, setting), stems=True)


def list_lemma_and_stem_parts(givens: TaggedWords) -> list[str]:
    return [f"{part}.{word}" for word in givens.tagged for part in ("lemma", "stem")]


KIND = Kind(
    "lemmatization",
    TaggedWords,
    pose,
    solve,
    parts="lemma stem",
    forms=[
        Form("verbs", "easy", partial(sample_words, VERBS), "lemma"),
        Form("word-classes", "medium", partial(sample_words, WORD_CLASSES), "lemma"),
        Form("new-words", "medium", sample_new_words, "lemma"),
        Form("beside-stems", "hard", sample_with_stems, list_lemma_and_stem_parts),
    ],
    set_in=SETTINGS,
    example={"words": ["dies", "watched", "has"], "pos": "verb"},
    units=NO_UNITS,
)
