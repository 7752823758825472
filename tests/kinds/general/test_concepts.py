"""Tests of the concepts kind and its question bank."""

import math
import re
import tomllib
from collections import Counter
from fractions import Fraction

import pytest
from nltk.stem.porter import PorterStemmer
from sklearn import metrics

import stepkey
from stepkey import wording
from stepkey.answers.claims import evaluate_relation
from stepkey.errors import InputError
from stepkey.exams.exam import read_question
from stepkey.exams.planner import plan_questions
from stepkey.exams.sampler import ProblemSampler
from stepkey.grading.grader import grade_answers
from stepkey.grading.verdicts import Verdict
from stepkey.kinds.general._bank import TOPICS, list_question_names, load_questions
from stepkey.problem.kind import LEVELS
from stepkey.services.testing import iterate_printed_chains
from tests.support import matches_oracle

QUESTIONS = list(load_questions().values())
STATEMENTS = [question for question in QUESTIONS if question.level == "easy"]
CHOICES = [question for question in QUESTIONS if question.level != "easy"]
HEDGES = {
    "en": r"\b(can|may|might|tends?|often|usually|some|any|need not)\b",
    "ko": r"수[도는]? 있|경향|대개|있으면|보장",
}
ABSOLUTES = {"en": r"\b(always|never|every|all)\b", "ko": r"항상|절대|모든|반드시"}

parametrize_language = pytest.mark.parametrize("lang", wording.LANGUAGES)


def solve_question(name, lang="en"):
    return stepkey.solve("concepts", question=name, lang=lang)


def get_step_value(name, step):
    return solve_question(name).item.trace.steps[step].value


def sample_paper(seed, **question):
    usage_counts = Counter()
    plans = plan_questions([read_question({"kind": "concepts", **question})], seed)
    return [ProblemSampler(plan, usage_counts).sample_item("0") for plan in plans]


def test_question_count_is_equal_for_each_topic_and_level():
    """Planning cycles through topics and levels, so a shorter list would repeat first."""
    assert {len(list_question_names(topic, level)) for topic in TOPICS for level in LEVELS} == {6}


def test_statements_have_two_options_and_the_rest_four():
    for question in STATEMENTS:
        assert question.options == ["true", "false"], question.name
    for question in CHOICES:
        assert len(set(question.options)) == len(question.options) == 4, question.name


@pytest.mark.parametrize("topic", TOPICS)
def test_true_and_false_are_balanced(topic):
    answers = Counter(question.right for question in STATEMENTS if question.topic == topic)
    assert answers["true"] == answers["false"]


@parametrize_language
def test_absolute_words_do_not_predict_answer(lang):
    words = wording.load_wording(lang, "concepts")
    absolute_statements = [
        question
        for question in STATEMENTS
        if re.search(ABSOLUTES[lang], words[f"pose.{question.name}"])
    ]
    assert (
        1 / 3
        <= sum(question.right == "true" for question in absolute_statements)
        / len(absolute_statements)
        <= 2 / 3
    )


@parametrize_language
@pytest.mark.parametrize("level", ["medium", "hard"])
@pytest.mark.parametrize("cue", ["longest", "shortest", "hedged"])
def test_option_length_and_hedging_do_not_predict_answer(lang, level, cue):
    words = wording.load_wording(lang, "concepts")
    score_option = {
        "longest": len,
        "shortest": lambda text: -len(text),
        "hedged": lambda text: len(re.findall(HEDGES[lang], text)),
    }[cue]
    scores = []
    for question in (question for question in CHOICES if question.level == level):
        option_scores = {
            option: score_option(words[f"answer.{option}"]) for option in question.options
        }
        guesses = [
            option
            for option in option_scores
            if option_scores[option] == max(option_scores.values())
        ]
        scores.append(Fraction(question.right in guesses, len(guesses)))
    assert Fraction(1, 8) <= sum(scores) / len(scores) <= Fraction(1, 4)


def test_sound_option_is_correct_at_chance_rate():
    offered = [question for question in CHOICES if "sound" in question.options]
    assert 1 / 6 <= sum(question.right == "sound" for question in offered) / len(offered) <= 1 / 3


def test_correct_index_is_balanced_before_shuffling():
    index_counts = Counter(question.options.index(question.right) for question in CHOICES)
    assert len(index_counts) == 4
    assert max(index_counts.values()) <= len(CHOICES) / 3


@parametrize_language
def test_wording_has_no_missing_duplicate_or_unused_keys(lang):
    expected_keys = {f"answer.{option}" for question in QUESTIONS for option in question.options}
    for question in QUESTIONS:
        entries = [
            "pose",
            "reason",
        ]
        if question.steps:
            entries += ["case", "upshot"]
        expected_keys |= {f"{entry}.{question.name}" for entry in entries}
        expected_keys |= {f"mistake.{question.name}.{option}" for option in question.wrong}
    tables = {key.partition(".")[0] for key in expected_keys}
    actual_keys = [
        key
        for path in (wording.TEMPLATE_DIRECTORY / "wording" / lang).glob("*concepts*.toml")
        for key, _ in wording.flatten_table(tomllib.loads(path.read_text("utf-8")))
        if key.partition(".")[0] in tables
    ]
    assert sorted(actual_keys) == sorted(expected_keys)


@parametrize_language
def test_solutions_have_no_raw_markup_or_duplicate_options(lang):
    words = wording.load_wording(lang, "concepts")
    for question in QUESTIONS:
        page = str(solve_question(question.name, lang))
        assert not re.search(r"[{}$\\]|[a-z]_[a-z]", page), page
        assert len({words[f"answer.{option}"] for option in question.options}) == len(
            question.options
        )


