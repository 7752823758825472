"""The options of the text kinds and of the concept bank reveal no answer."""

from collections import Counter, defaultdict
from difflib import SequenceMatcher
from functools import cache
from statistics import fmean

import pytest

from stepkey import kinds, wording
from stepkey.exams.answer_distribution import OPTION_COUNT, AnswerDistribution
from stepkey.exams.distractors import OptionBuilder
from stepkey.exams.exam import Question
from stepkey.expressions.values import is_constant
from stepkey.kinds._data import load_data
from stepkey.kinds.general._bank import load_questions
from stepkey.kinds.text import _lemmas as english
from stepkey.kinds.text._word_distractors import list_lemma_distractors, list_stem_distractors
from stepkey.kinds.text.lemmatization import SETTINGS
from stepkey.problem.random_source import RandomSource
from stepkey.services.guessing import find_leaks
from stepkey.services.testing import sample_choice_items
from tests.support import list_plans

ITEM_COUNT = 90
CHANCE = 1 / OPTION_COUNT


def list_forms(*kind_names):
    return [(name, form.name) for name in kind_names for form in kinds.find_kind(name).forms]


WORD_FORMS = list_forms("stemming", "lemmatization")


@cache
def sample_items(kind_name, form_name):
    kind = kinds.find_kind(kind_name)
    form = next(form for form in kind.forms if form.name == form_name)
    return list(sample_choice_items(Question(kind), form, ITEM_COUNT, "fair"))


def sample_open_items(plan, count):
    stream = plan.iterate_samples()
    return [next(stream) for _ in range(count)]


def compute_hit_rates(texts, correct_index):
    """Return the probability that each strategy picks `correct_index`."""
    lengths = list(map(len, texts))
    similarities = [
        round(sum(SequenceMatcher(None, a, b).ratio() for b in texts), 9) for a in texts
    ]
    scores = {
        "longest": lengths,
        "shortest": [-length for length in lengths],
        "most-similar": similarities,
        "least-similar": [-similarity for similarity in similarities],
    }
    return {name: (s[correct_index] == max(s)) / s.count(max(s)) for name, s in scores.items()}


@pytest.mark.parametrize(("kind_name", "form_name"), WORD_FORMS)
def test_word_options_are_complete_and_resist_guessing(kind_name, form_name):
    items = sample_items(kind_name, form_name)
    assert not find_leaks(items)
    hit_rates = defaultdict(list)
    for part in (part for item in items for part in item.parts if part.name != "stems"):
        assert len(set(part.options)) == OPTION_COUNT
        assert len(part.correct_letters) == 1
        correct_index = ord(part.correct_letters) - ord("A")
        for strategy, rate in compute_hit_rates(part.options, correct_index).items():
            hit_rates[strategy].append(rate)
    assert max(map(fmean, hit_rates.values())) < CHANCE + 0.1


def test_lemma_and_stem_of_a_word_have_the_same_options():
    for item in sample_items("lemmatization", "beside-stems"):
        for word in item.givens.words:
            assert set(item.options[f"lemma.{word}"]) == set(item.options[f"stem.{word}"])


@pytest.mark.parametrize(
    ("kind_name", "form_name"), [("stemming", "inflections"), ("lemmatization", "word-classes")]
)
def test_unchanged_word_is_offered_whether_or_not_it_is_right(kind_name, form_name):
    for item in sample_items(kind_name, form_name):
        if any(part.name.endswith(f".{part.answer}") for part in item.parts):
            assert all(part.name.partition(".")[2] in part.options for part in item.parts)


def test_every_drawn_stem_has_enough_distractors():
    for lists in load_data("stemming").values():
        for word in " ".join(words for each in lists.values() for words in each).split():
            assert len(list_stem_distractors(word)) >= OPTION_COUNT - 1, word


@pytest.mark.parametrize("setting", SETTINGS)
def test_lemma_distractors_include_shorter_words_and_no_valid_lemma(setting):
    lists = load_data("lemmas")[setting]
    for pos in ("verb", "noun", "adjective"):
        for word, lemmas in english.parse_entries(
            f"{lists[pos]} {lists['new'].get(pos, '')}"
        ).items():
            distractors = list_lemma_distractors(word, pos)
            assert len(distractors) >= OPTION_COUNT, word
            assert not {*distractors} & {*lemmas}, word
            assert min(map(len, distractors)) < len(lemmas[0]), word


def test_lemma_is_seldom_the_only_real_word():
    get_all_lemmas = pytest.importorskip("lemminflect").getAllLemmas
    parts = [part for item in sample_items("lemmatization", "verbs") for part in item.parts]
    real_word_counts = [sum(bool(get_all_lemmas(str(o))) for o in part.options) for part in parts]
    assert real_word_counts.count(1) / len(parts) < 0.15


@pytest.mark.parametrize("kind_name", ["morphemes", "normalization", "token-type", "tokenization"])
def test_each_count_has_four_common_values_in_each_setting(kind_name):
    for plan in list_plans(kind_name):
        items = sample_open_items(plan, 80)
        for index, part in enumerate(items[0].parts):
            if is_constant(part.answer) and part.name != "ratio":
                counts = Counter(item.parts[index].answer for item in items)
                assert sum(n >= 6 for n in counts.values()) >= OPTION_COUNT, (plan.seed, part.name)


@pytest.mark.parametrize(("kind_name", "form_name"), list_forms("morphemes", "tokenization"))
def test_asked_position_rules_out_no_option_of_the_count(kind_name, form_name):
    for item in sample_items(kind_name, form_name):
        position = abs(int(item.part_names[0].partition(".")[2]))
        assert position <= max(min(item.options["count"]), OPTION_COUNT)


@pytest.mark.parametrize("kind_name", ["morphemes", "tokenization"])
def test_asked_position_is_no_hint_at_a_typed_count(kind_name):
    """An export of an open exam makes a choice of the list, and leaves the count to be typed."""
    for plan in list_plans(kind_name):
        items = sample_open_items(plan, 24)
        distribution = AnswerDistribution(items)
        min_count = min(item.answers["count"] for item in items)
        for seed, item in enumerate(items):
            builder = OptionBuilder(item, RandomSource(str(seed)), distribution)
            part = builder.add_options(item.part_names[:1]).parts[0]
            assert abs(int(part.name.partition(".")[2])) <= min_count
            assert len(part.options) == OPTION_COUNT


def test_items_at_the_end_of_a_list_are_asked_from_the_end():
    items = sample_items("morphemes", "contracted")
    reversed_items = [item for item in items if item.part_names[0].startswith("morphemes.-")]
    assert len(reversed_items) > len(items) / 4
    for item in reversed_items:
        index = int(item.part_names[0].partition(".")[2])
        assert item.parts[0].answer == item.solver.compute_all_answers()["morphemes"][index]


@pytest.mark.parametrize("language", wording.LANGUAGES)
def test_concept_options_resist_guessing(language):
    texts = wording.load_wording(language, "concepts")
    hit_rates = defaultdict(list)
    for question in load_questions().values():
        if len(question.options) == OPTION_COUNT:
            options = [texts[f"answer.{name}"] for name in (question.right, *question.wrong)]
            for strategy, rate in compute_hit_rates(options, 0).items():
                hit_rates[strategy].append(rate)
    for strategy, rates in hit_rates.items():
        assert abs(fmean(rates) - CHANCE) < 0.075, strategy
