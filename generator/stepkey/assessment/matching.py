"""Finds the paper of a student from a number, an account, a name and a paper id."""

import re
from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass

from stepkey.assessment.names import (
    fold_case,
    get_name_keys,
    is_partial_name,
    normalize_identifier,
)
from stepkey.errors import InputError
from stepkey.exams.record import Paper

_PAPER_AFFIX = re.compile(r"^(paper|form|version|문제지|시험지|버전)\s+|\s*형$", re.IGNORECASE)


@dataclass(frozen=True)
class Identity:
    """What a source says about who a student is. Any field may be empty."""

    number: str = ""  # Must agree with the record.
    other_numbers: tuple[str, ...] = ()  # Possibly of another numbering, so they only confirm.
    accounts: tuple[str, ...] = ()  # Usernames and email addresses.
    names: tuple[str, ...] = ()

    @property
    def name(self) -> str:
        return next(iter(self.names), "")

    @property
    def identifier(self) -> str:
        """Return the best available identifier other than a name."""
        return self.number or next(iter((*self.accounts, *self.other_numbers)), "")


@dataclass(frozen=True)
class Match:
    paper: Paper
    student_id: str
    name: str


@dataclass(frozen=True)
class _Evidence:
    text: str
    paper_ids: frozenset[str]


def has_owner(paper: Paper) -> bool:
    """Return whether `paper` was made for one student. Other papers may be shared."""
    return paper.numbered or bool(paper.name)


