"""Tests of arithmetic in notes: true statements, false statements and false positives."""

from fractions import Fraction

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from stepkey import InputError
from stepkey.rendering.reports.notes_report import render_notes_report
from stepkey.rendering.reports.terminal import render_plain_text
from stepkey.verification.notes import MAX_NOTES_LENGTH, check_notes, check_text


def parse_cases(text):
    """Return one case per line of `text`, with each

    replaced by a line break.
    """
    return [row.replace("¶", "\n") for row in text.strip().splitlines()]


# Each case is true with the text before ‖, and false with the text after it.
PAIRS = parse_cases(r"""
3/4 = «0.75‖0.57»
So the precision is 40/(40+10) = «0.8‖0.9», which is high.
P(c|d) ∝ 3/4 · (3/7)^3 · 1/14 · 1/14 ≈ «0.0003‖0.0004»
P(Chinese|c) = (5+1)/(8+6) = 6/14 = «3/7‖3/8»
$P(c \mid d) \propto \frac{3}{4} \cdot \left(\frac{3}{7}\right)^3 \approx «0.059‖0.069»$
\[ \dfrac{2 \times 0.8 \times 0.5}{0.8 + 0.5} \approx «0.615‖0.651» \]
\(\sqrt{12} = «2‖3»\sqrt{3}\)
$$¶\begin{aligned}¶F &= 2PR/S \\¶&= \frac{0.8}{1.3} \\¶&\approx «0.62‖0.65»¶\end{aligned}¶$$
\begin{align*}¶S &= 1 + 2 \\¶&\quad + 3 + 4 \\¶&= «10‖11»¶\end{align*}
\begin{align}¶a &= 2 + 3 = 5 & b &= 2 \cdot 3 = «6‖7» \label{eq:b}¶\end{align}
\begin{eqnarray*}¶12 \times 12 & = & «144‖142»¶\end{eqnarray*}
```math¶2^{10}¶= «1024‖1042»¶```
$$x = 3 \times 4$$¶¶$$= «12‖14»$$
score = 0.5 * 0.2¶      = «0.1‖0.7»
total = 12 +¶  30 = «42‖43»
total = 12 + 8¶  + 3 * 4 = «32‖33»
| recall | 40/45 = «0.889‖0.899» | good |
| a | $\frac{1}{8}$ = «12.5‖15.5»% |
name | 6 × 7 = «42‖48» | note
recall & $8/9 \approx «0.89‖0.98»$ \\
- 3 + 5 = «8‖9»¶- 2 + 2 = 4
1. 7 × 8 = «56‖54»
(1) 7 × 8 = «56‖54»
① 7×8=«56‖54»
a) (3 + 4) × 2 = «14‖11»
> **Answer:** 15 − 8 = **«7‖6»**
*so 3*4 = «12‖13»*
Step 2: 3 + 4 = «7‖8».
Step 2 3 + 4 = «7‖8»
In total 1+1 = 2 and 2+2 = «4‖5».
There are `3 * 4 = «12‖13»` ways.
```¶x = 3 * 4 = «12‖13»¶```
정밀도는 40/50 = «0.8‖0.7»이다.
따라서 확률은3/8=«0.375‖0.325»입니다.
재현율은 40/45≒«0.89‖0.79»로, 정밀도보다 높다.
합계는 1,200원 × 3 = «3,600‖3,800»원이다.
30명/50명 = «0.6‖0.5»
정확도는 «85‖58»%(=85/100)이다.
4분의 3 = «0.75‖0.34»
₅C₂ = «10‖20»
${}_5P_2 = «20‖10»$
$\binom{5}{2} = «10‖20»$ and ${4 \choose 2} = 6$
３／４ ＝ «０．７５‖０．８５»
2² + 3² = «13‖25»
√16 + ½ = «4.5‖4.2»
1 1/2 + 1/4 = «1.75‖1.25»
3/4 ÷ 1/2 = «3/2‖3/8»
1/2 / 1/4 = «2‖3»
3 x 4 = «12‖14»
4096x4096 = «16,777,216‖16,777,126»
1/4 = «0,25‖0,35»
5! = «120‖125»
So 5 * 4 = «20‖25»!
|4-1| + |1-5| = «7‖6»
120/2 = «60‖70» km/h
120 km / 2 = «60‖70» km
3 apples + 2 apples = «5‖6» apples
60 × 60 = «3600‖3500» seconds
$5 + $3 = $«8‖9»
It costs \$5, so $3 \times 5 = \$«15‖18»$.
20% of 50 = «10‖15»
40/50 × 100 = «80‖85»%
1/4 = «25‖0.25»%
3/4 = 0.75 = «75‖7.5»%
0.63 = «63‖36»%
3/4 = 0.75 (75%) and 1/8 = «0.125‖0.215» (12.5%)
3/4 = P(A) = «0.75‖0.85»
$\frac{6}{8} = \frac{a}{b} = \frac{«3‖2»}{4}$
«12‖13» = 3 × 4
2/3 = «0.666...‖0.777...»
$1/3 = «0.333‖0.353»\ldots$
1/3 = about «0.33‖0.43»
1/3 = ~«0.33‖0.43»
0.67 × 0.17 = «0.111‖0.141»
0.25 + 0.35 = «0.6‖0.61»
0.2 × 0.3 = «0.06‖0.08»
2^10 ≈ «1000‖2000»
10000/3 = «3333‖3433»
3/4 × 1/14 × 1/14 = «3.8‖3.2» × 10^-3
0.5^14 = «6.1e-5‖6.1e-4»
ln 2 ≈ «0.693‖0.963»
$\ln 2^3 \approx «2.079‖2.179»$
$\log_2 8 = «3‖4»$
log₂ 8 + log2(4) = «5‖6»
$e^{-2} \approx «0.135‖0.153»$
π × 3² ≈ «28.27‖28.72»
3/4 «>‖<» 2/3
p = «0.03‖0.08» < 0.05
$\frac{2+8}{2} = 5 «\ge‖\le» \sqrt{16} = 4$
Since 7 «>‖<» 5, we stop.
1/2 ≠ «2/5‖2/4»
It averages ten steps (1 / (1 - 0.9) = «10‖11»).
The false positive rate is 10/55 = «0.18‖0.28».
2<sup>5</sup> &times; 2 = «64‖32»
x = -3 + 5 = «2‖8»
so -3 + 5 = «2‖8»
$f(2) = 1 + 2 = «3‖4» % 식 (7)$
A total of 3 + 4 = «7‖8» cases.
The number of wrong predictions is 10 + 5 = «15‖16».
틀린 예측은 10 + 5 = «15‖16»개이다.
P(Windy=False | Yes) = 6/9 = «0.667‖0.767»
Var(X) = 625 + 64 = «689‖669»
2^3 = 6 is wrong. Next we count. In all there are 3 + 4 = «7‖8».
TTR = 8 types / 12 tokens = «0.67‖0.76»
120 km / 2 h = «60‖70» km/h
평균 속력은 2×60×40÷(60+40)=«48‖50»(km/h)이다.
이 경우 8-2=«6‖3»이고 이는 더 작다.
12/16 = «0.75‖0.85» to 2 d.p.
1 + 3/4÷1/2 = «5/2‖11/8»
1e3 × 1.5 × 2 = «3000‖3500»
6÷1.5/(1+1) = «2‖3»
7 ÷ 9/3 = «7/3‖7/9»
7 ÷ 9/3 = «7/27‖7/9»
1 + 48÷4 / 2 = «7‖8»
2 × (36 ÷ 6/2) = «6‖7»
6 ÷ 1/2 = «12‖3»
3/4 ÷ 2/5 = «15/8‖3/40»
1/2+8÷4-1 = «1.5‖2.5»
|-2|*(1+2)**2 = «18‖12»
50%*(1+3)*√4 = «4‖5»
""")

