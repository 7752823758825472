"""Tests for kind files and for kinds from other packages."""

import re
from pathlib import Path
from unittest.mock import patch

import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st
from scipy.stats import binom

import stepkey
from stepkey import kinds
from stepkey.declarative import from_file
from stepkey.problem.random_source import RandomSource
from tests.support import matches_oracle


@pytest.fixture
def source():
    return stepkey.new("binomial.toml", "kind").read_text("utf-8")


def test_kind_file_matches_scipy(source):
    record = stepkey.make("binomial.toml", papers=100, seed=1, out="out", format="md").record
    for (item,) in (paper.items for paper in record.papers):
        n, k, p = (float(item.givens.values[name]) for name in "nkp")
        assert matches_oracle(item.answers["chance"], binom.pmf(k, n, p))
        assert 2 <= k < n
        assert p != 0.5


def test_kind_file_supports_diagnosis_choices_and_practice(run, source):
    solution = stepkey.solve("binomial.toml", n=5, k=2, p=0.3)
    results = solution.check(ways=20, chance=0.6174)
    assert [(m.verdict, m.mistake) for m in results] == [
        ("wrong", "ordered"),
        ("follow-through", None),
    ]
    assert len(stepkey.draw("binomial.toml", style="choice").item.options["chance"]) == 4
    assert "C(n, k)" in run("practice", "binomial.toml", typed="hint\nskip\n").stdout
    assert "binomial" in run("progress").stdout
    assert "binomial passes" in run("test", "binomial.toml", "--count", 50).stdout


def test_record_embeds_kind_file(run, source):
    Path("course").mkdir()
    Path("binomial.toml").rename("course/binomial.toml")
    Path("course/exam.toml").write_text('[[question]]\nkind = "binomial.toml"\nlevel = "hard"')
    run("make", "course/exam.toml", "--out", "out", "--format", "md")
    Path("course/binomial.toml").unlink()
    run("make", "out/record.json", "--out", "again", "--format", "md")
    assert Path("again/solutions.md").read_bytes() == Path("out/solutions.md").read_bytes()


def test_levels_and_languages(source):
    bilingual_source = source.replace(
        '"Binomial probability"', '{ en = "Binomial", ko = "이항분포" }'
    )
    Path("binomial.toml").write_text(
        bilingual_source
        + "[level.easy]\ndraw.n = [4]\ndraw.k = [3]\n"
        + '[level.hard]\nask = ["chance"]\ntext = "{n} tries"',
        "utf-8",
    )
    assert stepkey.draw("binomial.toml", level="easy").answers["ways"] == 4
    hard = stepkey.draw("binomial.toml", level="hard", lang="ko")
    assert re.match(r"이항분포\n\d tries", repr(hard))
    assert list(hard.answers) == ["chance"]


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        ("ways * p^k * (1", "wais * p^k * (1", "step 2, formula: “wais” .* Did you mean ways"),
        ("binom(n, k)", "__import__('os')", "step 1, formula: "),
        ("takes {n}", "takes {m}", "text: The wording has {m}"),
        ("exactly {k} throws score.", "{chance}", "step 2, ask: The wording has {chance}"),
        ("chance > 0.02", "chance > 2", "None of 2000 draws"),
        ('"p != 0.5"', '"p"', "conditions: “p” is no condition"),
        ("whole =", "hole =", "step 1: .* Did you mean whole"),
        ("$p$", r"$\\fracc12$", "which stepkey can't set"),
        ('"4..8"', '"9^9^9^9..1"', "draw, n: .* too large"),
        ('"4..8"', '"1..1e400"', "draw, n: This range has more than"),
        ("binom(n, k)", "(n + 1000)!", "step 1: .* too large"),
        ("binom(n, k)", "n % k", "step 1, formula: Here % means per cent"),
        ("binom(n, k)", "floor(n/2k)", "could be"),
        ("binom(n, k)", "sqrt(s)", "“s” is not"),
        ('"4..8"', '["four"]', "draw, k: “n” is drawn from words"),
        ('name = "ways"', 'name = "any"', "step 1: stepkey keeps the name"),
        ("takes {n}", "takes {n - k}", "text: Braces hold one name"),
        ("takes {n}", "takes $n = {n:2}$", "text: .* can't stand between"),
        ("one of the ways", "one of {n}", "step 2, mistakes, one_way, why: A mistake is also"),
        ("$p$", "$p^2^3$", "step 2, why: The maths"),
        ("[draw]", '[level.easy]\ndraw.p = ["half"]\n[draw]', "level.easy, draw, p: A level must"),
        ("[draw]", '[level.easy]\nask = ["b", "a", "c"]\n[draw]', "ask: There is no part “b”"),
        ("[draw]", "[level.easy]\ndraw = {b=1, a=1, c=1}\n[draw]", "draw: “b” is not a known"),
        ("[draw]", '[level.easy]\n[level.hard]\nconditions = "n > 9"\n[draw]', "level.hard: None"),
        pytest.param(
            "[draw]",
            "[draw]" + "".join(f"\nx{n} = 1" for n in range(98)),
            "draw: .* 100",
            id="many",
        ),
    ],
)
def test_kind_file_errors_include_location(run, source, old, new, message):
    Path("binomial.toml").write_text(source.replace(old, new), "utf-8")
    assert re.search("binomial.toml.*" + message, run("make", "binomial.toml", status=2).stderr)


