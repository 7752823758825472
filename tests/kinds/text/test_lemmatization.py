"""Tests of the lemmatization kind against lemminflect and NLTK."""

import gzip
import sys
from pathlib import Path
from random import Random

import lemminflect
import pytest
from nltk.stem.porter import PorterStemmer

import stepkey
from stepkey import InputError
from stepkey.expressions.values import as_json
from stepkey.grading.grader import grade_answers
from stepkey.grading.verdicts import Verdict
from stepkey.kinds._data import load_data
from stepkey.kinds.text import _lemmas as english
from tests.support import assert_solves, draw_unfiltered_items, sample_items

KIND = "lemmatization"
TAGS = {"noun": "NOUN", "verb": "VERB", "adjective": "ADJ"}
STEMMER = PorterStemmer(mode=PorterStemmer.ORIGINAL_ALGORITHM)
# lemminflect lacks these words or one of their lemmas, or adds a false one ("taxis" for taxes).
ORACLE_ERRORS = {"galleries", "selfies", "emojis", "smoothies", "people", "oxen", "lemmas"}
ORACLE_ERRORS |= {"taxes", "curries", "worse", "worst", "less", "least", "programming"}


@pytest.fixture
def missing_language_extra(monkeypatch):
    english.lookup_lemmas.cache_clear()
    monkeypatch.setitem(sys.modules, "lemminflect", None)


def test_lexicon_matches_lemminflect():
    mismatches = {
        word
        for (word, pos), lemmas in english.load_lexicon().items()
        if set(lemmas) != set(lemminflect.getAllLemmas(word).get(TAGS[pos], ()))
    }
    assert mismatches <= ORACLE_ERRORS


def test_guess_lemma_is_correct_for_out_of_vocabulary_words():
    for section in load_data("lemmas").values():
        for pos, entries in section.get("new", {}).items():
            for word, lemmas in english.parse_entries(entries).items():
                assert [english.guess_lemma(word, pos)] == lemmas
                assert not lemminflect.getAllLemmas(word)


def test_samples_match_lemminflect_and_nltk():
    answers = {
        (word, pos, item.answers[f"lemma.{word}"], item.answers.get(f"stem.{word}"))
        for item in draw_unfiltered_items(KIND)
        for word, pos in item.givens.tagged.items()
    }
    for word, pos, lemma, stem in answers:
        assert (lemma,) == lemminflect.getLemma(word, TAGS[pos])
        assert stem in (None, STEMMER.stem(word))


@pytest.mark.usefixtures("missing_language_extra")
def test_samples_and_textbook_examples_solve_without_language_extra():
    for item in sample_items(KIND, 20):
        assert item.answers, item.givens
    # From a tutorial.
    answers = {"lemma.dies": "die", "lemma.watched": "watch", "lemma.has": "have"}
    assert_solves(KIND, {"words": ["dies", "watched", "has"], "pos": "verb"}, answers)


@pytest.mark.usefixtures("missing_language_extra")
def test_unknown_input_error_includes_install_command():
    with pytest.raises(InputError, match=r'“cacti”.*pip install "\.\[language\]"'):
        stepkey.solve(KIND, words="cacti", pos="noun")


@pytest.mark.parametrize(
    ("word", "pos", "lemma"),
    [
        ("leaves", "noun", ["leaf", "leave"]),
        ("leaves", "v", "leave"),
        ("meeting", "noun", "meeting"),
        ("meeting", "verb", "meet"),
        ("better", "adj", ["good", "well"]),
        ("Cacti", "noun", "cactus"),
        ("thieves", "noun", "thief"),
        ("could", "verb", "can"),
        ("sooner", "adverb", "soon"),
        ("texted", "verb", "text"),
        ("wugs", "noun", "wug"),
        ("blorfier", "adjective", "blorfy"),
        ("glorpus", "noun", ["glorpus", "glorpu"]),
        ("photobombed", "verb", "photobomb"),
        ("calories", "noun", "calorie"),
        ("hoodies", "noun", "hoodie"),
        ("aunties", "noun", ["auntie", "aunty"]),
        ("blorfies", "noun", ["blorfy", "blorfie"]),
        ("other", "adjective", "other"),
        ("other", "adverb", "other"),
        ("funner", "adjective", "fun"),
        ("later", "adverb", ["later", "late"]),
        ("children's", "noun", "child"),
    ],
)
def test_known_lemmas(word, pos, lemma):
    answers = stepkey.solve(KIND, words=[word], pos=pos).answers
    assert as_json(answers[f"lemma.{word.lower()}"]) == lemma


@pytest.mark.parametrize(("hides_lemma", "min_exact_count"), [(False, 590), (True, 400)])
def test_words_missing_from_the_dictionary_keep_their_lemma(
    monkeypatch, hides_lemma, min_exact_count
):
    """Each sampled word, and with `hides_lemma` its lemma, is removed from the dictionary."""
    path = Path(lemminflect.__file__).parent / "resources" / "lemma_lu.csv.gz"
    rows = (line.split(",") for line in gzip.decompress(path.read_bytes()).decode().splitlines())
    pos_by_tag = {tag.lower(): pos for pos, tag in TAGS.items()}
    inflected = [
        (word, pos_by_tag[tag], set(lemmas.split("/")))
        for word, tag, lemmas in rows
        if tag in pos_by_tag
        and word.islower()
        and word not in lemmas.split("/")
        and english.find_suffix(word, pos_by_tag[tag])
    ]
    get_all_lemmas, hidden = lemminflect.getAllLemmas, set()
    monkeypatch.setattr(
        lemminflect, "getAllLemmas", lambda word: {} if word in hidden else get_all_lemmas(word)
    )
    accepted_count = exact_count = 0
    for word, pos, expected in Random(2).sample(inflected, 600):
        hidden = {word, *(expected if hides_lemma else ())}
        lemmas = set(english.lookup_lemmas.__wrapped__(word, pos).lemmas)
        accepted_count += bool(lemmas & expected)
        exact_count += lemmas <= expected
    assert accepted_count >= 590
    assert exact_count >= min_exact_count


def test_infinitive_marker_is_accepted_only_for_verbs():
    item = stepkey.solve(KIND, words="brought ferries", pos="verb noun").item
    results = grade_answers(item, {"lemma.brought": "to bring", "lemma.ferries": "to ferry"})
    assert [result.verdict for result in results] == [Verdict.CORRECT, Verdict.UNREADABLE]


def test_solver_accepts_pos_per_word_and_returns_stems():
    given = {"words": "studies was", "pos": "noun verb"}
    assert_solves(KIND, given | {"stems": True}, {"lemma.was": "be", "stem.studies": "studi"})


@pytest.mark.parametrize(
    ("given", "cause"),
    [
        ({"words": "has"}, "pos is missing"),
        ({"words": "has", "pos": "verbs"}, "verb"),
        ({"words": "a b c", "pos": "noun verb"}, "3 words and 2 parts"),
        ({"words": "saw saw", "pos": "noun verb"}, "two parts of speech"),
        ({"words": "먹었다", "pos": "verb"}, "not an English word"),
    ],
)
def test_invalid_givens_raise_input_error(given, cause):
    with pytest.raises(InputError, match=cause):
        stepkey.solve(KIND, **given)
