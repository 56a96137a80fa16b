"""A collection of sets, worked out into an oracle."""

import pandas as pd

from minreduct.cover.absorption import absorb
from minreduct.cover.constraints import unmet
from minreduct.cover.oracle import Listed
from minreduct.formulation.formulation import Formulation
from minreduct.formulation.terms import Terms
from minreduct.support.bits import Mask, Words, core_of, in_order, pack, unpack
from minreduct.support.names import Name, listing
from minreduct.support.runtime import lazy


class SetsFormulation(Formulation):
    def __init__(self, sets: Words, terms: Terms) -> None:
        self.sets, self.asked_terms, self._width = sets, terms, len(terms.names)

    @property
    def terms(self) -> Terms:
        return self.asked_terms

    @lazy
    def oracle(self) -> Listed:
        return Listed(self.sets, self._width)

    @lazy
    def words(self) -> Words:
        """The sets within the allowed attributes, packed: by size, then in column order."""
        whole = self.terms.allowed.all()
        return in_order(self.sets if whole else absorb(self.sets & pack(self.cover.allowed)))

    def core(self) -> Mask:
        return core_of(self.words, self._width)

    def quality(self, chosen: Mask) -> float:
        return 1 - len(unmet(self.sets, chosen)) / max(len(self.sets), 1)

    def exceptions(self, chosen: Mask) -> pd.Index:
        unhit = unpack(unmet(self.sets, chosen), self._width)
        return pd.Index(list(map(self.terms.named, unhit)), tupleize_cols=False)

    def witness(self, chosen: Mask) -> tuple[Name, ...]:
        return self.terms.named(unpack(unmet(self.sets, chosen)[0], self._width))

    def obstacle(self, chosen: Mask) -> str:
        return f"nothing else meets the set {{{listing(self.witness(chosen))}}}"
