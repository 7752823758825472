"""Name normalization, and the synonyms of steps and givens."""

import pytest

from stepkey import kinds
from stepkey.problem.names import get_given_synonyms, get_step_synonyms, normalize_name
from tests.support import KINDS


@pytest.mark.parametrize(
    "text", ["F1-score", "$F_1$ score", " ｆ１_Score: ", "F₁ score", "f-1 score"]
)
def test_normalize_name_removes_case_width_spacing_and_markup(text):
    assert normalize_name(text) == "f1score"


def test_normalize_name_keeps_operators():
    names = ["P(A|B)", "P(A ∩ B)", "P(A ∪ B)", "P(A' ∩ B)", "P(B|A)", "at -0.5", "at 0.5", "at 05"]
    assert len(set(map(normalize_name, names))) == len(names)


def test_step_synonyms_include_id_name_and_synonyms_in_both_languages():
    synonyms = get_step_synonyms(kinds.find_kind("confusion-matrix"))
    assert {"recall", "sensitivity", "재현율", "민감도"} <= synonyms["recall"]
    assert normalize_name("Cohen's kappa") in synonyms["kappa"]


@pytest.mark.parametrize("kind_name", KINDS)
def test_every_part_and_given_has_a_korean_name_or_a_symbol(kind_name):
    kind = kinds.find_kind(kind_name)
    parts = {part: get_step_synonyms(kind)[part] for part in kind.askable_ids}
    for name_id, names in (parts | dict(get_given_synonyms(kind))).items():
        has_korean_name = any("가" <= char <= "힣" for name in names for char in name)
        assert has_korean_name or any(name.startswith("p(") for name in names), name_id