FALSE_POSITIVE_CASES = parse_cases(r"""
Let x = 3 and y = 4, with alpha = 0.05.
Solve 2x + 3 = 7, x + 1 = 3, 3 + x = 5 and x - 3 + 1 = 5.
$2(x + 1) = 3 + 5$, $x^2 - 4 = 0$, $1 + 1 = 2x$, $\frac{1}{2} x = 3$
$\sum_{i=1}^{3} 2 = 6$ and $\int_0^1 2 = 2$ and $\lim_{n \to 2} 1/2 = 3$
$\sin 30 = 1/2$, sin 30 = 1/2, cos(0) = 1, f(2+3) = 7, tan 45 = 1
P(X = 2) = 1/6 and P(1 < X < 3) = 0.5 for 0 < x < 1
a_1 = 3, a_2 = 3 + 4, x2 = 5 - 1, F1 = 2/3, R^2 = 1 - 0.3
□ + 3 = 5, ? - 3 + 1 = 5, __ × 2 = 6, 2 × ? = 6
3 + 4 =¶5 + 6 =¶7 + 8 =
1 + 2 + ... + 10 = 55 and 1 + 2 + 3 ... 9 + 10 = 55
$1 + 2 + \cdots + 10 = 55$
```python¶assert 1 + 1 == 3¶x = 5 / 2 = 2¶```
In Python `7 // 2 = 3`, `5 ^ 3 = 6`, `7 % 3 = 1`, `1 << 3 = 8` and `2 + 2 == 5`.
i += 1; n := 2 + 3; x <- 3 + 4; a => 5
2024-01-02 = day 2, 12/25/2024 = 360, 2024.01.02 = 2
See pp. 10-20 = 11 pages, and 쪽수 10~20 = 11쪽.
90-100 = 4.0, 80-89 = 3.0
Version 1.2.3 = 10203, v2.0 > v1.9, Python 3.10 > 3.9
The score was 3-1 = 3 points.
3:4 = 6:8 and 1 : 1/2 = 2 : 1 and 1:30 = 90 minutes
$1 : 2 = 3 : 6$
1 km = 1000 m, 2.5 kg = 2500 g, 1 h = 60 min, 1시간 = 60분, 100°C = 212°F
1/2 hour = 30 minutes and 3/4 = 45 minutes
60 × 60 = 3600 s = 1 h
90/60 = 1시간 30분
2 × 1024 × 1024 = 2 MB and 3000 × 4000 = 12 million and 5000 × 6 = 3만 원
2 m + 30 cm = 230 cm
20% = 40 people, 1/4 = 25 people, 200명의 1/4 = 50명, 100% = 200
1 = strongly disagree, 5 = strongly agree; 0 = no, 1 = 5 stars
Layer 2 = 3 × 4 and 문제 1 = 3/4
7 + 8 = 3 (mod 12) and $7 + 8 \equiv 3 \pmod{12}$ and 17 mod 5 = 2
## Arithmetic modulo 5¶¶3 + 4 = 2
101 + 11 = 1000, 1 + 1 = 10, 1 + 1 = 0
$101_2 + 1_2 = 110_2$, 0x10 + 1 = 17, 0011 + 0001 = 0100, 1010(2) = 10
In octal, 7 + 1 = 10.
17 ÷ 5 = 3 remainder 2 and 7/2 = 3 and 17 ÷ 5 = 3 … 2
A common mistake is to write 1/2 + 1/3 = 2/5.
Common mistakes:¶¶- 1/2 + 1/3 = 2/5¶- 2^3 = 6
It is wrong to write¶$$¶2^3 = 6¶$$
Then $2 + 2 = 5$,¶which is absurd.
Is 3/4 > 4/5?
~~2 + 2 = 5~~ and <!-- 2 + 2 = 5 -->
1/2 + 1/3 = 2/5로 계산하면 틀린다.
log 8 = 3, log 100 = 2, log(9) = 2 and log(0.5) = -0.693
2 × (2/3) × (1/6) / (2/3 + 1/6) = 0.271
0.33 + 0.33 + 0.33 = 1 and 33% + 33% + 33% = 100%
0.999... = 1 and 0.333... × 3 = 1 and $1/3 = 0.\overline{3}$ and 1/6 = 0.1(6)
0.1 + 0.2 = 0.30000000000000004 and 0.1 + 0.2 != 0.3
exp(-104) = 0.0 and 0.5^20 ≈ 0
(80 + 90)/2 = 85% and 60 - 45 = 15% and 40/50 = 0.8 × 100 = 80%
(1, 2) + (3, 4) = (4, 6) and (1,2)+(3,4)=(4,6) and 1+1=2,2+2=4
$\begin{bmatrix} 1 & 2 \\ 3 & 4 \end{bmatrix} 2 = 3$ and (3x4) * (4x5) = (3x5)
$f(x) = \begin{cases} 1/2 & x = 1 \\ 1/4 & x = 2 \end{cases}$
(Intercept) & 0.0533 & 231.49 & $<$0.0001 \\
2행 = 2행 - 1행
N=5, R=3 = 5 × 3
half of 3 + 5 = 4, the square root of 4 + 5 = 3, 5 choose 2 = 10, 1/4 = 1 in 4
(2 + 8)/2 = 5 ± 3 and 10/2 = 4 + 1i and 1 - π = 0.7 and e = 3
base cost + tax 3 × 4 = 20
1/0 = 0 and 0/0 = 1
[link](http://example.org/?a=1+1=3) <img width=1+1=3>
$(1 + 1/1000)^{1000} \approx 2.718$ and 22/7 ≈ π and 1/3 ≈ 3/10
1/3 ≤ 0.333
5 - 10 = 6 items, 80/20 = 80% train, 100 + 10% = 110, [2.5] = 2, 100/30 = 4 buses
1.250,5 + 1 = 1.251,5 and 80% - 75% = 5 points and 2 × 10^9 × 512 = 10^12
Suppose that 2 + 2 = 5.
Which of these is correct?¶¶A. 2^3 = 6¶B. 2^3 = 8
다음 중 옳은 것은?¶① 1/2 + 1/3 = 2/5¶② 1/2 + 1/3 = 5/6
| Wrong | Right |¶|--|--|¶| 2^3 = 6 | 2^3 = 8 |
9 + 5 = 2 on a clock
File > 2 > 3, and I <3 maths
""")


