"""Finding rules: take a row that no rule covers yet, and keep of it only what is needed.

A row *opposes* a rule if it lacks the conclusion and meets each condition or has a missing cell
there. A shortened rule has no more opponents than the whole row had, so a rule from the positive
region has none.
"""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from math import log
from typing import NamedTuple

import numpy as np
import pandas as pd

from minreduct.rules.scales import EQUAL, UNKNOWN, Bound, RowFinder, Rows, Scale
from minreduct.support.bits import Mask
from minreduct.support.runtime import checkpoint


class Found(NamedTuple):
    bounds: list[Bound]
    conclusion: Bound
    support: int
    matches: int

    @property
    def certain(self) -> bool:
        return self.support == self.matches


def induce(scales: Sequence[Scale], finder: RowFinder, seeds: Mask) -> list[Found]:
    """Rules for the `seeds` rows, the strongest first. The last scale is the decision's."""
    found: list[Found] = []
    surely: dict[Bound, Rows] = defaultdict(int)
    at_all: dict[Bound, Rows] = defaultdict(int)
    for row, conclusion, sign in _starts(scales, finder, seeds):
        if surely[conclusion] >> row & 1:
            continue
        checkpoint()
        whole = [
            Bound(number, sign * side, place >> 1)
            for number, scale in enumerate(scales[:-1])
            if (place := finder.places[number].item(row)) != UNKNOWN
            for side in scale.sides
        ]
        agreeing, matching = finder.meeting(conclusion), finder.meeting_all(whole)
        doubters = (matching ^ (matching & agreeing)).bit_count()
        if doubters and (at_all[conclusion] >> row & 1 or 2 * doubters > matching.bit_count()):
            continue
        bounds = _shortened(whole, agreeing, finder)
        matching = finder.meeting_all(bounds)
        support = (matching & agreeing).bit_count()
        found.append(Found(bounds, conclusion, support, matching.bit_count()))
        at_all[conclusion] |= matching
        if found[-1].certain:
            surely[conclusion] |= matching
    return list(_useful(found, finder))


def _starts(
    scales: Sequence[Scale], finder: RowFinder, seeds: Mask
) -> Iterator[tuple[int, Bound, int]]:
    """Each distinct row with what may be concluded of it; the sign -1 turns bounds around."""
    decision, (side,) = len(scales) - 1, scales[-1].sides
    repeats = pd.DataFrame(dict(enumerate(finder.places))).duplicated().to_numpy()
    rows = np.flatnonzero(seeds & ~repeats)
    for row, rank in zip(rows.tolist(), (finder.places[-1][rows] >> 1).tolist(), strict=True):
        for sign in (1,) if side == EQUAL else (1, -1):
            # "At least the lowest class" says nothing.
            if side == EQUAL or 0 <= rank - sign * side < len(scales[-1]):
                yield row, Bound(decision, sign * side, rank), sign


def _shortened(whole: list[Bound], agreeing: Rows, finder: RowFinder) -> list[Bound]:
    """Bounds that shut out all that the whole row does, none of which can be dropped or eased."""
    admitted = {bound: finder.possibly(bound) for bound in whole}
    others = opponents = finder.everyone ^ agreeing
    for rows in admitted.values():
        opponents &= rows
    barred = others ^ opponents
    bounds = _picked(admitted, agreeing, barred)
    # after[i] is what the bounds from i on let in, and `before` what those kept so far do.
    after = [finder.everyone]
    for bound in reversed(bounds):
        after.insert(0, after[0] & admitted[bound])
    kept, before = [], barred
    for bound, rest in zip(bounds, after[1:], strict=True):
        if before & rest:
            kept.append(bound)
            before &= admitted[bound]
    return sorted(_eased(kept, barred, finder), key=lambda one: (one.scale, -one.side))


def _picked(admitted: dict[Bound, Rows], agreeing: Rows, barred: Rows) -> list[Bound]:
    """Add the bound with the best gain (that of Quinlan's FOIL) until no barred row is let in."""
    bounds: list[Bound] = []
    open_bounds = list(admitted)
    while barred:
        good, bad = agreeing.bit_count(), barred.bit_count()
        purity, gains = log(good / (good + bad)), {}
        for bound in open_bounds:
            if (bad_left := (barred & admitted[bound]).bit_count()) < bad:
                left = (agreeing & admitted[bound]).bit_count()
                gains[bound] = left * (log(left / (left + bad_left)) - purity)
        bounds.append(max(gains, key=gains.__getitem__))
        open_bounds = [bound for bound in gains if bound is not bounds[-1]]
        agreeing, barred = agreeing & admitted[bounds[-1]], barred & admitted[bounds[-1]]
    return bounds


def _eased(bounds: list[Bound], barred: Rows, finder: RowFinder) -> list[Bound]:
    """Move each threshold out to the last value before a barred row."""
    for place, bound in enumerate(bounds):
        if bound.side != EQUAL:
            its_own = barred
            for other in bounds:
                its_own &= finder.everyone if other is bound else finder.possibly(other)
            ranks = finder.places[bound.scale][finder.mask(its_own)] >> 1
            nearest = bound.side * int((bound.side * ranks).max())
            bounds[place] = bound._replace(rank=nearest + bound.side)
    return bounds


def _useful(found: list[Found], finder: RowFinder) -> Iterator[Found]:
    """The strongest first, without those whose rows stronger ones cover."""
    covered: dict[Bound, Rows] = defaultdict(int)
    for rule in sorted(found, key=lambda rule: (not rule.certain, -rule.support)):
        checkpoint()
        before = covered[rule.conclusion]
        rows = finder.meeting_all(rule.bounds) & finder.meeting(rule.conclusion)
        covered[rule.conclusion] = before | rows
        if covered[rule.conclusion] != before:
            yield rule
