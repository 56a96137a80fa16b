"""The criteria: each says what a reduct must preserve."""

from minreduct.criteria.criterion import Criterion
from minreduct.criteria.generalized import Generalized
from minreduct.criteria.granularity import Granularity
from minreduct.criteria.pairs import AllPairs
from minreduct.criteria.positive import PositiveRegion
from minreduct.support.names import one_of

__all__ = [
    "CRITERIA",
    "AllPairs",
    "Criterion",
    "Generalized",
    "Granularity",
    "PositiveRegion",
    "named_criterion",
]

CRITERIA: dict[str, Criterion] = {
    one.name: one for one in (PositiveRegion(), Generalized(), AllPairs(), Granularity())
}


def named_criterion(preserve: Criterion | str) -> Criterion:
    if isinstance(preserve, Criterion):
        return preserve
    return CRITERIA[one_of(preserve, list(CRITERIA), "criterion")]