def select_variant(pair, index):
    """Return `pair` with «a‖b» replaced by the alternative at `index`."""
    before, _, rest = pair.partition("«")
    options, _, after = rest.partition("»")
    return before + options.split("‖")[index] + after


@pytest.mark.parametrize("pair", PAIRS, ids=lambda pair: pair[:40])
def test_true_statement_passes_and_false_variant_fails(pair):
    assert check_text(select_variant(pair, 0)).passed
    assert [failure.verdict for failure in check_text(select_variant(pair, 1)).failures] == [
        "wrong"
    ]


@pytest.mark.parametrize("text", FALSE_POSITIVE_CASES)
def test_reports_no_false_positive(text):
    assert [failure.text for failure in check_text(text).failures] == []


@pytest.mark.parametrize(
    ("text", "mistake"),
    [
        ("1/2 + 1/3 = 2/5", "added_across"),
        ("40/40+10 = 0.80", "brackets"),
        ("0.05/3 = 1.67", "decimal_point"),
        ("1/4 - 1/3 = 1/12", "sign"),
        ("40/50 = 1.25", "upside_down"),
        ("3 + 4 = 7 + 2", "running_total"),
        ("3 + 4 = 9", None),
        ("1/7 = 0.01", None),
    ],
)
def test_mistake_is_diagnosed_only_if_identifiable(text, mistake):
    assert [failure.mistake for failure in check_text(text).failures] == [mistake]


