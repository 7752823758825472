"""Tests of the morphemes kind against Kiwi."""

import sys
import unicodedata

import pytest
from kiwipiepy import Kiwi

import stepkey
from stepkey import InputError, wording
from stepkey.expressions.values import AnyOf
from stepkey.grading.grader import grade_answers
from stepkey.grading.verdicts import Verdict
from stepkey.kinds.text import _korean_lexicon as lexicon
from tests.support import assert_solves, draw_unfiltered_items, sample_items

KIND = "morphemes"
# Kiwi at times takes these for 물다 (bite), 죽다 (die), 이 불 (this fire) and 저의 (my).
ORACLE_ERRORS = {"물었다", "물었어요", "물었습니다", "죽을", "이불을", "어제 길을"}


@pytest.fixture(scope="module")
def kiwi():
    return Kiwi(load_multi_dict=False)


@pytest.fixture
def missing_language_extra(monkeypatch):
    monkeypatch.setitem(sys.modules, "kiwipiepy", None)


def test_samples_match_kiwi(kiwi):
    """Kiwi writes 었 after every stem, so harmony has a test of its own."""
    items = [
        item
        for item in draw_unfiltered_items(KIND)
        if not any(phrase in item.givens.text for phrase in ORACLE_ERRORS)
    ]
    for item in items:
        tokens = kiwi.tokenize(item.givens.text)[:-1]
        answers = item.solver.compute_all_answers()
        actual_forms = [form.replace("았", "었") for form in answers["morphemes"]]
        assert actual_forms == [token.form for token in tokens], item.givens.text
        free, stems = (sum(token.tag[0] in tags for token in tokens) for tags in ("NM", "V"))
        assert [answers[part] for part in ("count", "free", "lexical")] == [
            len(tokens),
            free,
            free + stems,
        ]


def test_lexicon_surface_forms_match_kiwi_join(kiwi):
    finals = str.maketrans("ㄴㅂ", "\u11ab\u11b8")
    for word in {word for phrase in lexicon.build_phrase_index().values() for word in phrase}:
        tagged = [(form.translate(finals), tag) for form, tag in word.morphemes]
        stem, tag = tagged[0]
        if tag == "VV":  # Kiwi has to be told which stems are irregular.
            tagged[0] = (stem, "VV-I" if stem in [*"듣걷묻돕줍굽짓젓긋"] else "VV-R")
        assert kiwi.join(tagged) == word.written


def test_past_tense_morpheme_matches_surface_vowel():
    for word in {word for phrase in lexicon.build_phrase_index().values() for word in phrase}:
        if tense := [m.form for m in word.morphemes if m.tag == "EP"]:
            letters = unicodedata.normalize("NFD", word.written)
            vowel = unicodedata.name(letters[letters.index("ᆻ") - 1]).split()[-1]
            assert tense == ["았" if vowel in ("A", "WA") else "었"], word


def test_every_morpheme_of_the_lexicon_has_an_english_gloss():
    words = wording.load_wording("en", KIND)
    for phrase in lexicon.build_phrase_index().values():
        for form, tag in phrase[-1].morphemes:
            assert f"{'gloss' if tag[0] in 'NMV' else 'function'}.{form}" in words


@pytest.mark.usefixtures("missing_language_extra")
def test_samples_and_textbook_examples_solve_without_language_extra():
    for item in sample_items(KIND, 20):
        assert item.answers, item.givens
    # The Sejong scheme.
    assert_solves(KIND, {"text": "먹었습니다"}, {"morphemes": ["먹", "었", "습니다"], "count": "3"})
    assert_solves(KIND, {"text": "갔다"}, {"morphemes": ["가", "았", "다"]})
    assert_solves(
        KIND, {"text": "철수가 책을 읽는다."}, {"count": "6", "free": "2", "lexical": "3"}
    )


@pytest.mark.usefixtures("missing_language_extra")
@pytest.mark.parametrize(
    "text", ["고양이가 잔다", "가방을 들었다", "숲을 나는 아이가 왔다", "길을 물을 학생이 왔다"]
)
def test_unknown_input_error_includes_install_command(text):
    with pytest.raises(InputError, match=r'pip install "\.\[language\]"'):
        stepkey.solve(KIND, text=text)


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("가방을 들었다", "가방 을 들 었 다"),
        ("음악을 들었다", "음악 을 듣 었 다"),
        ("할머니께서 오셨습니다.", "할머니 께서 오 시 었 습니다"),
        ("꽃이 아름다웠다!", "꽃 이 아름답 었 다"),
        ("친구를 도와서 고마워요", "친구 를 돕 아서 고맙 어요"),
        ("바빠서 몰랐다", "바쁘 아서 모르 았 다"),
        ("편지를 써서 보냈다", "편지 를 쓰 어서 보내 었 다"),
        ("공부했다", "공부 하 았 다"),
        ("저는 학생입니다", "저 는 학생 이 ㅂ니다"),
        ("책을 읽으세요", "책 을 읽 으시 어요"),
        ("iPhone을 2개 샀다 😀", "iPhone 을 2 개 사 았 다"),
        (unicodedata.normalize("NFD", "먹었다"), "먹 었 다"),
    ],
)
def test_solver_returns_expected_morphemes(text, expected):
    assert stepkey.solve(KIND, text=text).answers["morphemes"] == tuple(expected.split())


