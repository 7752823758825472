"""Tests of formulas that notes assign to a known name."""

import pytest

from stepkey.rendering.reports.notes_report import render_notes_report
from stepkey.rendering.reports.terminal import render_plain_text
from stepkey.verification.notes import check_text
from tests.verification.test_notes import parse_cases, select_variant

PAIRS = parse_cases(r"""
정밀도 = TP/(FP+«TP‖TF»)
정밀도(Precision) = TP / (TP + «FP‖FN»)
재현율은 TP/(TP+«FN‖FP»)이다.
**민감도**: TP / (TP + «FN‖TN»)
- 특이도 : $\frac{TN}{TN + «FP‖FN»}$
Precision is defined as TP/(TP + «FP‖FN»).
So the recall is given by¶$$¶\frac{TP}{TP + «FN‖FP»}¶$$
### Precision¶¶$$P = \frac{TP}{TP+«FP‖FN»}$$
$\text{PPV} = \frac{\text{True Positives}}{\text{TP} + \text{False «Positives‖Negatives»}}$
$\mathrm{Recall} = \dfrac{tp}{tp + «fn‖fp»}$
Recall (Sensitivity, TPR) = TP / (TP + «FN‖FP»)
Recall = Sensitivity = TP/«P‖N»
Recall that precision = TP/(TP+«FP‖FN»)
TP/(TP+«FP‖FN») = Precision
| Precision | of those flagged, how many are right | TP/(TP+«FP‖FN») |
Precision = correct / predicted = TP/(TP+«FP‖FN») = 40/50
Precision = «TP/(TP+FP)‖TP/TP+FP»
Accuracy = (TP + «TN‖FP») / (TP + TN + FP + FN) × 100
Accuracy = (TP + «TN‖FN»)/(P + N)
정확도 = (TP+«TN‖FP»)/전체
accuracy = 1 - (FP + «FN‖TN»)/N
F1 = «2‖»PR/(P+R)
F1-score = 2 x (precision x recall) / (precision «+‖-» recall)
$F_1 = \frac{«2‖1»}{\frac{1}{P} + \frac{1}{R}}$
F₁ = 2TP/(«2‖»TP + FP + FN)
F1 score = TP / (TP + «0.5‖2» * (FP + FN))
F1 점수 = 2 × 정밀도 × 재현율 / (정밀도 «+‖×» 재현율)
$F_\beta = (1+\beta^2) \frac{PR}{«\beta^2 P + R‖P + \beta^2 R»}$
Fall-out(FPR) = FP / («TN‖TP» + FP)
Balanced accuracy = (TPR + «TNR‖FPR»)/2
MCC = (TP*TN «-‖+» FP*FN) / sqrt((TP+FP)(TP+FN)(TN+FP)(TN+FN))
조화평균 = «2‖»ab/(a+b)
두 수 a, b의 조화 평균은 $\frac{«2ab}{a+b‖a+b}{2ab»}$이다.
The harmonic mean of x and y is «2/(1/x + 1/y)‖(x + y)/2».
Harmonic mean: H = «3‖1»/(1/x_1 + 1/x_2 + 1/x_3)
HM = «n‖1»/(1/a + 1/b + 1/c)
기하평균 = «√(ab)‖ab/2»
arithmetic mean = (a + b + c)/«3‖2»
GM = √(AM «×‖+» HM)
""")

FALSE_POSITIVE_CASES = parse_cases(r"""
1 - specificity = FP/(FP+TN)
1/F1 = (1/P + 1/R)/2
Negative recall = TN/(TN+FP)
Recall(negative class) = TN/(TN+FP)
Baseline accuracy = Negatives/N
Precision_neg = TN/(TN+FN)
Precision = TP / Total Predicted Positives
Precision = hits/(hits + FP)
FPR = FP/4 and recall = TP/(TP + 10)
If FP = 0, accuracy = (TP + TN)/(TP + TN + FN)
A common mistake: precision = TP/(TP+FN)
정밀도는 TP+FP 중 TP의 비율이다.
Precision: see below. FDR = FP/(TP+FP)
| Precision | Recall |¶|---|---|¶| TP/(TP+FP) | TP/(TP+FN) |
AM = (2x + 3y)/2, GM = √(x · 4y), AM = (a² + b²)/2, AM = (x + 4/x)/2
weighted harmonic mean = (u + v)/(u/a + v/b)
harmonic mean = n/(1/x_1 + ... + 1/x_n)
Recall: a/(a + b) is the share of a.
F1 = m × a, and acc = (v - u)/t
""")


@pytest.mark.parametrize("pair", PAIRS, ids=lambda pair: pair[:40])
def test_equivalent_formula_passes_and_different_formula_fails(pair):
    assert check_text(select_variant(pair, 0)).passed
    assert [failure.verdict for failure in check_text(select_variant(pair, 1)).failures] == [
        "wrong"
    ]


@pytest.mark.parametrize("text", FALSE_POSITIVE_CASES)
def test_reports_no_false_positive(text):
    assert [failure.text for failure in check_text(text).failures] == []


def test_report_shows_expected_formula_and_mistake_wording():
    report = check_text("정밀도 = TP/(TP+FN)")
    assert [(failure.expected, failure.mistake) for failure in report.failures] == [
        ("TP/(TP + FP)", "used_recall")
    ]
    assert "정밀도 = TP/(TP + FP)" in render_plain_text(render_notes_report(report, "ko"))
    assert "gives the recall" in render_plain_text(render_notes_report(report, "en"))
