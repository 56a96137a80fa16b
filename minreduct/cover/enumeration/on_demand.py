"""Reducts without the whole collection: sets are fetched as the search comes to need them.

The search goes through the candidates in stretches. The oracle audits the minimal covers of the
known sets in a stretch, and each that fails brings new sets, until every cover there is sufficient.
No candidate comes before its subsets, so by then all that decides whether it is minimal is known:
the minimal covers in the stretch are exactly its reducts, and nothing need be remembered of them.
"""

from dataclasses import replace
from functools import partial

import numpy as np

from minreduct.cover.absorption import Antichain, absorb, check_size
from minreduct.cover.constraints import merged, unmet
from minreduct.cover.cover import Cover
from minreduct.cover.enumeration.audit import Audit
from minreduct.cover.enumeration.mmcs import LONGEST_SLICE, Walker, first_node
from minreduct.cover.enumeration.transversals import Batches, covers_below
from minreduct.errors import LimitError
from minreduct.support.bits import Mask, Words, no_sets, nonempty, pack, unpack
from minreduct.support.runtime import checkpoint

LISTED_AT_ONCE = 2_000_000
"""Nanoseconds. A collection that takes less is built outright: a few audits would take as long."""
_FIRST_STRETCH = 1024
"""Covers. With eight times as many, the joined flights table took up to three times the work."""
_GROWTH, _STRETCH_EFFORT = 8, 500_000_000
"""Longer stretches share more work, but nothing comes out until one is settled."""
_MOST_WORDS = 1 << 17
"""A stretch's covers take 1 MiB at most."""
_LAST_LEEWAY = 4
"""With the end in sight, a limit is stretched: where sets are many, comparing all pairs took three
to four times its estimate."""
_FRESH_STARTS = 3
"""The first sets are large, and would be poor ones to branch on for the rest of the search."""
_EFFORT_PER_QUESTION = 15_000
"""Python's share of asking about one candidate."""


class OnDemand:
    """The search for the reducts with at most `largest` attributes beside the kept ones."""

    def __init__(self, cover: Cover, largest: int) -> None:
        self.cover, self.largest = cover, largest
        auditor = cover.source.auditor
        self.auditor = auditor or partial(one_by_one, cover)
        first = self.auditor(pack(cover.kept[None]))
        self.sets = absorb(first.sets & pack(cover.free))
        """Those known so far. None of them holds a kept attribute."""
        self.pending = first_node(cover.free)[: int(len(self.sets) > 0 and largest > 0)]
        self.effort = first.effort
        self._room = _FIRST_STRETCH if auditor else 1
        self._end_in_sight = None if auditor else False
        self._effort_each = 0
        self._accepted = no_sets(cover.width)
        self._fresh_starts = _FRESH_STARTS

    @property
    def full(self) -> bool:
        """Whether it holds more sets than a collection may."""
        try:
            check_size(len(self.sets), self.cover.width)
        except LimitError:
            return True
        return False

    def still_to_come(self, candidates: Words) -> Words:
        """Those that lie in no stretch that has been settled."""
        ahead = np.zeros(len(candidates), np.bool_)
        for chosen, allowed, needed in self.pending if len(candidates) else ():
            ahead |= ~nonempty(candidates & ~allowed ^ chosen) & nonempty(candidates & needed)
        return candidates[ahead]

    def advance(self, listed: bool, most_effort: float) -> Batches | None:
        """Settle the next stretch; or return None, if that would pass a limit on the total effort.

        Its reducts come without the kept attributes, and may be left unread.
        """
        nodes, later, start = self.pending, self.pending[:0], self.effort
        while True:
            checkpoint()
            walked = self._walker().walk(LONGEST_SLICE, self._room, nodes)
            covers = walked.covers[~_among(walked.covers, self._accepted)]
            self.effort += walked.steps
            if not self._affords(len(covers), most_effort):
                return None
            audit = self._audit(covers)
            self._learn(audit.sets)
            if not audit.whole and self._fresh_starts:
                self._fresh_starts -= 1
                continue
            nodes, later = walked.closed, np.concatenate([later, walked.open])
            if audit.whole:
                break
        self.pending, self._accepted, self._fresh_starts = later, self._accepted[:0], 0
        if len(covers) > self._room // 2:
            self._effort_each = audit.effort // len(covers)
        if walked.found:
            growth = min(_GROWTH, _STRETCH_EFFORT / (self.effort - start))
            self._room = min(int(growth * self._room), _MOST_WORDS // nodes.shape[2]) or 1
        if len(audit.sets):
            return covers_below(nodes, self._walker(), listed)
        return iter([(walked.found, walked.covers)])

    def _affords(self, covers: int, most_effort: float) -> bool:
        """Whether to audit so many covers. The limit is stretched if the search will soon end."""
        effort = self.effort + covers * self._effort_each
        if effort > most_effort and self._end_in_sight is None:
            rest = self._walker().walk(int(min(most_effort, LONGEST_SLICE)), 0, self.pending)
            total = self.effort + rest.found * self._effort_each
            self._end_in_sight = len(rest.open) == 0 and total <= _LAST_LEEWAY * most_effort
        return effort <= most_effort * (2 * _LAST_LEEWAY if self._end_in_sight else 1)

    def _walker(self) -> Walker:
        return Walker(self.sets, self.cover.width, self.largest)

    def _audit(self, covers: Words) -> Audit:
        if len(covers) == 0:
            return Audit(np.empty(0, np.bool_), covers, True, 0)
        audit = self.auditor(covers | pack(self.cover.kept))
        self.effort += audit.effort
        self._accepted = np.concatenate([self._accepted, covers[audit.sufficient]])
        return audit

    def _learn(self, sets: Words) -> None:
        """A new set is missed by a cover of the old ones, so it contains none of them."""
        if len(sets):
            news = absorb(sets & pack(self.cover.free))
            antichain = Antichain(news.shape[1], len(news))
            antichain.extend(news)
            self.sets = merged(self.sets[antichain.spares(self.sets)], news)


def by_asking(cover: Cover, effort: float) -> tuple[Words, bool]:
    """The sets found for about `effort` nanoseconds, and whether they are the whole collection.

    They are once all their minimal covers are sufficient, which is quick where reducts are few.
    """
    search = OnDemand(replace(cover, kept=np.zeros_like(cover.kept)), cover.width)
    while len(search.pending):
        if search.full or search.advance(False, effort) is None:
            return search.sets, False
    return search.sets, True


def one_by_one(cover: Cover, candidates: Words) -> Audit:
    """The audit of an oracle that has no auditor."""
    sufficient, sets, effort = np.zeros(len(candidates), np.bool_), no_sets(cover.width), 0
    for place, candidate in enumerate(unpack(candidates, cover.width)):
        checkpoint()
        effort += _EFFORT_PER_QUESTION
        if len(unmet(sets, candidate, 1)) == 0:
            missed = cover.source.missed_sets(candidate)
            sufficient[place], sets = len(missed) == 0, np.concatenate([sets, missed])
            effort += cover.oracle.effort
    return Audit(sufficient, sets, len(sets) == 0, effort)


def _among(candidates: Words, others: Words) -> Mask:
    if len(others) == 0:
        return np.zeros(len(candidates), np.bool_)
    row = np.uint64 if others.shape[1] == 1 else np.dtype((np.void, others[0].nbytes))
    wanted, known = candidates.view(row).ravel(), np.sort(others.view(row).ravel())
    return np.asarray(known.take(known.searchsorted(wanted), mode="clip") == wanted)