@pytest.mark.parametrize(
    ("text", "typed", "verdict", "mistake"),
    [
        ("갔다", "가 + 았 + 다", Verdict.CORRECT, None),
        ("갔다", "가 + 었 + 다", Verdict.WRONG, "no_harmony"),
        ("갔다", "가 + 였 + 다", Verdict.WRONG, None),
        ("갔다", "가- + -았- + -다", Verdict.CORRECT, None),
        ("갔다", "가/VV + 았/EP + 다/EF", Verdict.CORRECT, None),
        ("했다", "하 + 았 + 다", Verdict.CORRECT, None),
        ("했다", "하 + 였 + 다", Verdict.CORRECT, None),
        ("했다", "하 + 었 + 다", Verdict.WRONG, "no_harmony"),
        ("공부해서 공부했다", "공부+하+여서 공부+하+였+다", Verdict.CORRECT, None),
        ("갔다", "갔, 다", Verdict.WRONG, "as_written"),
        ("마십니다", "마시 + \u11b8니다", Verdict.CORRECT, None),
    ],
)
def test_grading_returns_expected_verdict_and_mistake(text, typed, verdict, mistake):
    [result] = grade_answers(stepkey.solve(KIND, text=text).item, {"morphemes": typed})
    assert (result.verdict, result.mistake) == (verdict, mistake)


@pytest.mark.parametrize(
    ("text", "cause"), [("cats", "no Korean"), ("가" * 20_001, "20,?000")], ids=["english", "long"]
)
def test_invalid_givens_raise_input_error(text, cause):
    with pytest.raises(InputError, match=cause):
        stepkey.solve(KIND, text=text)


def solve_analyses(text):
    value = stepkey.solve(KIND, text=text).answers["morphemes"]
    return [" ".join(forms) for forms in (value if isinstance(value, AnyOf) else [value])]


# The expected analyses are model-labelled.
@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("하늘을 나는 새", ["하늘 을 날 는 새"]),
        ("겨울을 나는 곰", ["겨울 을 나 는 곰"]),
        ("나는 학생이다", ["나 는 학생 이 다"]),
        ("서울에 사는 친구", ["서울 에 살 는 친구"]),
        ("책을 사는 사람", ["책 을 사 는 사람"]),
        ("개가 물었다", ["개 가 물 었 다", "개 가 묻 었 다"]),
        ("산 사람", ["산 사람", "살 ㄴ 사람", "사 ㄴ 사람"]),
    ],
)
def test_homographs_are_resolved_by_context_or_all_accepted(text, expected):
    assert solve_analyses(text) == expected


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("나는 새", "날 는 새"),
        ("혼자 사는 노인", "혼자 살 는 노인"),
        ("내가 아는 사람", "나 가 알 는 사람"),
        ("길을 물을 학생이 왔다", "길 을 묻 을 학생 이 오 았 다"),
    ],
)
def test_valid_analysis_is_accepted_when_another_scores_higher(text, expected):
    assert expected in solve_analyses(text)


@pytest.mark.parametrize("lang", wording.LANGUAGES)
def test_counts_are_alternatives_only_where_analyses_differ(run, lang):
    answers = stepkey.solve(KIND, text="산 사람").answers
    assert isinstance(answers["count"], AnyOf)
    assert (answers["count"], answers["free"], answers["lexical"]) == ((2, 3), (2, 1), 2)
    assert "산 / 살 + ㄴ" in " ".join(
        run("solve", KIND, "text=산 사람", "--lang", lang).stdout.split()
    )


@pytest.mark.parametrize("lang", wording.LANGUAGES)
def test_text_with_too_many_analyses_has_only_counts(run, lang):
    text = "개가 물었다. " * 12
    assert list(stepkey.solve(KIND, text=text).answers) == ["count", "free", "lexical"]
    assert "256" in run("solve", KIND, f"text={text}", "--lang", lang).stdout
