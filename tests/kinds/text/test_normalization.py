"""Tests of the normalization kind."""

import pytest

import stepkey
from stepkey import InputError
from tests.support import assert_solves, draw_unfiltered_items

KIND = "normalization"
STOP_WORDS = ("a", "an", "and", "for", "in", "of", "the", "to")
REFERENCE_RULES = {
    "lowercase": str.lower,
    "periods": lambda token: token.replace(".", ""),
    "hyphens": lambda token: token.replace("-", ""),
    "accents": lambda token: token.translate(str.maketrans("éèê", "eee")),
    "possessives": lambda token: token.removesuffix("'s"),
    "stop_words": lambda token: "" if token in STOP_WORDS else token,
}


def test_answers_match_reference_implementation():
    for item in draw_unfiltered_items(KIND):
        pieces = [piece.rstrip(",;:") for piece in item.givens.text.split()]
        tokens = before = [
            piece.rstrip(".") if piece.count(".") == 1 else piece for piece in pieces
        ]
        for rule in item.givens.rules:
            tokens = [changed for token in tokens if (changed := REFERENCE_RULES[rule](token))]
        expected = {"tokens": tuple(tokens), "types_before": len(set(before))}
        assert item.solver.compute_all_answers() == expected | {"types_after": len(set(tokens))}, (
            before
        )
        assert len(set(tokens)) < len(set(before))
        # The type count must detect skipped case folding.
        assert item.solver.get_mistaken_answers("kept_case")["types_after"] > len(set(tokens)), (
            before
        )


@pytest.mark.parametrize(
    ("text", "rules", "tokens", "before"),
    [
        ("U.S.A. and USA", ["periods"], "USA and USA", 3),
        ("U.S.A, usa; USA.", "lower, remove-periods", "usa usa usa", 3),
        ("anti-war antiwar naïve naive", "hyphens accents", "antiwar antiwar naive naive", 4),
        ("3.14 v1.2 e.g.", "periods", "3.14 v1.2 eg", 3),
        ("don't U.S. 1,000 2.5", "punctuation", "dont US 1000 2.5", 4),
        ("がっこう 한국어 é", "accents", "がっこう 한국어 e", 3),
        ("The cat's the U.K.'s", "possessives stop_words lowercase", "the cat u.k.", 4),
        ("The cat's the U.K.'s", "possessives lowercase stop_words", "cat u.k.", 4),
        ("Colour color", "lowercase, colour -> color", "color color", 2),
        ("Connected connections", "stem", "connect connect", 2),
        ("the of", "stop_words", "", 2),
    ],
)
def test_solver_returns_expected_answers(text, rules, tokens, before):
    after = tokens.split()
    answers = stepkey.solve(KIND, text=text, rules=rules).answers
    assert answers == {"tokens": tuple(after), "types_before": before, "types_after": len({*after})}


def test_default_rules_precede_custom_stop_words():
    given = {"text": "My U.S.A. e-mail, my Café", "stop_words": ["my"]}
    assert_solves(KIND, given, {"tokens": ["usa", "email", "cafe"], "types_before": "5"})


@pytest.mark.parametrize(
    ("given", "cause"),
    [
        ({"rules": "lowercase"}, "text is missing"),
        ({"text": "a", "rules": []}, "rules is missing"),
        ({"text": "a", "rules": "hyphns"}, "hyphens"),
        ({"text": "a", "rules": ["stem"] * 41}, "40"),
    ],
)
def test_invalid_givens_raise_input_error(given, cause):
    with pytest.raises(InputError, match=cause):
        stepkey.solve(KIND, **given)
