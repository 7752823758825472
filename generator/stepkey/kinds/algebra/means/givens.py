"""The givens of a question on means, and their validation."""

from operator import sub
from typing import Annotated

from sympy import Expr

from stepkey.expressions.values import get_sign
from stepkey.problem import Givens, InputError, Many, NonNegative, Positive
from stepkey.problem.givens import make_choice_parser

MAX_VALUES = 1_000
MEAN_NAMES = {"am": "arithmetic", "gm": "geometric", "hm": "harmonic"}
MEAN_BY_NATURE = {"amounts": "am", "factors": "gm", "rates": "hm"}


class MeansGivens(Givens):
    """Values, values with one known mean, or two known means."""

    values: Many[Positive] | None = None
    weights: Many[NonNegative] | None = None
    nature: Annotated[str, make_choice_parser(*MEAN_BY_NATURE)] | None = None
    known_am: Positive | None = None
    known_gm: Positive | None = None
    known_hm: Positive | None = None

    @property
    def known(self) -> dict[str, Expr]:
        """The given means by step id, in the order am, gm, hm."""
        means = zip(MEAN_NAMES, (self.known_am, self.known_gm, self.known_hm), strict=True)
        return {name: mean for name, mean in means if mean is not None}

    def check(self) -> None:
        values, known = self.values or [], self.known
        if not known:
            self.need("values")
            if len(values) < 2:
                raise InputError("too_few_values", count=len(values)).with_location("values")
        elif self.weights or len(known) != (1 if values else 2):
            raise InputError("known_means")
        elif not values and get_sign(sub(*known.values())) < 0:
            raise InputError(
                "means_out_of_order",
                means=", ".join(f"known_{name} = {mean}" for name, mean in known.items()),
            )
        elif values and self.nature and MEAN_BY_NATURE[self.nature] not in known:
            raise InputError(
                "wrong_nature", expected=f"known_{MEAN_BY_NATURE[self.nature]}", nature=self.nature
            )
        if len(values) > MAX_VALUES:
            raise InputError("too_many", count=len(values), most=MAX_VALUES).with_location("values")
        if self.weights:
            self.same_length("values", "weights")
            if not any(self.weights):
                raise InputError("no_weight", count=len(self.weights)).with_location("weights")