def test_wording_runs_no_code(source):
    code = "{{ 7*7 }} << 7*7 >> {title.__class__}"
    Path("binomial.toml").write_text(source.replace("A player", code), "utf-8")
    assert code in repr(stepkey.draw("binomial.toml"))


def write_minimal_kind(draw, formula="x", text="Go."):
    """Write a kind file with one step and return its path."""
    Path("kind.toml").write_text(
        f"title = 'T'\ntext = '{text}'\ndraw = {{ {draw} }}\n"
        f"step = {{ name = 's', formula = '{formula}', ask = 'Find it.' }}",
        "utf-8",
    )
    return "kind.toml"


@pytest.mark.parametrize(
    ("range_text", "values"),
    [
        ("'2-4'", "2 3 4"),
        ("'2~4'", "2 3 4"),
        ("'0.1..0.3'", "1/10 1/5 3/10"),
        ("'1 to 5 by 2'", "1 3 5"),
        ("'0..pi step pi/2'", "0 pi/2 pi"),
        ("['π', 0.5]", "pi 1/2"),
    ],
)
def test_range_syntax_variants(range_text, values):
    (form,) = kinds.find_kind(write_minimal_kind(f"x = {range_text}")).forms
    rng = RandomSource("test")
    assert {str(form.draw(rng, "").values["x"]) for _ in range(40)} == set(values.split())


def test_variable_e_shadows_constant_and_words_allow_digits():
    path = write_minimal_kind("e = 3, x = 5, room = ['A1', 'B2']", "2e + xe", "{Room}")
    assert stepkey.solve(path).answers["s"] == 21


def test_long_names_get_multiplication_sign():
    assert "n × price" in str(stepkey.solve(write_minimal_kind("n = 2, price = 3", "n price")))


FUZZ_TOKENS = (
    r"""$ $$ { } \ \( \) \frac \bar ^ _ % {n} {p:%} {value} .. ( ) ! , 0 e - / 가 max( 1e99 ="""
)


@settings(max_examples=80, suppress_health_check=[HealthCheck.function_scoped_fixture])
@given(
    st.data(), st.lists(st.sampled_from(FUZZ_TOKENS.split()), min_size=1, max_size=3).map("".join)
)
def test_fuzzed_kind_file_is_rejected_on_load_or_solves(source, data, insertion):
    value = data.draw(st.sampled_from(list(re.finditer(r'(?<== ")[^"]*', source))))
    index = data.draw(st.integers(*value.span()))
    Path("k.toml").write_text(
        source[:index] + insertion.replace("\\", "\\\\") + source[index:], "utf-8"
    )
    with patch.object(from_file, "MAX_EXAMPLE_ATTEMPTS", 20):
        try:
            kind = kinds.find_kind("k.toml")
        except stepkey.InputError as error:
            assert error.format_message("ko").startswith("k.toml")
        else:
            assert "Answers" in str(stepkey.solve("k.toml", **kind.example))


@pytest.mark.parametrize(
    ("formula", "message"),
    [("s{} + 1", "None of 400 draws"), ("sqrt(s{} + 1)", "step 1.: .* nested too deeply")],
)
def test_long_unsatisfiable_file_is_rejected_early(formula, message):
    steps = [{"name": f"s{n + 1}", "formula": formula.format(n), "ask": "?"} for n in range(100)]
    table = {"title": "T", "text": "{s0}", "draw": {"s0": "2..9"}, "conditions": "s100 < 0"}
    with pytest.raises(stepkey.InputError, match=message):
        from_file.build_kind("long", {**table, "step": steps})


