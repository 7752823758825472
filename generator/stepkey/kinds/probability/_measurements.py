"""The givens of Gaussian naive Bayes."""

from collections.abc import Mapping, Sequence
from functools import cached_property
from typing import Annotated

from sympy import Expr

from stepkey.kinds.probability._features import (
    Examples,
    Row,
    check_length,
    check_rows,
    group_columns_by_class,
)
from stepkey.kinds.probability._naive_bayes import Priors, check_classes
from stepkey.problem import ClassTable, Givens, Label, Many, Positive, Real, Text
from stepkey.problem.givens import make_choice_parser


class GaussianGivens(Givens):
    """Training rows, or by class each feature's mean with its variance or standard deviation."""

    train: Examples[Real] | None = None
    test: Row[Real]
    variance: Annotated[str, make_choice_parser("sample", "population")] = "sample"
    features: Many[Label] | None = None
    priors: Priors | None = None
    means: ClassTable[Many[Real]] | None = None
    variances: ClassTable[Many[Positive]] | None = None
    deviations: ClassTable[Many[Positive]] | None = None

    def check(self) -> None:
        self.either("train", "means variances deviations")
        self.either("variances", "deviations")
        names = [name for name in ("means", "variances", "deviations") if getattr(self, name)]
        dispersion_field = "deviations" if self.deviations else "variances"
        self.need(*["means", dispersion_field, "priors"] if names else ["train"])
        check_rows(self.test, self.train, self.features)
        tables = {name: getattr(self, name) for name in names}
        check_classes(self.names, self.priors, **tables)
        for name, table in tables.items():
            for label, values in table.items():
                check_length(self.test, values, name, label)

    @cached_property
    def columns(self) -> Mapping[str, Sequence[Sequence[Expr]]]:
        """The training values of each feature, by class."""
        return group_columns_by_class(self.train or ())

    @property
    def names(self) -> list[str]:
        """The class labels."""
        return list(self.means or self.columns)

    @cached_property
    def feature_names(self) -> list[Text]:
        """The display name of each feature: its symbol, with its name if `features` is given."""
        return [
            Text("named_feature", i=number, name=self.features[number - 1])
            if self.features
            else Text("x", i=number)
            for number in range(1, len(self.test) + 1)
        ]
