"""The user's costs as the whole numbers that solvers need for exact bounds."""

import math
from collections.abc import Sequence
from fractions import Fraction
from numbers import Real
from typing import Any

import numpy as np

from minreduct.errors import MinreductError
from minreduct.support.bits import Mask
from minreduct.support.names import Name

_LARGEST_TOTAL = 1 << 50
"""Whole costs up to this total are exact as floats, with room for the solvers' own sums."""


def price_of(name: Name, cost: Any) -> float:
    if isinstance(cost, np.floating):  # in single precision, 0.1 still means 0.1
        cost = float(str(cost))
    if isinstance(cost, bool) or not (isinstance(cost, Real) and not cost < 0 and cost < 1e300):
        raise MinreductError(f"The cost of {name!r} must be a number from 0 up, not {cost!r}.")
    return float(cost)


class WholeCosts:
    """Costs as whole multiples, from 1 up, of one `unit`.

    A cost means the decimal that it prints as: 0.1 + 0.2 ties with 0.3. Where that needs more
    digits than a float's sum has, costs are rounded to one part in 10^15 of their total. An
    attribute that is free of charge counts 1, and all such together less than any other's share.
    """

    def __init__(self, prices: Sequence[float], allowed: Mask) -> None:
        self.free_of_charge = (np.array(prices) == 0) & allowed
        self._scale = int(self.free_of_charge.sum()) + 1
        paid = [
            price for price, counts in zip(prices, allowed.tolist(), strict=True) if price * counts
        ]
        whole, unit = _in_units(paid or [1.0], _LARGEST_TOTAL // self._scale)
        self.unit = unit / self._scale
        self.costs = np.array(
            [whole.get(price, 0) * self._scale or 1 for price in prices], np.int64
        )

    def paid(self, whole_cost: int) -> int:
        """A total, less what the attributes that are free of charge can have added to it."""
        return whole_cost - whole_cost % self._scale


def _in_units(costs: list[float], largest_total: int) -> tuple[dict[float, int], Fraction]:
    exact = {cost: Fraction(str(cost)) for cost in set(costs)}
    scale = math.lcm(*(cost.denominator for cost in exact.values()))
    unit = Fraction(math.gcd(*(int(cost * scale) for cost in exact.values())), scale)
    unit = max(unit, Fraction(math.fsum(costs)) / largest_total)
    whole = {cost: max(1, round(value / unit)) for cost, value in exact.items()}
    if any(abs(whole[cost] * unit - value) * 10**9 > value for cost, value in exact.items()):
        raise MinreductError(
            f"Costs from {min(costs):g} to {max(costs):g} are too far apart to compare exactly. "
            "To rule an attribute out, exclude it; to make one free, give it the cost 0."
        )
    return whole, unit