def test_self_test_reports_undetectable_mistakes_and_duplicates(run, source):
    Path("binomial.toml").write_text(
        source.replace("n! / (n - k)!", "binom(n, n - k)").replace("0.2..0.9", "0.2..0.25"), "utf-8"
    )
    report = run("test", "binomial.toml", "--json", status=1)
    assert report["never_shown"] == ["ordered"]
    assert report["forms"][0]["repeats"] > 150


EXPECTED_MARKDOWN = {
    r"$\frac12 x + 1$": r"\frac{1}{2} x + 1",
    r"$$\bar{x} \sim \mathbb R$$": r"\bar{x} \sim \mathbb{R}",
    "${a}x^2 + {b}x - {c} = {b}$": "x^2 - 3 x + 4 = - 3",
    "${b}^2 + 2{c}$": "(- 3)^2 + 2 (- 4)",
    "{money:2} or {money}": "2,500.50 or 2500.5",
    r"$\vec{v} + \hat{p} \int$": r"\vec{v} + \hat{p} \int",
    r"$\left( y \right)$": "$`( y )`$",
    r"\(y_1\) and \[y_2\] and $ y_3 $": "$`y_1`$ and $`y_2`$ and $`y_3`$",
    r"$\bar{a} + \mathbf{w}$": r"\bar{a} + w",
    r"$2\sqrt[3]{y}$": r"2 \text{ }^3 \sqrt{y}",
    r"$_nC_r$": r"\text{ }_n C_r",
    r"$f^{\prime\prime} \lfloor é \rfloor$": r"f \text{’’} \text{⌊} \text{é} \text{⌋}",
    r"\{H\}, {1, 2} and 5\%": "{H}, {1, 2} and 5%",
    "${a}-${money}": "</span>1-<span>",
    r"`\(a\)`": r"\`\\(a\\)\`",
}


def test_latex_renders_to_expected_markdown():
    draw = "a = 1, b = -3, c = -4, money = 2500.5"
    path = write_minimal_kind(draw, "round(max(b, c) / 7, 1)", " ; ".join(EXPECTED_MARKDOWN))
    stepkey.make(path, out="out", format="md,pdf,html,docx")
    worksheet = Path("out/worksheet.md").read_text("utf-8")
    assert [expected for expected in EXPECTED_MARKDOWN.values() if expected not in worksheet] == []
    assert "−0.4" in Path("out/key.md").read_text("utf-8")


def test_compound_symbol_is_parenthesized():
    Path("z.toml").write_text(
        "title = 'z'\ntext = '{x}'\ndraw = { x = '1..9', mu = -3, sigma = 2 }\nstep = [\n"
        "{ name = 'd', symbol = 'x - \\mu', formula = 'x - mu' },\n"
        "{ name = 'z', formula = 'd / sigma', ask = 'Find z.' }]"
    )
    assert "z = (x − μ)/σ" in str(stepkey.solve("z.toml", x=1))


def test_kind_loads_from_entry_point(run, tmp_path, monkeypatch):
    page = (Path(__file__).parents[2] / "docs" / "python-kinds.md").read_text("utf-8")
    module, words = (
        re.search(rf"(?s)```{fence}\n(.*?)```", page)[1] for fence in ("python", "toml")
    )
    Path("my_kinds").mkdir()
    Path("my_kinds/__init__.py").write_text(module, "utf-8")
    Path("my_kinds/en.toml").write_text(words, "utf-8")
    Path("my_kinds-1.dist-info").mkdir()
    Path("my_kinds-1.dist-info/METADATA").write_text("Name: my-kinds\nVersion: 1")
    Path("my_kinds-1.dist-info/entry_points.txt").write_text(
        "[stepkey.kinds]\nodds = my_kinds:KIND\nbroken = nowhere:KIND"
    )
    monkeypatch.syspath_prepend(tmp_path)
    monkeypatch.setattr(kinds, "list_installed_kinds", kinds.list_installed_kinds.__wrapped__)
    assert "odds" in run("list").stdout
    assert (
        run("solve", "odds", "wins=3", "games=5", "--json")["problems"][0]["answers"]["odds"]
        == "3/2"
    )
    run("test", "odds", "--count", 50)
    run("make", "odds", "--lang", "ko", "--out", "out")
    assert "fails to load" in run("make", "broken", status=2).stderr
