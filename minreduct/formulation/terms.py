"""The user's terms: attributes to keep, to exclude, and what each costs."""

from collections.abc import Iterable, Mapping, Sequence
from fractions import Fraction
from typing import Any

import numpy as np

from minreduct.cover.cover import Cover
from minreduct.cover.oracle import Oracle
from minreduct.errors import MinreductError
from minreduct.formulation.costs import WholeCosts, price_of
from minreduct.support.bits import Mask, mask_of
from minreduct.support.names import Name, as_tuple, listing, positions
from minreduct.table.groups import Members

Names = Name | Iterable[Name]


class Terms:
    """Also translates between attributes' names and the masks that solvers use.

    With `groups`, the names are its keys.
    """

    def __init__(
        self,
        names: Sequence[Name],
        keep: Names,
        exclude: Names,
        costs: Mapping[Any, float] | None,
        groups: Members | None = None,
    ) -> None:
        self.names, self.groups = tuple(names), groups
        self.set_aside: tuple[Name, ...] = ()
        """Names that users may give, though they stand for no attribute of the problem."""
        self.kept, self.allowed = self.mask(keep), ~self.mask(exclude)
        if (both := self.kept & ~self.allowed).any():
            raise MinreductError(f"{listing(self.named(both))} cannot be both kept and excluded.")
        if costs is not None and not hasattr(costs, "items"):
            raise MinreductError("costs must map attribute names to numbers.")
        costs = {} if costs is None else dict(costs.items())
        self.prices = [1.0] * len(names)
        for place, cost in zip(self._places(costs, self.names), costs.values(), strict=True):
            self.prices[place] = price_of(self.names[place], cost)
        self.priced = any(price != 1 for price in self.prices)
        self._whole = WholeCosts(self.prices, self.allowed)
        self.costs, self.unit = self._whole.costs, self._whole.unit
        self.free_of_charge = self._whole.free_of_charge & ~self.kept

    def among(self, names: Sequence[Name]) -> "Terms":
        """The same terms, for a problem from which some attributes have been set aside."""
        if len(names) == len(self.names):
            return self
        inside = self.mask(names)
        prices = dict(zip(self.names, self.prices, strict=True))
        terms = Terms(
            names, self.named(self.kept & inside), self.named(~self.allowed & inside),
            {name: prices[name] for name in names}, self.groups,
        )  # fmt: skip
        terms.set_aside = self.named(~inside)
        return terms

    def mask(self, names: Names) -> Mask:
        known = (*self.names, *self.set_aside)
        return mask_of(self._places(names, known), len(known))[: len(self.names)]

    def columns(self, mask: Mask) -> tuple[Name, ...]:
        """The table's columns that some attributes stand for."""
        groups, names = self.groups, self.named(mask)
        return tuple(column for name in names for column in groups[name]) if groups else names

    def named(self, mask: Mask) -> tuple[Name, ...]:
        return tuple(self.names[place] for place in np.flatnonzero(mask).tolist())

    def cover(self, oracle: Oracle) -> Cover:
        return Cover(oracle, self.kept, self.allowed, self.costs)

    def cost(self, mask: Mask) -> float:
        """The user's cost of some attributes, free of rounding in the sum."""
        if not self.priced:
            return int(mask.sum())
        return _plain(sum(Fraction(str(self.prices[place])) for place in np.flatnonzero(mask)))

    def in_user_units(self, whole_cost: int) -> float:
        return _plain(self._whole.paid(whole_cost) * self.unit)

    def meets(self, mask: Mask, bound: int) -> bool:
        """Whether some attributes cost the user no more than a bound on the whole cost allows."""
        return self._whole.paid(int(self.costs[mask].sum())) <= bound

    def _places(self, names: Names, known: Sequence[Name]) -> list[int]:
        names = as_tuple(names)
        for group, columns in (self.groups or {}).items():
            for column in columns:
                if column != group and column in names and column not in known:
                    raise MinreductError(
                        f"{column!r} comes with the group {group!r}. Name the group instead."
                    )
        return positions(names, known, "attribute")


def _plain(number: Fraction | int) -> float:
    return int(number) if number.denominator == 1 else float(number)
