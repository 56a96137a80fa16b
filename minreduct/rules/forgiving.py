"""Rules that may have exceptions, by sequential covering.

A rule is grown on the rows that are still *open* for its conclusion, and keeps only the conditions
for which there is evidence. Its rows are then closed, whether it was good enough or not.
"""

from collections import defaultdict
from collections.abc import Iterator
from math import ceil, inf

import numpy as np

from minreduct.rules.demands import Demands
from minreduct.rules.drafts import (
    AT_LEAST,
    EITHER,
    EQUAL,
    HIGHEST,
    LOWEST,
    Bound,
    Draft,
    Examples,
    as_array,
)
from minreduct.rules.evidence import Weigher
from minreduct.support.bits import Indices, Mask
from minreduct.support.runtime import checkpoint

_LOOKAHEAD = 3
"""Conditions without evidence that a rule may try, since some count only beside another."""
_FIRST_HALVES = 16
"""Bounds that are tried as the first of such a pair, for a class's first rule. Each costs a pass
over the table."""
_GOOD_ENOUGH = 0.9
"""With no `min_confidence`, no condition is spent on shutting out rows that agree this often."""
_LIFT = 1.5
"""Far commoner. With less, the windsor housing table got "if anything" at a confidence of 0.25."""
_CHANCE_SHARE = 0.05
"""A rule that reaches `min_confidence` only by conditions that may be chance must newly cover this
share of its class. So no class has over 20 of them."""


def forgiving_rules(examples: Examples, demands: Demands) -> Iterator[Draft]:
    """Rules with evidence for every condition; then, for rows left, some that may be chance."""
    weigher = Weigher(examples.places)
    excepted = np.zeros(len(examples.seeds), np.bool_)
    coverings = [_Covering(examples, demands, weigher, *aim[1:]) for aim in examples.aims()]
    for daring in (False, True) if demands.min_confidence else (False,):
        for covering in coverings:
            yield from covering.rules(excepted, daring)


def needed(drafts: list[Draft], examples: Examples, demands: Demands) -> list[Draft]:
    """Without the rules, smallest first, whose rows others of their conclusion cover."""
    kept, rivals = [], defaultdict(list)
    for draft in sorted(drafts, key=lambda draft: draft.support):
        rivals[draft.conclusion].append(draft)
    for (_, low, high), some in rivals.items():
        rows = np.flatnonzero(examples.places[-1] == (high if low == LOWEST else low))
        covers = np.zeros((len(some), len(rows)), np.bool_)
        for cover, draft in zip(covers, some, strict=True):
            bounds = list(map(Bound._make, draft.bounds))
            cover[rows.searchsorted(_meeting(examples, rows, bounds))] = True
        confidences = np.array([draft.confidence for draft in some])
        for number, draft in enumerate(some):
            checkpoint()
            own, covers[number] = covers[number].copy(), False
            # A weak rule does not make a strong one needless.
            strong = confidences >= min(demands.min_confidence or _GOOD_ENOUGH, draft.confidence)
            if (own & ~covers[strong].any(axis=0)).any():
                covers[number] = own
                kept.append(draft)
    return kept


def _meeting(examples: Examples, rows: Indices, bounds: list[Bound]) -> Indices:
    for bound in bounds:
        rows = rows[bound.holds(examples.places[bound.scale].take(rows))]
    return rows


