"""Tests of the tokenization kind."""

import re

import pytest
from nltk.tokenize import TreebankWordTokenizer

import stepkey
from stepkey import InputError
from tests.support import assert_solves, draw_unfiltered_items

KIND = "tokenization"
TREEBANK = TreebankWordTokenizer()
TABLE = {"text": "thetabledownthere", "dictionary": "the theta table bled down own there"}


def match_forward(text, dictionary):
    """Return the forward maximum match, by regex alternation with the longest words first."""
    return re.findall("|".join([*sorted(dictionary, key=len, reverse=True), "."]), text)


def match_backward(text, dictionary):
    if not text:
        return []
    last = max([word for word in dictionary if text.endswith(word)] or [text[-1]], key=len)
    return [*match_backward(text[: -len(last)], dictionary), last]


def compute_expected_tokens(givens):
    if givens.dictionary:
        return match_forward(givens.text, givens.dictionary)
    if givens.clitics:
        return TREEBANK.tokenize(givens.text.replace("£", "£ "))  # It knows only the dollar.
    return [piece.strip("£%.,!?") for piece in givens.text.split()]


def test_samples_match_nltk_and_reference_matching():
    for item in draw_unfiltered_items(KIND):
        givens = item.givens
        expected = {
            "tokens": tuple(compute_expected_tokens(givens)),
            "count": len(compute_expected_tokens(givens)),
        }
        if givens.direction == "both":
            expected["backward"] = tuple(match_backward(givens.text, givens.dictionary))
        assert item.solver.compute_all_answers() == expected, givens.to_table()


@pytest.mark.parametrize(
    ("given", "tokens"),
    [
        ({"text": "Friends, Romans, lend me your ears;"}, "Friends Romans lend me your ears"),
        ({"text": "Yes,\tit's  $4.50.", "method": "whitespace"}, "Yes, it's $4.50."),
        ({"text": "Yes, it’s $4.50.", "punctuation": True}, "Yes , it's $ 4.50 ."),
        ({"text": "I'd've won't O'Neill", "clitics": True}, "I 'd 've wo n't O'Neill"),
        (
            {"text": "The U.K.'s Ph.D. e.g. a.m. plan.", "clitics": True},
            "The U.K. 's Ph.D. e.g. a.m. plan",
        ),
        ({"text": "?!"}, ""),
        (TABLE, "theta bled own there"),
        (TABLE | {"direction": "backward"}, "the table down there"),
        (
            {"text": "他特别喜欢北京烤鸭。", "dictionary": "特别、喜欢、北京、北京烤鸭"},
            "他 特别 喜欢 北京烤鸭 。",
        ),
        ({"text": "研究生命起源", "dictionary": "研究，研究生，生命，起源"}, "研究生 命 起源"),
        ({"text": "NewYork new york", "dictionary": ["newyork", "new"]}, "NewYork new y o r k"),
        # Matching continues past a prefix that is not in the dictionary.
        ({"text": "abcd", "dictionary": ["a", "abcd"]}, "abcd"),
    ],
)
def test_solver_returns_expected_answers(given, tokens):
    assert_solves(KIND, given, {"tokens": tokens.split(), "count": str(len(tokens.split()))})


def test_long_text_is_not_truncated():
    assert_solves(
        KIND, {"text": "北京大学" * 20_000, "dictionary": "北京 大学"}, {"count": "40000"}
    )


@pytest.mark.parametrize(
    ("given", "cause"),
    [
        ({"text": " "}, "text is missing"),
        ({"text": "a", "method": "max-match"}, "dictionary is missing"),
        ({"text": "a", "method": "maxmatch"}, "max-match"),
        ({"text": "a", "method": "words", "dictionary": "a"}, "dictionary belongs to"),
        ({"text": "a", "method": "whitespace", "clitics": True}, "clitics belongs to"),
        ({"text": "a", "dictionary": ["a" * 51]}, "50"),
    ],
)
def test_invalid_givens_raise_input_error(given, cause):
    with pytest.raises(InputError, match=cause):
        stepkey.solve(KIND, **given)
