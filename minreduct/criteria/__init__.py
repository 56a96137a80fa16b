"""The criteria: each says what a reduct must preserve."""

from minreduct.criteria.criterion import Criterion
from minreduct.criteria.entropy import Entropy
from minreduct.criteria.generalized import Generalized
from minreduct.criteria.granularity import Granularity
from minreduct.criteria.majority import Majority
from minreduct.criteria.pairs import AllPairs
from minreduct.criteria.positive import PositiveRegion
from minreduct.criteria.variable_precision import VariablePrecision
from minreduct.support.names import one_of

__all__ = [
    "CRITERIA",
    "AllPairs",
    "Criterion",
    "Entropy",
    "Generalized",
    "Granularity",
    "Majority",
    "PositiveRegion",
    "VariablePrecision",
    "named_criterion",
]

CRITERIA: dict[str, Criterion] = {
    one.name: one
    for one in (PositiveRegion(), Generalized(), AllPairs(), Granularity(), Majority(), Entropy())
}


def named_criterion(preserve: Criterion | str) -> Criterion:
    if isinstance(preserve, Criterion):
        return preserve
    return CRITERIA[one_of(preserve, list(CRITERIA), "criterion")]
