"""The user's terms: attributes to keep, to exclude, and what each costs."""

from collections.abc import Iterable, Mapping, Sequence
from fractions import Fraction
from numbers import Real
from typing import Any

import numpy as np

from minreduct.cover.cover import Cover, whole_costs
from minreduct.cover.oracle import Oracle
from minreduct.errors import MinreductError
from minreduct.support.bits import Mask, mask_of
from minreduct.support.names import Name, listing, positions

Names = Name | Iterable[Name]


class Terms:
    """Also translates between attributes' names and the masks that solvers use."""

    def __init__(
        self, names: Sequence[Name], keep: Names, exclude: Names, costs: Mapping[Any, float] | None
    ) -> None:
        self.names = tuple(names)
        self.set_aside: tuple[Name, ...] = ()
        """Names that users may give, though they stand for no attribute of the problem."""
        self.kept, self.allowed = self.mask(keep), ~self.mask(exclude)
        if (both := self.kept & ~self.allowed).any():
            raise MinreductError(f"{listing(self.named(both))} cannot be both kept and excluded.")
        self.prices = [1.0] * len(names)
        if costs is not None and not hasattr(costs, "items"):
            raise MinreductError("costs must map attribute names to numbers.")
        costs = {} if costs is None else dict(costs.items())
        for place, cost in zip(positions(costs, names, "attribute"), costs.values(), strict=True):
            if isinstance(cost, bool) or not (isinstance(cost, Real) and 0 < cost < 1e300):
                raise MinreductError(
                    f"The cost of {names[place]!r} must be a positive number, not {cost!r}."
                )
            self.prices[place] = float(cost)
        self.priced = any(price != 1 for price in self.prices)
        self.costs, self.unit = whole_costs(self.prices)

    def among(self, names: Sequence[Name]) -> "Terms":
        """The same terms, for a problem from which some attributes have been set aside."""
        if len(names) == len(self.names):
            return self
        inside = self.mask(names)
        prices = dict(zip(self.names, self.prices, strict=True))
        terms = Terms(
            names, self.named(self.kept & inside), self.named(~self.allowed & inside),
            {name: prices[name] for name in names},
        )  # fmt: skip
        terms.set_aside = self.named(~inside)
        return terms

    def mask(self, names: Names) -> Mask:
        known = (*self.names, *self.set_aside)
        return mask_of(positions(names, known, "attribute"), len(known))[: len(self.names)]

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
        return _plain(whole_cost * self.unit)


def _plain(number: Fraction | int) -> float:
    return int(number) if number.denominator == 1 else float(number)
