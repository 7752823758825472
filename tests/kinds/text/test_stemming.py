"""Tests of the stemming kind and the Porter stemmer against NLTK."""

import gzip
from importlib.util import find_spec
from pathlib import Path

import pytest
from nltk.stem.porter import PorterStemmer

import stepkey
from stepkey import InputError
from stepkey.kinds._data import load_data
from stepkey.kinds.text import _porter as porter
from tests.support import assert_solves, draw_unfiltered_items

KIND = "stemming"
ORACLE = PorterStemmer(mode=PorterStemmer.ORIGINAL_ALGORITHM)


def test_stemmer_matches_nltk_on_full_dictionary():
    table = Path(find_spec("lemminflect").origin).parent / "resources" / "lemma_lu.csv.gz"
    with gzip.open(table, "rt", encoding="utf-8") as lines:
        words = {line.split(",")[0].lower() for line in lines}
    assert len(words) > 20_000
    assert [word for word in words if porter.stem_word(word) != ORACLE.stem(word)] == []


def test_samples_match_nltk():
    for item in draw_unfiltered_items(KIND):
        stems = {f"stem.{word}": ORACLE.stem(word) for word in item.givens.words}
        assert item.solver.compute_all_answers() == stems | {"stems": len(set(stems.values()))}


@pytest.mark.parametrize(
    "pairs",
    [
        # Porter 1980, the examples of steps 1a and 1b, taken through the later steps too.
        "caresses:caress ponies:poni ties:ti caress:caress cats:cat",
        "feed:feed agreed:agre plastered:plaster bled:bled motoring:motor sing:sing "
        "conflated:conflat troubled:troubl sized:size hopping:hop tanned:tan falling:fall "
        "hissing:hiss fizzed:fizz failing:fail filing:file",
        "generalizations:gener oscillators:oscil",
        # The algorithm of 1980 has no lower limit on length, and no rule for -logi.
        "is:i as:a a:a ion:ion analogy:analogi controlling:control 1990s:1990",
    ],
)
def test_known_stems(pairs):
    stems = dict(pair.split(":") for pair in pairs.split())
    assert_solves(
        KIND, {"words": list(stems)}, {f"stem.{word}": stem for word, stem in stems.items()}
    )


@pytest.mark.parametrize(
    ("words", "expected"),
    [("tr ee tree y by", 0), ("trouble oats trees ivy", 1), ("troubles private oaten orrery", 2)],
)
def test_measure_matches_published_examples(words, expected):
    assert {porter.compute_measure(word) for word in words.split()} == {expected}


def test_trace_includes_applied_and_rejected_rules():
    steps = [
        (match.step, match.is_applied, match.result) for match in porter.trace_rules("relations")
    ]
    assert steps == [
        ("1a", True, "relation"),
        ("2", True, "relate"),
        ("4", False, "relate"),
        ("5a", True, "relat"),
    ]


def test_easy_words_are_changed_by_step_one_alone():
    for setting in load_data("stemming").values():
        for word in " ".join(setting["inflected"]).split():
            applied_steps = [match.step for match in porter.trace_rules(word) if match.is_applied]
            assert [step for step in applied_steps if step >= "2"] == [], word


def test_text_input_is_tokenized_and_lowercased():
    answers = stepkey.solve(KIND, words="Cats, cats and the cat!").answers
    assert list(answers) == ["stem.cats", "stem.and", "stem.the", "stem.cat", "stems"]
    assert answers["stems"] == 3


@pytest.mark.parametrize(
    ("words", "cause"),
    [([], "missing"), ("?!", "missing"), (["먹었다"], "not an English word"), ("a " * 501, "500")],
)
def test_invalid_givens_raise_input_error(words, cause):
    with pytest.raises(InputError, match=cause):
        stepkey.solve(KIND, words=words)
