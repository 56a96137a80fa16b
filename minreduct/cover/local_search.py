"""A local search for a cheaper reduct than the best so far.

It swaps attributes in and out, staying just under the best cost. Each cut that is left unmet gains
a penalty, which pushes the search out of local minima.
"""

from typing import NamedTuple

import numpy as np

from minreduct.bits import Array, Mask
from minreduct.compiled import ONE, at_least, inline, kernel, lowest, scramble
from minreduct.cover.bounds import Bounds, reduct_within
from minreduct.cover.cuts import NEED, Cuts, weights
from minreduct.runtime import checkpoint

_MOST_BYTES = 1 << 25
_SLICE = 50_000_000
_ROWS, _SCORED, _UNMET, _SPENT, _TURN, _LAST_ADDED = range(6)


class _Board(NamedTuple):
    by_cut: Array
    by_attribute: Array
    have: Array
    """The weight that each cut has of its need."""
    penalty: Array
    unmet: Array
    flags: Array
    chosen: Array
    worth: Array
    """The penalised need that each attribute meets, or would meet, given the other chosen ones."""
    moved: Array
    """The turn on which each attribute last went in or out."""
    counters: Array


class LocalSearch:
    """Its steps are counted, never timed, so the same problem always takes the same path."""

    def __init__(self, bounds: Bounds) -> None:
        self._bounds = bounds
        self._board: _Board | None = None
        self._news: list[Cuts] = []

    def run(self, steps: int) -> None:
        bounds, cover = self._bounds, self._bounds.cover
        while steps > 0 and not bounds.closed:
            checkpoint()
            if self._board is None:
                assert bounds.best is not None
                self._board = self._new_board(bounds.best, bounds.cuts)
            board, allowance = self._board, min(steps, _SLICE)
            left = _walk(board, cover.costs, cover.free, int(bounds.upper), allowance)
            steps -= allowance - left
            candidate = board.chosen > 0
            if board.counters[_UNMET] or cover.cost(candidate) >= bounds.upper:
                continue
            steps -= cover.oracle.effort
            if len(missed := cover.missed(candidate)):
                self._news.append(missed)
                self._add(board, missed)
            else:
                bounds.record(reduct_within(cover, candidate, bounds.cuts))

    def news(self) -> list[Cuts]:
        """The cuts learned since this was last asked."""
        news, self._news = self._news, []
        return news

    def _add(self, board: _Board, cuts: Cuts) -> None:
        start, end = board.counters[_ROWS], board.counters[_ROWS] + len(cuts)
        rows = weights(cuts, len(board.chosen))
        if end > len(board.by_cut):
            rows = np.concatenate([rows, board.by_cut[:start]])
            self._board = self._new_board(board.chosen > 0, rows)
            return
        board.by_cut[start:end], board.by_attribute[:, start:end] = rows, rows.T
        board.counters[_ROWS] = end

    def _new_board(self, chosen: Mask, cuts: Cuts) -> _Board:
        width = len(chosen)
        cuts = cuts[: max(_MOST_BYTES // width, 64)]
        room = (2 * len(cuts) + 1024) // 64 * 64
        board = _Board(
            np.zeros((room, width), np.uint8),
            np.zeros((width, room), np.uint8),
            np.zeros(room, np.int32),
            np.ones(room, np.int64),
            np.empty(room, np.int32),
            np.zeros(room, np.uint8),
            chosen.astype(np.int32),
            np.zeros(width, np.int64),
            np.zeros(width, np.int64),
            np.array([0, 0, 0, self._bounds.cover.cost(chosen), 0, -1]),
        )
        self._add(board, cuts)
        return board


@inline
def _credit(board: _Board, row: int, times: int) -> None:
    """Add a cut's part, as it stands, to every attribute's worth."""
    short, row_weights = np.int32(NEED - board.have[row]), board.by_cut[row]
    chosen, worth = board.chosen, board.worth
    for attribute in range(len(worth)):
        weight = np.int32(row_weights[attribute])
        without = np.int32(short + np.int32(chosen[attribute] * weight))
        worth[attribute] += times * min(weight, max(without, np.int32(0)))


@inline
def _flip(board: _Board, attribute: int, costs: Array) -> int:
    """Move an attribute in or out. Returns the steps that it took."""
    counters, have, flags = board.counters, board.have, board.flags
    column, sign = board.by_attribute[attribute], 1 - 2 * board.chosen[attribute]
    rows, own_worth, touched = counters[_ROWS], board.worth[attribute], 0
    # Only a cut that is short, or within one attribute of being short, affects any worth.
    for row in range(rows):
        moved = np.int32(have[row] + np.int32(sign * column[row]))
        flags[row] = (column[row] > 0) & (min(moved, have[row]) < 2 * NEED)
        have[row] = moved
    for start in range(0, rows, 64):
        marked = at_least(flags, start, 1)
        while marked:
            row = start + lowest(marked)
            marked &= marked - ONE
            now = have[row]
            before = now - sign * column[row]
            for side in range(2):
                have[row] = now if side else before
                _credit(board, row, board.penalty[row] * (2 * side - 1))
            if now < NEED <= before:
                board.unmet[counters[_UNMET]] = row
                counters[_UNMET] += 1
            touched += 1
    still = 0
    for place in range(counters[_UNMET]):
        board.unmet[still] = board.unmet[place]
        still += have[board.unmet[place]] < NEED
    counters[_UNMET] = still
    board.chosen[attribute] += sign
    board.worth[attribute], board.moved[attribute] = own_worth, counters[_TURN]
    counters[_SPENT] += sign * costs[attribute]
    return 50 + rows // 8 + (touched + 4) * (20 + len(costs) // 4)


@inline
def _pick(board: _Board, costs: Array, free: Array, row: int) -> int:
    """The chosen attribute that is worth least or, given a cut, its member worth most.

    Ties go to the one unmoved for longest. One that has just moved is the last resort.
    """
    best, best_value, turn = -1, -np.inf, board.counters[_TURN]
    for attribute in range(len(costs)):
        if not free[attribute] or board.chosen[attribute] != (row < 0):
            continue
        value = board.worth[attribute] / costs[attribute]
        if row < 0:
            value = -1e300 if attribute == board.counters[_LAST_ADDED] else -value
        elif board.by_cut[row, attribute] == 0:
            continue
        elif turn - board.moved[attribute] < 3:
            value = -1.0
        if value > best_value or (
            value == best_value and board.moved[attribute] < board.moved[best]
        ):
            best, best_value = attribute, value
    return best


@kernel
def _walk(board: _Board, costs: Array, free: Array, upper: int, steps: int) -> int:
    """Swap until every cut is met for less than `upper`, or the steps run out."""
    counters = board.counters
    for row in range(counters[_SCORED], counters[_ROWS]):
        for attribute in range(len(costs)):
            board.have[row] += board.chosen[attribute] * board.by_cut[row, attribute]
        _credit(board, row, 1)
        if board.have[row] < NEED:
            board.unmet[counters[_UNMET]] = row
            counters[_UNMET] += 1
    counters[_SCORED] = counters[_ROWS]
    while steps > 0 and (counters[_UNMET] or counters[_SPENT] >= upper):
        row = -1
        if counters[_SPENT] < upper:
            counters[_TURN] += 1
            for place in range(counters[_UNMET]):
                board.penalty[board.unmet[place]] += 1
                _credit(board, board.unmet[place], 1)
            steps -= counters[_UNMET] * (10 + len(costs) // 8)
            draw = scramble(scramble(np.uint64(counters[_TURN])))
            row = board.unmet[draw % np.uint64(counters[_UNMET])]
        attribute = _pick(board, costs, free, row)
        if attribute < 0:  # only the kept attributes are left, so nothing is cheaper
            return 0
        if row >= 0:
            counters[_LAST_ADDED] = attribute
        steps -= _flip(board, attribute, costs)
    return steps