def test_truncated_decimal_is_imprecise():
    assert [failure.verdict for failure in check_text("2/3 = 0.66").failures] == ["imprecise"]


def test_wrong_value_in_chain_is_reported_once_at_its_line():
    (failure,) = check_text("x = 6/8\n  = 3/5\n  = 0.75").failures
    assert (failure.line, failure.claimed, failure.expected) == (2, "3/5", "3/4")


def test_tex_comments_and_listings_are_ignored():
    text = "$1+2=3$ % 1+2=4\n\\begin{lstlisting}\n1+2=5\n\\end{lstlisting}\nso~$3/4=75\\%$"
    report = check_text(text, is_tex=True)
    assert report.passed
    assert [result.line for result in report.results] == [1, 5]


@pytest.mark.parametrize("text", ["", "No maths here.", "Let x = 3.", "1 = 1", "0 < x < 1"])
def test_file_without_checked_statements_fails(text):
    report = check_text(text)
    assert not report.passed
    assert "does not pass" in render_plain_text(render_notes_report(report, "en"))


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "cp949"])
def test_json_is_independent_of_file_encoding(tmp_path, encoding):
    path = tmp_path / "notes.txt"
    path.write_bytes("표본의 크기는 n = 45이다.\r\n재현율은 40/45 = 0.79이다.\r\n".encode(encoding))
    report = check_notes(path).to_json()
    assert report["results"] == [
        {
            "line": 2,
            "text": "40/45 = 0.79",
            "claimed": "0.79",
            "expected": "8/9",
            "verdict": "wrong",
            "mistake": None,
        }
    ]
    assert [skipped["line"] for skipped in report["skipped"]] == [1]


