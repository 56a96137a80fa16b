"""Lower and upper approximations, the positive region and the boundary."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd

from minreduct.discernibility.decision_system import DecisionSystem
from minreduct.relations.decisions import GeneralizedDecision
from minreduct.support.bits import Mask
from minreduct.support.runtime import checkpoint


@dataclass(frozen=True)
class Approximations:
    """The rough approximations of a table's classes. Rows are given by index label.

    `lower` and `upper` have a key for each class. Under dominance they have one for each union:
    `(">=", label)` for that class or better, and `("<=", label)` for that class or worse.

    Examples
    --------
    >>> found = mr.Problem({"a": [0, 0, 1], "d": ["no", "yes", "yes"]}).approximations()
    >>> list(found.lower["yes"]), list(found.upper["yes"])
    ([2], [0, 1, 2])
    """

    lower: Mapping[Any, pd.Index]
    """The rows that certainly belong."""
    upper: Mapping[Any, pd.Index]
    """The rows that possibly belong."""
    positive: pd.Index
    boundary: pd.Index

    @property
    def quality(self) -> float:
        """Gamma: the share of rows in the positive region."""
        return len(self.positive) / (len(self.positive) + len(self.boundary))

    def __repr__(self) -> str:
        return f"<Approximations: gamma {self.quality:.3f}>\n{self.to_frame()}"

    def to_frame(self) -> pd.DataFrame:
        """The sizes of the approximations, and their ratio, for each class or union."""
        sizes = {key: (len(self.lower[key]), len(self.upper[key])) for key in self.lower}
        frame = pd.DataFrame(sizes.values(), pd.Index(list(sizes)), ["lower", "upper"])
        return frame.assign(accuracy=frame["lower"] / frame["upper"])


def approximate(system: DecisionSystem, chosen: Mask) -> Approximations:
    decisions, table = system.decisions_as(by_class=True), system.table
    generalized = GeneralizedDecision.of(decisions, system.relation, chosen)
    assert table.target is not None
    labels = table.target.values()[np.unique(decisions.of_row, return_index=True)[1]]

    def rows(objects: Mask) -> pd.Index:
        checkpoint()
        return table.index[objects[system.objects.of_row]]

    def holds(marks: Any, number: int) -> Mask:
        return marks[:, number >> 6] >> np.uint64(number & 63) & np.uint64(1) > 0

    lower, upper = {}, {}
    for number, label in enumerate(labels):
        if not decisions.ordered:
            possibly = holds(generalized.floor, number)
            lower[label], upper[label] = rows(possibly & generalized.positive), rows(possibly)
        elif number:
            # A row may be below this class if a row that dominates it is, and likewise above.
            below, above = holds(generalized.floor, number - 1), holds(generalized.ceiling, number)
            better, worse = (">=", label), ("<=", labels[number - 1])
            lower[worse], upper[worse] = rows(~above), rows(below)
            lower[better], upper[better] = rows(~below), rows(above)
    return Approximations(lower, upper, rows(generalized.positive), rows(~generalized.positive))