class _Covering:
    """The search for one conclusion's rules."""

    def __init__(
        self, examples: Examples, demands: Demands, weigher: Weigher, sign: int, conclusion: Bound
    ) -> None:
        self.examples, self.weigher, self.conclusion = examples, weigher, conclusion
        self.confidence, self.support = demands.min_confidence, int(demands.min_support)
        self.sides = [
            (scale, side if side == EITHER else sign * side)
            for scale, side in enumerate(examples.sides[:-1].tolist())
        ]
        self.accepted: list[list[Bound]] = []

    def rules(self, excepted: Mask, daring: bool) -> Iterator[Draft]:
        """`excepted` marks the exceptions to any rule so far, which no chance rule is owed."""
        self.agrees = self.conclusion.holds(self.examples.places[-1])
        self.everyone = self.open = np.arange(len(self.agrees))
        for bounds in self.accepted:
            self._close(bounds)
        share = ceil(_CHANCE_SHARE * np.count_nonzero(self.agrees))
        least = max(self.support, share) if daring else self.support

        def owed(rows: Indices) -> int:
            return int((self.agrees[rows] & ~(daring & excepted[rows])).sum())

        while owed(self.open) >= least:
            grown = self._tidied(self._grown())
            is_done = not self.confidence and self._is_confident(grown)
            bounds = grown if is_done else self._raised(grown, least, daring)
            if self._is_confident(bounds) and owed(self._among(self.open, bounds)) >= least:
                rows = self._among(self.everyone, bounds)
                excepted[rows[~self.agrees[rows]]] = True
                self.accepted.append(bounds)
                yield Draft(
                    as_array(bounds), self.conclusion, int(self.agrees[rows].sum()), len(rows)
                )
                self._close(bounds)
            else:
                self._close(grown)
        del self.agrees, self.everyone, self.open  # there may be thousands of classes

    def _among(self, rows: Indices, bounds: list[Bound]) -> Indices:
        checkpoint()
        return _meeting(self.examples, rows, bounds)

    def _close(self, bounds: list[Bound]) -> None:
        closed = np.zeros(len(self.agrees), np.bool_)
        closed[self._among(self.open, bounds)] = True
        self.open = self.open[~closed[self.open]]

    def _lacking(self, bounds: list[Bound]) -> Indices | None:
        """The rule's open rows, or else all its rows, if too few of them agree.

        With no `min_confidence`, they must be the majority, or else the commonest class, and far
        commoner than in the table.
        """
        for among in self.open, self.everyone:
            rows = self._among(among, bounds)
            rivals = self.examples.places[-1, rows[~self.agrees[rows]]]
            good = len(rows) - len(rivals)
            if self.confidence:
                enough = good > 0 and good / len(rows) >= self.confidence
            else:
                enough = good > len(rivals) or (
                    self.conclusion.side == EQUAL
                    and good > np.bincount(rivals).max(initial=0)
                    and good >= _LIFT * self.agrees.mean() * len(rows)
                )
            if not enough:
                return rows
        return None

    def _is_confident(self, bounds: list[Bound]) -> bool:
        return self._lacking(bounds) is None

    def _grown(self) -> list[Bound]:
        bounds: list[Bound] = []
        rows, patience = self.open, _LOOKAHEAD
        while offer := self.weigher.best(rows, self.agrees, self.sides, self.support):
            bound = offer.bound if offer.evidence > 0 else patience and self._gamble(rows, patience)
            if not bound:
                break
            patience -= offer.evidence <= 0
            bounds, rows = _with(bounds, bound), self._among(rows, [bound])
        return bounds

    def _gamble(self, rows: Indices, patience: int) -> Bound | None:
        """A bound without evidence that leaves rows to go on with; at best, half of a good pair."""
        least = max(self.support, int(self.agrees[rows].sum()) // 3)
        offers = [self.weigher.best(rows, self.agrees, [side], least) for side in self.sides]
        bounds = [offer.bound for offer in sorted(filter(None, offers), reverse=True)]
        is_pure = self.agrees[rows].mean() >= (self.confidence or _GOOD_ENOUGH)
        if patience < _LOOKAHEAD or is_pure or self.accepted:
            return next(iter(bounds), None)

        def sequel(bound: Bound) -> float:
            offer = self.weigher.best(self._among(rows, [bound]), self.agrees, self.sides, 1)
            return offer.evidence if offer else -inf

        halves = (self._halving(rows, bound) for bound in bounds[:_FIRST_HALVES])
        return max(halves, key=sequel, default=None)

    def _halving(self, rows: Indices, bound: Bound) -> Bound:
        """A threshold that chance has placed, moved in so as to keep at most half of the rows."""
        cells = self.examples.places[bound.scale].take(rows)
        middle = int(np.quantile(cells[cells > LOWEST], 0.5, method="lower")) if bound.side else 0
        if bound.side == AT_LEAST:
            return bound._replace(low=max(bound.low, middle))
        return bound._replace(high=min(bound.high, middle)) if bound.side else bound

    def _tidied(self, bounds: list[Bound]) -> list[Bound]:
        """Put each threshold where it does most beside the others, and drop what does little."""
        while bounds:
            worth = [self._replace(bounds, one) for one in range(len(bounds))]
            if min(worth) > 0:
                break
            del bounds[worth.index(min(worth))]
        return bounds

    def _replace(self, bounds: list[Bound], one: int) -> float:
        """Replace a bound by the best of its scale and side. Returns what it is worth."""
        rows = self._among(self.open, bounds[:one] + bounds[one + 1 :])
        scale, side = self.sides[bounds[one].scale]
        if side == EITHER and bounds[one][1:] != (LOWEST, HIGHEST):
            side = bounds[one].side or EITHER
        offer = self.weigher.best(rows, self.agrees, [(scale, side)], self.support)
        if offer is None:
            return -inf
        bounds[one] = offer.bound
        shut_out = rows[~offer.bound.holds(self.examples.places[scale].take(rows))]
        harmless = self.agrees[shut_out].mean() >= (self.confidence or _GOOD_ENOUGH)
        return min(offer.evidence, 0) if harmless else offer.evidence

    def _raised(self, bounds: list[Bound], least: int, daring: bool) -> list[Bound]:
        """Add conditions until the rule is confident, then give back what that can spare."""
        while (rows := self._lacking(bounds)) is not None:
            offer = self.weigher.best(rows, self.agrees, self.sides, least)
            if offer is None or not (daring or offer.evidence > 0):
                return bounds
            bounds = _with(bounds, offer.bound)
        for bound in list(bounds):
            others = [one for one in bounds if one is not bound]
            if self._is_confident(others) and self._net(others) >= self._net(bounds):
                bounds = others
            elif bound.side != EQUAL:
                bounds = [*others, self._eased(others, bound)]
        return bounds

    def _net(self, bounds: list[Bound]) -> int:
        """The open rows that a rule gets right, less those that it gets wrong."""
        rows = self._among(self.open, bounds)
        return int(2 * self.agrees[rows].sum()) - len(rows)

    def _eased(self, others: list[Bound], bound: Bound) -> Bound:
        """With the threshold at which the rule is confident, and its net is greatest."""
        cells = self.examples.places[bound.scale]
        size, outwards = cells.max() + 1, slice(None, None, -bound.side)
        allowed = np.arange(size) % 2 == 1  # the places of the table's values
        for among in self.everyone, self.open:
            rows = self._among(among, [*others, Bound(bound.scale, LOWEST, HIGHEST)])
            good, total = (
                np.bincount(cells[some], minlength=size)[outwards].cumsum()[outwards]
                for some in (rows[self.agrees[rows]], rows)
            )
            shares = good / np.maximum(total, 1)
            allowed &= shares >= self.confidence if self.confidence else shares > 0.5
            allowed &= good >= self.support
        nets = np.where(allowed, 2 * good - total, -inf)[LOWEST:]
        if nets.max() <= self._net([*others, bound]):
            return bound
        place = LOWEST + int(nets.argmax())
        return bound._replace(low=place) if bound.side == AT_LEAST else bound._replace(high=place)


def _with(bounds: list[Bound], new: Bound) -> list[Bound]:
    """A new bound takes the place of any that it implies."""
    rest = (
        one for one in bounds if one.scale != new.scale or one.low > new.low or one.high < new.high
    )
    return [*rest, new]