def test_report_shows_corrections_and_scope():
    report = check_text("Let $\\alpha = 1$.\n$\\frac{40}{45} = 0.79$\n3/4 < 2/3\n2/3 = 0.66")
    text = render_plain_text(render_notes_report(report, "en"))
    for expected in (
        "α = 1",
        "Line 2",
        "40/45 = 8/9 ≈ 0.889",
        "3/4 > 2/3",
        "cut off",
        "fit the problem",
    ):
        assert expected in text
    assert "\\" not in text
    assert "2행" in render_plain_text(render_notes_report(report, "ko"))


@pytest.mark.parametrize(
    "piece", ["1,", "1+", "(", "$1 ", "**a", "<b ", "|", r"\frac{", "9^", "TP+"]
)
def test_parser_accepts_long_repeated_input(piece):
    report = check_text(f"precision = {piece * 5000} = 2\n\n3 + 4 = 8")
    assert [failure.line for failure in report.failures] == [3]


def test_report_counts_omitted_failures(monkeypatch):
    monkeypatch.setattr("stepkey.rendering.reports.notes_report.MAX_LISTED_FAILURES", 2)
    text = render_plain_text(render_notes_report(check_text("3 + 4 = 8\n" * 5), "en"))
    assert (text.count("Written"), "and 3 more" in text) == (2, True)


def test_notes_over_max_length_are_rejected(tmp_path):
    (path := tmp_path / "book.md").write_text("1 + 1 = 2\n" * (MAX_NOTES_LENGTH // 10 + 1))
    with pytest.raises(InputError, match=r"book.md: This is longer than 2,000,000"):
        check_notes(path)


def test_overflow_skips_only_its_own_statement():
    report = check_text("e^9999 + 1/4 = 1.755\nThe percentage is 1.5^8200 = 5.\n3 + 4 = 8")
    assert [failure.line for failure in report.failures] == [3]
    assert "too large" in render_plain_text(render_notes_report(report, "en"))


EXPRESSION_TEMPLATES = [
    "({} + {})/{}",
    r"$\frac{{{} + {}}}{{{}}}$",
    "({}+{})÷{}",
    "1/{2} × ({0} + {1})",
]
CONTEXTS = ["So we get {}.", "> **{}**", "| P(A) | {} |", "따라서 확률은 {}이다.", "1. x = {}"]


@settings(max_examples=60)
@given(st.sampled_from(EXPRESSION_TEMPLATES), st.sampled_from(CONTEXTS), *[st.integers(2, 99)] * 3)
def test_verdict_depends_only_on_expression_value(template, context, a, b, c):
    value = Fraction(a + b, c)
    right, wrong = (
        check_text(context.format(f"{template.format(a, b, c)} = {float(claim) + 1e-9:.4f}"))
        for claim in (value, value * Fraction(6, 5))
    )
    assert right.passed
    assert [failure.expected for failure in wrong.failures] == [str(value)]


@settings(max_examples=200, derandomize=True, deadline=None, database=None)
@given(
    st.sampled_from(PAIRS), st.integers(0, 60), st.text("=≈<(){}$|&\\,.:-+*/^%!_x0 \n", max_size=4)
)
def test_corrupted_notes_produce_report(pair, index, replacement):
    text = select_variant(pair, 1)
    assert "Checked" in render_plain_text(
        render_notes_report(check_text(text[:index] + replacement + text[index + 1 :]), "en")
    )
