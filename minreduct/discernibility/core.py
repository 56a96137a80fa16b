"""The core of a table, and keeping it up to date as rows are added (Shi, Li and Jia, 2008)."""

from dataclasses import dataclass

import numpy as np

from minreduct.cover.bounds import Bounds
from minreduct.cover.cover import Cover
from minreduct.discernibility.pair_oracle import PairOracle
from minreduct.formulation import Formulation
from minreduct.relations.relation import Pairs
from minreduct.relations.spatial.pair_sets import lone_pair_sets, pair_sets_of
from minreduct.support.bits import (
    Indices,
    Mask,
    in_order,
    mask_of,
    pack,
    sizes,
    toggled,
    union,
)

Core = dict[int, Pairs]
"""Each core attribute, with pairs of objects that only it tells apart."""


def find_core(cover: Cover) -> Core:
    """The core lies within every reduct, so only one reduct's attributes need be tried."""
    start = Bounds(Cover(cover.oracle, cover.kept & False, cover.allowed, cover.costs))
    start.complete(start.cover.kept)
    assert start.best is not None
    return _necessary(cover, start.best)


def _necessary(cover: Cover, suspects: Mask) -> Core:
    assert isinstance(cover.oracle, PairOracle)
    undiscerned_pairs = {
        attribute: cover.oracle.undiscerned_pairs(toggled(cover.allowed, attribute), 4)
        for attribute in np.flatnonzero(suspects).tolist()
    }
    return {attribute: pairs for attribute, pairs in undiscerned_pairs.items() if len(pairs[0])}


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

    @classmethod
    def between(cls, old: Formulation, new: Formulation) -> "Growth | None":
        """Carry over what the old problem knew, if its pairs compare as they did."""
        if not _comparable(old, new):
            return None
        changed = np.unique(new.objects.of_row[len(old.table) :])
        if old.known_generalized is not None:
            new.known_generalized = old.known_generalized.extended(
                new.decisions, new.relation, changed
            )
        if old.preserve != new.preserve or new.request.quality not in (None, 1):
            return None
        assert isinstance(old.oracle, PairOracle) and isinstance(new.oracle, PairOracle)
        return cls(old.oracle, new.oracle, changed)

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

    def carry_core(self, core: Core, cover: Cover) -> Core | None:
        """The new core, or None if the allowed attributes no longer suffice."""
        required, width = self.new.required, self.new.width
        proved: Core = {}
        for attribute, pairs in core.items():
            if (still := required.binds(*pairs)).any():
                proved[attribute] = pairs[0][still], pairs[1][still]
        singles = pack(np.arange(width) == np.array(list(proved))[:, None])
        geometry = self.new.relation.geometry
        sets = lone_pair_sets(geometry, required, singles, self.changed, pack(cover.allowed))
        if (sizes(sets) == 0).any():
            return None
        suspects = union(sets, width) | mask_of(list(core), width)
        return proved | _necessary(cover, suspects & ~mask_of(list(proved), width))


def _comparable(old: Formulation, new: Formulation) -> bool:
    if "oracle" not in vars(old) or not old.model.incremental or old.model != new.model:
        return False
    if [column.kind for column in old.table.columns] != [c.kind for c in new.table.columns]:
        return False
    before, after = old.table.target, new.table.target
    return before is None or after is None or np.array_equal(before.levels, after.levels)
