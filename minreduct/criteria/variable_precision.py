"""Preserving the lower approximations of Ziarko's variable precision rough sets."""

from dataclasses import dataclass
from numbers import Real

import numpy as np

from minreduct.criteria.by_blocks import ByBlocks, ClassCounts
from minreduct.discernibility.decision_system import DecisionSystem
from minreduct.errors import MinreductError
from minreduct.models.model import TOLERANCE
from minreduct.relations.required_pairs import RequiredPairs
from minreduct.support.bits import Array, Mask


@dataclass(frozen=True)
class VariablePrecision(ByBlocks):
    """Each row keeps the class, or the lack of one, that holds at least `beta` of its block.

    Its reducts are the lower-distribution reducts. It needs the classical model, and quality 1.

    Parameters
    ----------
    beta : float
        Above 0.5, and at most 1. At 1, this is the positive region.

    References
    ----------
    W. Ziarko, "Variable precision rough set model", Journal of Computer and System Sciences 46,
    1993.

    J.-S. Mi, W.-Z. Wu and W.-X. Zhang, "Approaches to knowledge reduction based on variable
    precision rough set model", Information Sciences 159, 2004.

    Examples
    --------
    >>> import pandas as pd
    >>> import minreduct as mr
    >>> frame = pd.DataFrame({"a": [*"xxxxxxy"], "b": [*"ppppqqp"], "class": [*"1110110"]})
    >>> mr.Problem(frame, "classical").solve().attributes
    ('a', 'b')
    >>> mr.Problem(frame, "classical", mr.VariablePrecision(0.75)).solve().attributes
    ('a',)
    """

    beta: float

    name = "variable precision"
    approximate = False

    def __post_init__(self) -> None:
        if isinstance(self.beta, bool) or not (
            isinstance(self.beta, Real) and 0.5 < self.beta <= 1
        ):
            raise MinreductError(f"beta must be above 0.5 and at most 1, not {self.beta!r}.")
        object.__setattr__(self, "beta", float(str(self.beta)))

    @property
    def description(self) -> str:  # type: ignore[override]
        return f"each row keeps the class, if any, that holds {100 * self.beta:.10g}% of its block"

    def marks(self, cells: ClassCounts) -> Array:
        counts, sizes = cells.counts, cells.sizes
        return np.asarray((counts >= self.beta * sizes - TOLERANCE) & (2 * counts > sizes))

    def exceptions(self, system: DecisionSystem, required: RequiredPairs, chosen: Mask) -> Mask:
        return np.asarray(self._classes(system, chosen) != self._classes(system, system.everything))

    def why_empty(self, system: DecisionSystem) -> str:
        return "every block has the same class at this precision, or none has any. Try another beta"

    def _classes(self, system: DecisionSystem, chosen: Mask) -> Array:
        """For each row, the class of its block, or -1."""
        cells = ClassCounts(system, chosen)
        held = np.where(self.marks(cells), cells.classes, -1)
        return cells.over_block(np.maximum, held).take(cells.of_row)
