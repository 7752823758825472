"""A problem: a kind with its givens and setting."""

import json
from dataclasses import dataclass
from functools import cached_property
from hashlib import sha256
from typing import Any

from stepkey.problem.givens import Givens
from stepkey.problem.kind import Kind


@dataclass(frozen=True, eq=False)
class Problem:
    """The data of one question. `setting` names the story in which the givens are told."""

    kind: Kind[Any]
    givens: Givens
    setting: str = ""

    @cached_property
    def fingerprint(self) -> str:
        """A digest that is equal for two problems with the same kind and givens."""
        data = json.dumps([self.kind.name, self.givens.to_table()], sort_keys=True)
        return sha256(data.encode()).hexdigest()[:16]

    def __reduce__(self) -> tuple[Any, ...]:
        """Pickle the givens without their class, which a kind file creates at run time."""
        return _restore_problem, (self.kind, self.givens.__getstate__(), self.setting)


def _restore_problem(kind: Kind[Any], givens_state: dict[str, Any], setting: str) -> Problem:
    givens = object.__new__(kind.givens)
    vars(givens).update(givens_state)
    return Problem(kind, givens, setting)
