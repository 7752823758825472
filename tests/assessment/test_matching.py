"""Matching of answer sheet rows to students and papers."""

import unicodedata

import pytest

from stepkey.assessment.matching import Identity, PaperMatcher
from stepkey.errors import InputError
from stepkey.exams.record import Paper

NAMES = {
    "001": "Ann Lee",
    "2": "José Müller",
    "3": "김민준",
    "4": "김민준",
    "1-3-7": "이서연",
    "bob@example.org": "Bob Ray",
    "8": "प्रिया शर्मा",
}
MATCHER = PaperMatcher(
    [*(Paper(number, [], name, numbered=True) for number, name in NAMES.items()), Paper("A", [])]
)


def match_student(number="", name="", account="", paper=""):
    """Return the match for one row. `name` separates multiple names with `|`."""
    names = tuple(name.split("|")) if name else ()
    accounts = (account,) if account else ()
    return MATCHER.match_student(Identity(number, (), accounts, names), paper)


@pytest.mark.parametrize(
    ("fields", "expected"),
    [
        *(({"name": name}, "001") for name in ("ann  LEE", "Lee, Ann", "Lee Ann", "Ａｎｎ Lee")),
        *(({"name": name}, "2") for name in ("Jose Muller", "Mueller, José")),
        *(({"name": name}, "1-3-7") for name in ("이 서연", "서연 이", "10307이서연")),
        ({"name": unicodedata.normalize("NFD", "이서연")}, "1-3-7"),
        ({"name": "शर्मा, प्रिया"}, "8"),
        *(({"number": "1", "name": name}, "001") for name in ("Ann", "A. Lee", "Ann M. Lee")),
        *(({"number": "4", "name": name}, "4") for name in ("민준", "김민준B")),
        ({"name": "김민준", "paper": "3"}, "3"),
        *(({"number": number}, "1-3-7") for number in ("10307", "1307", "1학년 3반 7번")),
        *(({"account": account}, "001") for account in ("001@example.org", "ann.lee@example.org")),
        ({"account": "Bob@Example.org"}, "bob@example.org"),
        ({"number": "555", "name": "Bob Ray"}, "bob@example.org"),
        ({"name": "Robert Ray|Bob Ray"}, "bob@example.org"),
        ({"number": "1", "name": "Ann Lee", "paper": "a"}, "A"),
        ({"name": "Visitor", "paper": "A"}, "A"),
    ],
)
def test_consistent_identity_matches_paper(fields, expected):
    assert match_student(**fields).paper.id == expected


@pytest.mark.parametrize(
    ("fields", "code"),
    [
        ({"number": "2", "name": "Ann Lee"}, "identity_conflict"),
        ({"number": "1", "name": "Ann Lee", "paper": "2"}, "identity_conflict"),
        ({"number": "2", "name": "Ann Lee", "paper": "A"}, "identity_conflict"),
        ({"name": "Ann Lee|Bob Ray"}, "identity_conflict"),
        ({"name": "Ann Lee", "account": "bob@example.org"}, "identity_conflict"),
        ({"number": "1", "name": "Amy Lee"}, "name_conflict"),
        ({"number": "8", "name": "प्रिय शर्मा"}, "name_conflict"),
        ({"name": "박민준", "paper": "3"}, "name_conflict"),
        ({"number": "99", "name": "Ann Lee"}, "number_conflict"),
        ({"number": "99", "paper": "2"}, "number_conflict"),
        ({"name": "Bob Ray", "account": "other@example.org"}, "number_conflict"),
        ({"name": "김민준"}, "ambiguous_student"),
        ({"name": "Ann"}, "unknown_student"),
        ({"account": "x@example.org"}, "unknown_student"),
        ({}, "no_paper"),
    ],
)
def test_inconsistent_identity_is_rejected(fields, code):
    with pytest.raises(InputError) as raised:
        match_student(**fields)
    assert raised.value.code == code
    assert raised.value.format_message("ko") != raised.value.format_message("en")


@pytest.mark.parametrize("label", ["XPKX", "xpkx", "Version XPKX"])
def test_version_label_identifies_its_paper_and_rejects_another_student(label):
    papers = [Paper("1", [], "Ann Lee", numbered=True), Paper("2", [], "Bob Ray", numbered=True)]
    matcher = PaperMatcher(papers, {"1": "BCDF", "2": "XPKX"})
    assert matcher.match_student(Identity(), label).student_id == "2"
    with pytest.raises(InputError) as raised:
        matcher.match_student(Identity(names=("Ann Lee",)), label)
    assert raised.value.code == "identity_conflict"
