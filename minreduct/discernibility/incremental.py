"""Keeping the core and the sets up to date as rows are added (Shi, Li and Jia, 2008)."""

from dataclasses import dataclass

import numpy as np

from minreduct.discernibility.core import Core, indispensable
from minreduct.discernibility.decision_system import DecisionSystem
from minreduct.discernibility.pair_oracle import PairOracle
from minreduct.relations.spatial.pair_sets import lone_pair_sets, pair_sets_of
from minreduct.support.bits import Indices, Mask, in_order, mask_of, pack, sizes, union


def carry_region(old: DecisionSystem, new: DecisionSystem) -> Indices | None:
    """Give a longer table the generalized decision of the shorter, if pairs compare as they did.

    Returns the objects that are new or have gained a row, or None if all must be compared again.
    """
    if not _comparable(old, new):
        return None
    changed = np.unique(new.objects.of_row[len(old.table) :])
    if old.known_generalized is not None:
        new.known_generalized = old.known_generalized.extended(new.decisions, new.relation, changed)
    return changed


@dataclass(frozen=True)
class Growth:
    """The step from a problem to the same one with more rows.

    Objects keep their numbers. A pair of unchanged objects has the set that it had, and can stop
    being required but never start.
    """

    old: PairOracle
    new: PairOracle
    changed: Indices
    """The objects that are new, or have gained a row."""

    def carry_sets(self) -> None:
        """The old sets stand, unless a pair has stopped counting: absorbed ones may then return."""
        old, new = self.old, self.new
        count = len(old.required.marks)
        lapsed = old.required.forbidden & ~new.required.forbidden[:count]
        if (
            old.sets is not None
            and not (lapsed | old.required.marks & ~new.required.marks[:count]).any()
        ):
            geometry = new.relation.geometry
            new.sets = in_order(pair_sets_of(geometry, new.required, old.sets, self.changed))

    def carry_core(self, core: Core, allowed: Mask) -> Core | None:
        """The new core, or None if the allowed attributes no longer suffice."""
        required, width = self.new.required, self.new.width
        proved: Core = {}
        for attribute, pairs in core.items():
            if (still := required.binds(*pairs)).any():
                proved[attribute] = pairs[0][still], pairs[1][still]
        singles = pack(np.arange(width) == np.array(list(proved))[:, None])
        geometry = self.new.relation.geometry
        sets = lone_pair_sets(geometry, required, singles, self.changed, pack(allowed))
        if (sizes(sets) == 0).any():
            return None
        suspects = union(sets, width) | mask_of(list(core), width)
        return proved | indispensable(self.new, allowed, suspects & ~mask_of(list(proved), width))


def _comparable(old: DecisionSystem, new: DecisionSystem) -> bool:
    if not old.model.incremental or old.model != new.model:
        return False
    if [column.kind for column in old.table.columns] != [c.kind for c in new.table.columns]:
        return False
    before, after = old.table.target, new.table.target
    return before is None or after is None or np.array_equal(before.levels, after.levels)
