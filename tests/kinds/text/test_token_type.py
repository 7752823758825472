"""Tests of the token-type kind."""

from collections import Counter
from itertools import islice

import pytest
from sympy import Rational

import stepkey
from stepkey import InputError
from tests.support import assert_solves, draw_unfiltered_items, list_plans

KIND = "token-type"
PARTS = ("tokens", "types", "ratio", "hapaxes")


def compute_expected_answers(givens):
    """Return the answers by splitting at whitespace. Sampled punctuation is always word-final."""
    tokens = []
    for piece in (givens.text.lower() if givens.lowercase else givens.text).split():
        word = piece.rstrip(".,!?")
        tokens += [word, *(piece[len(word) :] if givens.punctuation else "")]
    tokens = [token for token in tokens if token.lower() not in (givens.stop_words or ())]
    types = len(set(tokens))
    hapaxes = list(Counter(tokens).values()).count(1)
    return len(tokens), types, Rational(types, len(tokens)), hapaxes


def test_answers_match_reference_implementation():
    for item in draw_unfiltered_items(KIND):
        expected = dict(zip(PARTS, compute_expected_answers(item.givens), strict=True))
        assert item.solver.compute_all_answers() == expected, item.givens.to_table()


def test_each_form_has_thousands_of_texts_in_each_setting():
    for plan in list_plans(KIND):
        assert (
            len({problem.givens.text for problem in islice(plan.iterate_problems("variety"), 3000)})
            > 1800
        ), plan.seed


@pytest.mark.parametrize(
    ("given", "answers"),
    [
        # Manning, Raghavan and Schütze, Introduction to Information Retrieval, 2.2.1.
        ({"text": "to sleep perchance to dream"}, "5 4 4/5 3"),
        ({"text": "The cat saw the cat."}, "5 4 4/5 3"),
        ({"text": "The cat saw the cat.", "lowercase": True}, "5 3 3/5 1"),
        ({"text": "The cat saw the cat.", "punctuation": True}, "6 5 5/6 4"),
        ({"text": "The cat saw the cat.", "stop_words": "THE"}, "3 2 2/3 1"),
        ({"text": "Don't, don’t! 'Well-read' - she said"}, "5 5 1 5"),
        ({"text": "don't don’t"}, "2 1 1/2 0"),
        ({"text": "3.14 or 1,000, not 3. 14"}, "6 6 1 6"),
        ({"text": "Wait... what?!", "punctuation": True}, "7 5 5/7 4"),
        ({"text": "café cafe\u0301 cafe"}, "3 2 2/3 1"),
        ({"text": "나는 밥을 먹고 나는 잤다."}, "5 4 4/5 3"),
        ({"text": "?!"}, "0 0 undefined 0"),
        ({"text": "the", "stop_words": ["the"]}, "0 0 undefined 0"),
    ],
)
def test_solver_returns_expected_answers(given, answers):
    assert_solves(KIND, given, dict(zip(PARTS, answers.split(), strict=True)))


def test_long_text_is_not_truncated():
    text = " ".join(f"w{n % 700}" for n in range(10_000))
    assert_solves(KIND, {"text": text}, {"tokens": "10000", "types": "700", "hapaxes": "0"})


@pytest.mark.parametrize(
    ("given", "cause"),
    [
        ({"lowercase": True}, "text is missing"),
        ({"text": "a", "lowercase": "maybe"}, "maybe"),
        ({"text": "a " * 60_000}, "100,?000"),
    ],
)
def test_invalid_givens_raise_input_error(given, cause):
    with pytest.raises(InputError, match=cause):
        stepkey.solve(KIND, **given)
