"""The decision, and what each object sees of it among its neighbours, for every model.

A decision is coded as bits. With no order among classes, a class has bits of its own. With an
order, class c has the bits from c upwards (`up`) and from c downwards (`down`). Either way, a
row y contradicts x when y's `up` has a bit that x's lacks, and ORs over neighbours answer all
that the criteria ask.
"""

from dataclasses import dataclass

import numpy as np

from minreduct.compiled.words import ALL, ONE
from minreduct.errors import LimitError
from minreduct.relations.objects import Objects
from minreduct.relations.relation import Relation
from minreduct.relations.required_pairs import RequiredPairs, incomparable_codes
from minreduct.support.bits import Array, Indices, Mask, Words, nonempty, word_count
from minreduct.support.runtime import lazy

_MOST_WORDS = 1 << 24
"""Of marks for all objects: 128 MiB, and a problem holds several such arrays."""


@dataclass(frozen=True, eq=False)
class Decisions:
    """Each row's class, numbered from the worst if they are `ordered`."""

    objects: Objects
    of_row: Array
    count: int
    ordered: bool
    by_class: bool
    """Give each class its own bit, however many there are, to know which ones an OR holds."""

    @lazy
    def codes(self) -> Words:
        """Each class's `up` bits."""
        classes = np.arange(self.count, dtype=np.uint64)[:, None]
        if self.count > 64 and not (self.ordered or self.by_class):
            return incomparable_codes(self.count)
        if word_count(self.count) * max(self.count, len(self.objects)) > _MOST_WORDS:
            raise LimitError(
                f"{self.count:,} classes are too many for {len(self.objects):,} distinct rows "
                "here. Bin the decision."
            )
        shift = classes.astype(np.intp) - 64 * np.arange(word_count(self.count))
        if self.ordered:
            return ALL << shift.clip(0, 64).astype(np.uint64)
        return ONE << shift.astype(np.uint64)  # NumPy shifts everything out beyond a word

    @lazy
    def down_codes(self) -> Words:
        if not self.ordered:
            return self.codes
        return np.concatenate([~self.codes[1:], np.full_like(self.codes[:1], ALL)])

    @lazy
    def up(self) -> Words:
        return self._pooled(self.codes)

    @lazy
    def not_up(self) -> Words:
        return self._pooled(~self.codes)

    @lazy
    def down(self) -> Words:
        return self._pooled(self.down_codes) if self.ordered else self.up

    @lazy
    def not_down(self) -> Words:
        return self._pooled(~self.down_codes) if self.ordered else self.not_up

    @lazy
    def of_object(self) -> Indices:
        """The class of each object's first row."""
        return self.of_row.take(self.objects.rows)

    @lazy
    def dissenting_rows(self) -> Indices:
        return np.flatnonzero(self.of_row != self.of_object.take(self.objects.of_row))

    def _pooled(self, codes: Words) -> Words:
        """The OR of the codes of each object's rows."""
        marks, rows = codes.take(self.of_object, axis=0), self.dissenting_rows
        np.bitwise_or.at(marks, self.objects.of_row[rows], codes[self.of_row[rows]])
        return marks


@dataclass(frozen=True, eq=False)
class GeneralizedDecision:
    """What each object sees of the decision, under some attributes.

    `floor` is the OR of `up` over its neighbours (in dominance, the rows that dominate it), and
    `ceiling` the OR of `down` over the objects whose neighbour it is.
    """

    decisions: Decisions
    floor: Words
    ceiling: Words

    @classmethod
    def of(cls, decisions: Decisions, relation: Relation, chosen: Mask) -> "GeneralizedDecision":
        floor = relation.neighbour_union(chosen, decisions.up)
        if not decisions.ordered:
            return cls(decisions, floor, floor)
        return cls(decisions, floor, relation.reversed().neighbour_union(chosen, decisions.down))

    def extended(
        self, decisions: Decisions, relation: Relation, changed: Indices
    ) -> "GeneralizedDecision":
        """The generalized under all attributes once rows are added, comparing only changed
        objects."""
        floor = relation.extended_union(self.floor, decisions.up, changed)
        if not decisions.ordered:
            return GeneralizedDecision(decisions, floor, floor)
        ceiling = relation.reversed().extended_union(self.ceiling, decisions.down, changed)
        return GeneralizedDecision(decisions, floor, ceiling)

    @lazy
    def positive(self) -> Mask:
        """The objects that nothing contradicts."""
        doubt = self.floor & self.decisions.not_up
        if self.decisions.ordered:
            doubt |= self.ceiling & self.decisions.not_down
        return ~nonempty(doubt)

    @lazy
    def positive_rows(self) -> int:
        return int(self.decisions.objects.counts @ self.positive)

    def required_pairs(self, region: Mask | None = None) -> RequiredPairs:
        """Keep what the objects of a region see; of all objects, for the generalized decision."""
        ahead, behind = ~self.floor, ~self.ceiling
        if region is not None:
            ahead, behind = ahead * region[:, None], behind * region[:, None]
        marks = np.concatenate([self.decisions.up, behind], axis=1)
        forbidden = np.concatenate([ahead, self.decisions.down], axis=1)
        return RequiredPairs(marks, forbidden, own_words=ahead.shape[1])


def contradictions(decisions: Decisions, sift: bool) -> RequiredPairs:
    """The pairs whose decisions contradict each other."""
    return RequiredPairs(decisions.up, decisions.not_up, sift)