class PaperMatcher:
    """Matches students to `papers`. `version_labels` holds the printed label by paper id."""

    def __init__(
        self, papers: Sequence[Paper], version_labels: Mapping[str, str] = frozendict()
    ) -> None:
        self._ids_by_version = {
            normalize_identifier(label): paper_id for paper_id, label in version_labels.items()
        }
        self._papers = {paper.id: paper for paper in papers}
        self._ids_by_key: dict[str, set[str]] = defaultdict(set)
        self._ids_by_alias: dict[str, set[str]] = defaultdict(set)
        self._ids_by_name: dict[str, set[str]] = defaultdict(set)
        for paper in papers:
            key = normalize_identifier(paper.id)
            self._ids_by_key[key].add(paper.id)
            for alias in _get_aliases(key) if paper.numbered else ():
                self._ids_by_alias[alias].add(paper.id)
            # A username without digits cannot be told from a name.
            username = paper.id if paper.numbered and not re.search(r"[\d@]", paper.id) else ""
            for name in filter(None, (paper.name, username)):
                for name_key in get_name_keys(name):
                    self._ids_by_name[name_key].add(paper.id)

    def find_by_number(self, number: str) -> frozenset[str]:
        """Return the ids of the numbered papers that `number` can denote."""
        paper_ids = self._find_by_id(number)
        return frozenset(each for each in paper_ids if self._papers[each].numbered) or frozenset(
            self._ids_by_alias.get(normalize_identifier(number), ())
        )

    def match_student(self, identity: Identity, paper_id: str = "") -> Match:
        """Return the paper and the student that `identity` and `paper_id` agree on.

        Raise `InputError` if they contradict each other or the record, or fit no single paper.
        """
        paper = self._find_claimed_paper(paper_id)
        evidence = self._collect_evidence(identity)
        if paper and has_owner(paper):
            if paper_id:
                evidence.append(_Evidence(paper_id, frozenset([paper.id])))
            owner = self._select_owner(identity, evidence) if evidence else paper
        elif evidence:
            owner = self._select_owner(identity, evidence)
        elif paper:
            student_id = identity.identifier or ("" if identity.names else paper.id)
            return Match(paper, student_id, identity.name)
        elif (identity.identifier or identity.name) and any(map(has_owner, self._papers.values())):
            student = " ".join(filter(None, [identity.identifier, identity.name]))
            raise InputError("unknown_student", student=student)
        else:
            raise InputError("no_paper")
        self._check_owner(identity, owner)
        student_id = owner.id if owner.numbered else identity.identifier
        return Match(paper or owner, student_id, owner.name or identity.name)

    def _find_by_id(self, text: str) -> set[str]:
        if text in self._papers:
            return {text}
        return self._ids_by_key.get(normalize_identifier(text), set())

    def _find_claimed_paper(self, paper_id: str) -> Paper | None:
        if not paper_id:
            return next(iter(self._papers.values())) if len(self._papers) == 1 else None
        bare_id = _PAPER_AFFIX.sub("", paper_id)
        paper_ids = self._find_by_id(paper_id) or self._find_by_id(bare_id)
        paper_ids = paper_ids or set(self.find_by_number(paper_id))
        if not paper_ids and normalize_identifier(bare_id) in self._ids_by_version:
            paper_ids = {self._ids_by_version[normalize_identifier(bare_id)]}
        if len(paper_ids) != 1:
            raise InputError("unknown_paper", paper=paper_id)
        return self._papers[min(paper_ids)]

    def _find_by_name(self, name: str) -> frozenset[str]:
        # School accounts often carry the student number, as in "10301 김민준".
        for text in (name, re.sub(r"\d{4,}|\(.*\)", "", name)):
            keys = get_name_keys(text)
            if paper_ids := frozenset().union(*(self._ids_by_name.get(key, ()) for key in keys)):
                return paper_ids
        return frozenset()

    def _find_by_account(self, account: str) -> frozenset[str]:
        """Return the papers whose id is `account`, or the part of it before the @."""
        return self.find_by_number(account) or self.find_by_number(account.partition("@")[0])

    def _collect_evidence(self, identity: Identity) -> list[_Evidence]:
        """Return each part of `identity` that the record knows, with the papers that it fits."""

        def keep_known(items: Iterable[tuple[str, frozenset[str]]]) -> list[_Evidence]:
            return [_Evidence(text, paper_ids) for text, paper_ids in items if paper_ids]

        numbers = [identity.number] if identity.number else []
        evidence = keep_known((each, self.find_by_number(each)) for each in numbers)
        evidence += keep_known((each, self._find_by_account(each)) for each in identity.accounts)
        evidence += keep_known((each, self._find_by_name(each)) for each in identity.names)
        if not evidence:
            # A name may stand in the column for numbers, or in an address such as ann.lee@….
            texts = [*numbers, *(account.partition("@")[0] for account in identity.accounts)]
            evidence = keep_known((each, self._find_by_name(each)) for each in texts)
        if not evidence and identity.names:  # The name is checked later, and must confirm these.
            others = keep_known(
                (each, self.find_by_number(each)) for each in identity.other_numbers
            )
            evidence = others[:1]
        return evidence

    def _select_owner(self, identity: Identity, evidence: list[_Evidence]) -> Paper:
        """Return the one paper that fits all of `evidence`."""
        paper_ids, narrowest = evidence[0].paper_ids, evidence[0]
        for item in evidence[1:]:
            if not paper_ids & item.paper_ids:
                raise InputError(
                    "identity_conflict",
                    first=narrowest.text,
                    first_owner=self._describe_owners(paper_ids),
                    second=item.text,
                    second_owner=self._describe_owners(item.paper_ids),
                )
            narrowest = narrowest if paper_ids <= item.paper_ids else item
            paper_ids &= item.paper_ids
        spellings = set(map(fold_case, identity.names))
        tie_breakers = [
            *map(self.find_by_number, identity.other_numbers),
            {each for each in paper_ids if fold_case(self._papers[each].name) in spellings},
        ]
        for preferred_ids in tie_breakers:
            paper_ids = paper_ids & preferred_ids or paper_ids
        if len(paper_ids) > 1:
            owners = self._describe_owners(paper_ids)
            raise InputError("ambiguous_student", student=narrowest.text, owners=owners)
        return self._papers[min(paper_ids)]

    def _check_owner(self, identity: Identity, owner: Paper) -> None:
        """Raise `InputError` if `identity` has a name or an identifier that `owner` contradicts."""
        names, description = identity.names, self._describe_owners([owner.id])
        number_is_name = bool(identity.number) and owner.id in self._find_by_name(identity.number)
        if owner.name and names and not any(self._is_name_of(name, owner) for name in names):
            raise InputError("name_conflict", name=identity.name, owner=description)
        if not owner.numbered or number_is_name:
            return
        identifiers = filter(None, [identity.number, *identity.accounts])
        if any(owner.id in self._find_by_account(each) for each in identifiers) or any(
            owner.id in self._find_by_id(each) for each in identity.other_numbers
        ):
            return
        if "@" in owner.id:
            claims = [each for each in (identity.number, *identity.accounts) if "@" in each]
        else:
            is_comparable = bool(re.search(r"\d", owner.id)) or not identity.number.isdigit()
            claims = [identity.number] if identity.number and is_comparable else []
        if claims:
            raise InputError("number_conflict", number=claims[0], owner=description)

    def _is_name_of(self, name: str, owner: Paper) -> bool:
        return owner.id in self._find_by_name(name) or is_partial_name(name, owner.name)

    def _describe_owners(self, paper_ids: Iterable[str]) -> str:
        papers = (self._papers[paper_id] for paper_id in sorted(paper_ids))
        return ", ".join(f"{each.name} ({each.id})" if each.name else each.id for each in papers)


def _get_aliases(key: str) -> set[str]:
    """Return other forms of the id `key`: 10307, 1307, 3-7 and 7 for year-class-seat 1-3-7."""
    if "@" in key:
        return set()
    match = re.fullmatch(r"(?:(\d)-)?(\d\d?)-(\d\d?)", key)
    if not match:
        # A Korean student number such as 10307 encodes the year, the class and the seat.
        packed = re.fullmatch(r"([1-6])(\d\d?)(\d\d)", key)
        return {"-".join(str(int(group)) for group in packed.groups())} if packed else set()
    year, group, seat = match.groups("")
    aliases = {f"{group}-{seat}", seat, f"{year}{group}{seat:0>2}"}
    return aliases | ({f"{year}{group:0>2}{seat:0>2}"} if year else set())