def test_examples_agree_with_plain_python():
    functions = {"sqrt": math.sqrt, "cbrt": math.cbrt, "ln": math.log, "pi": math.pi}
    for question in QUESTIONS:
        values = {name: float(Fraction(text)) for name, text in question.numbers.items()}
        for name, text in question.texts.items():
            values |= {f"{name}_tokens": len(text.split()), f"{name}_types": len({*text.split()})}
        item = solve_question(question.name).item
        assert [step.name for step in item.steps if step.term] == list(question.steps)
        for name, formula in question.steps.items():
            values[name] = eval(formula.replace("^", "**"), functions | values)
            actual = item.trace.steps[name].value
            assert matches_oracle(actual, values[name]), (question.name, name, actual, values[name])
        for chain in iterate_printed_chains(item):
            links = zip(chain.terms, chain.relations, chain.terms[1:], strict=False)
            assert False not in [evaluate_relation(*link) for link in links], question.name


@pytest.mark.parametrize("average", ["micro", "macro"])
@pytest.mark.parametrize(
    ("name", "sizes"), [("rare_classes", [90, 5, 5]), ("high_micro", [950, 50])]
)
def test_averages_agree_with_scikit_learn(name, sizes, average):
    actual = [label for label, size in enumerate(sizes) for _ in range(size)]
    expected = metrics.f1_score(actual, [0] * len(actual), average=average)
    score = get_step_value(name, f"{average}_f1")
    assert matches_oracle(score, expected), (score, expected)


@pytest.mark.parametrize(("step", "beta"), [("f_half", 0.5), ("f_two", 2)])
def test_f_scores_agree_with_scikit_learn(step, beta):
    tp, fp, fn = 18, 27, 2
    expected = metrics.fbeta_score([1, 0, 1], [1, 1, 0], beta=beta, sample_weight=[tp, fp, fn])
    score = get_step_value("costly_misses", step)
    assert matches_oracle(score, expected), (score, expected)


@pytest.mark.parametrize(
    ("entry", "word"),
    [
        ("reason.real_word_stems", "ponies"),
        ("reason.real_word_stems", "happy"),
        ("pose.shared_stem", "university"),
        ("pose.shared_stem", "universe"),
        ("pose.search_index", "connected"),
        ("pose.search_index", "connection"),
    ],
)
def test_quoted_stems_are_porters(entry, word):
    stem = PorterStemmer(PorterStemmer.ORIGINAL_ALGORITHM).stem(word)
    assert {word, stem} <= set(
        re.findall(r"“(\w+)”", wording.load_wording("en", "concepts")[entry])
    )


def test_each_distractor_maps_to_its_mistake():
    for item in sample_paper(1, count=len(QUESTIONS)):
        question = load_questions()[item.givens.question]
        for letter, option in zip("ABCD", item.options["answer"], strict=False):
            (result,) = grade_answers(item, {"answer": letter})
            assert (result.verdict, result.mistake) == (
                (Verdict.CORRECT, None)
                if option == question.right
                else (Verdict.WRONG, f"{question.name}.{option}")
            )


@pytest.mark.parametrize("text", ["false", "False", "F", "no", "거짓", "X"])
def test_boolean_answer_is_parsed_in_both_languages(text):
    (result,) = grade_answers(solve_question("rare_positives").item, {"answer": text})
    assert result.verdict is Verdict.CORRECT


@pytest.mark.parametrize("seed", range(3))
@pytest.mark.parametrize(
    ("question", "expected_count"),
    [
        ({"count": 20}, 20),
        ({"count": 90}, 90),
        ({"count": 20, "level": "hard"}, 20),
        ({"count": 20, "level": "rising"}, 20),
        ({"count": 20, "setting": "text"}, 18),
    ],
)
def test_paper_has_no_duplicates_until_bank_is_exhausted(seed, question, expected_count):
    assert len({item.givens.question for item in sample_paper(seed, **question)}) == expected_count


@pytest.mark.parametrize("topic", TOPICS)
def test_topic_without_question_selects_default(topic):
    assert stepkey.solve("concepts", topic=topic).item.givens.find_question().topic == topic


@pytest.mark.parametrize("topic_filter", ['setting = "text"', 'given = { topic = "text" }'])
def test_exam_file_samples_only_selected_topic(topic_filter, tmp_path):
    exam = tmp_path / "exam.toml"
    exam.write_text(f'[[question]]\nkind = "concepts"\ncount = 18\n{topic_filter}\n')
    sampled_names = [solution.item.givens.question for solution in stepkey.solve_exam(exam)]
    assert sorted(sampled_names) == sorted(list_question_names("text"))


@pytest.mark.parametrize(
    ("given", "answer"),
    [
        ({"topic": "metrics", "question": 7}, "recall"),
        ({"topic": "Naive Bayes", "question": "petal_lengths"}, "gaussian"),
        ({"topic": "algebra", "question": "there_and_back"}, "harmonic"),
    ],
)
def test_question_lookup_by_name_or_number(given, answer):
    assert stepkey.solve("concepts", **given).answers == {"answer": answer}


@pytest.mark.parametrize(
    ("given", "message"),
    [
        ({"topic": "metric"}, "Did you mean metrics?"),
        ({"topic": "geometry"}, "naive-bayes"),
        ({"question": "screenin"}, "Did you mean screening?"),
        ({"topic": "text", "question": "screening"}, "belongs to the topic metrics"),
        ({"topic": "text", "question": 0}, "from 1 to 18"),
        ({"topic": "text", "question": 19}, "from 1 to 18"),
        ({"question": 3}, "give the topic too"),
    ],
)
def test_invalid_givens_raise_input_error(given, message):
    with pytest.raises(InputError, match=re.escape(message)):
        stepkey.solve("concepts", **given)
