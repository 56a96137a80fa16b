"""A compiled tabu search for a cheaper candidate that meets the known constraints.

It stays just under the best cost. Each turn takes an unmet constraint, and makes the best swap of
one of its members for a chosen attribute. Constraints that stay unmet weigh more and more, which
pushes the search out of local minima.
"""

from typing import NamedTuple

import numpy as np

from minreduct.compiled.kernels import inline, kernel
from minreduct.compiled.vectors import load
from minreduct.compiled.words import ONE, bit, lowest, scramble
from minreduct.cover.constraints import NEED
from minreduct.support.bits import Array, Mask, pack, unpack, word_count

_MOST_ENTRANTS = 255
"""Attributes tried in one turn. With the place for nobody, they fill whole vectors."""
_FIRST_PENALTY = 10
"""Penalties rise by 1 a turn, so an unmet constraint takes ten turns to count double."""
_ROWS, _TURN = range(2)
_NOBODY = -1


class _Board(NamedTuple):
    by_constraint: Array
    by_attribute: Array
    members: Array
    have: Array
    """The weight that each constraint has of its need."""
    penalty: Array
    chosen: Array
    rests_until: Array
    """The turn until which each attribute may not move."""
    counters: Array


class _Scratch(NamedTuple):
    """Place 0 among the entrants and the leavers stands for nobody."""

    tight: Array
    rows: Array
    leavers: Array
    """The free chosen attributes; `seat` is where each stands among them."""
    seat: Array
    entrants: Array
    offers: Array
    shortfall: Array
    """Row 0: the penalised need left after each entrant. Then, what each leaver adds to that."""


class Swaps:
    """A candidate, and up to `room` constraints as rows of weights."""

    def __init__(self, chosen: Mask, room: int) -> None:
        width, room = len(chosen), -(-room // 64) * 64
        self._board = _Board(
            np.zeros((room, width), np.uint8),
            np.zeros((width, room), np.uint8),
            np.zeros((room, word_count(width)), np.uint64),
            np.zeros(room, np.int32),
            np.full(room, _FIRST_PENALTY, np.float32),
            pack(chosen),
            np.zeros(width, np.int64),
            np.zeros(2, np.int64),
        )
        self._scratch = _Scratch(
            np.zeros(room, np.uint8),
            np.empty(room, np.int32),
            np.empty(width + 1, np.int64),
            np.empty(width, np.int64),
            np.empty(_MOST_ENTRANTS + 1, np.int64),
            np.empty(_MOST_ENTRANTS + 1, np.float32),
            np.empty((width + 1, _MOST_ENTRANTS + 1), np.float32),
        )

    @property
    def chosen(self) -> Mask:
        return unpack(self._board.chosen, len(self._board.by_attribute))

    @property
    def rows(self) -> Array:
        return self._board.by_constraint[: self._board.counters[_ROWS]]

    def add(self, rows: Array) -> bool:
        """Take more constraints, if there is room."""
        board = self._board
        place = slice(len(self.rows), len(self.rows) + len(rows))
        if place.stop > len(board.by_constraint):
            return False
        board.by_constraint[place], board.by_attribute[:, place] = rows, rows.T
        board.members[place], board.have[place] = pack(rows > 0), rows[:, self.chosen].sum(axis=1)
        board.counters[_ROWS] = place.stop
        return True

    def move_to(self, chosen: Mask) -> None:
        board, count = self._board, len(self.rows)
        for attribute in np.flatnonzero(chosen != self.chosen):
            change = np.add if chosen[attribute] else np.subtract
            change(board.have[:count], board.by_attribute[attribute, :count], board.have[:count])
        board.chosen[:] = pack(chosen)

    def walk(self, costs: Array, free: Mask, upper: int, steps: int) -> int:
        """Swap until all constraints are met for less than `upper`. Returns the steps left."""
        return _walk(self._board, self._scratch, costs, free, upper, steps)


@inline
def _survey(board: _Board, scratch: _Scratch, entrant: int, leaver: int) -> tuple[int, int]:
    """Make a swap, and list the constraints that one more removal could leave short: the unmet
    first."""
    rows, have, tight = board.counters[_ROWS], board.have, scratch.tight
    gained, lost = board.by_attribute[max(entrant, 0)], board.by_attribute[max(leaver, 0)]
    enters, leaves = np.uint8(255 * (entrant >= 0)), np.uint8(255 * (leaver >= 0))
    for row in range(rows):
        now = np.int32(have[row] + np.int32(gained[row] & enters) - np.int32(lost[row] & leaves))
        have[row], tight[row] = now, now < 2 * NEED
    count = unmet = 0
    for start in range(0, rows, 64):
        marked = load(tight, start, 64) != 0
        while marked:
            row = scratch.rows[count] = start + lowest(marked)
            marked &= marked - ONE
            if have[row] < NEED:
                scratch.rows[count], scratch.rows[unmet] = scratch.rows[unmet], row
                unmet += 1
            count += 1
    return count, unmet


@inline
def _weigh(board: _Board, scratch: _Scratch, tight: int, entrants: int, leavers: int) -> int:
    """Fill in `shortfall`. Returns how many of its rows were added to."""
    offers, shortfall, work = scratch.offers[:entrants], scratch.shortfall, 0
    for seat in range(leavers + 1):
        for place in range(entrants):
            shortfall[seat, place] = 0
    nothing = np.float32(0)
    for row in scratch.rows[:tight]:
        row_weights, penalty = board.by_constraint[row], board.penalty[row]
        short = np.float32(NEED - board.have[row])
        offers[0] = 0
        for place in range(1, entrants):
            offers[place] = row_weights[np.uint64(scratch.entrants[place])]
        for place in range(entrants if short > 0 else 0):
            shortfall[0, place] += penalty * max(short - offers[place], nothing)
        for word in range(len(board.chosen)):
            holders = board.members[row, word] & board.chosen[word]
            while holders:
                holder = 64 * word + lowest(holders)
                holders &= holders - ONE
                shorter, sums = (
                    short + np.float32(row_weights[holder]),
                    shortfall[scratch.seat[holder]],
                )
                if shorter > 0 and scratch.seat[holder]:
                    work += 1
                    for place in range(entrants):
                        after = max(shorter - offers[place], nothing)
                        sums[place] += penalty * (after - max(short - offers[place], nothing))
    return work


@inline
def _seat_leavers(board: _Board, scratch: _Scratch, costs: Array, free: Array) -> tuple[int, int]:
    """List the chosen attributes that may go. Returns their number, and the cost of all chosen."""
    leavers = spent = 0
    for word in range(len(board.chosen)):
        members = board.chosen[word]
        while members:
            attribute = 64 * word + lowest(members)
            members &= members - ONE
            spent += costs[attribute]
            scratch.seat[attribute] = 0
            if free[attribute]:
                leavers += 1
                scratch.seat[attribute], scratch.leavers[leavers] = leavers, attribute
    return leavers, spent


@inline
def _list_entrants(board: _Board, scratch: _Scratch, row: int, draw: np.int64) -> int:
    """List a constraint's unchosen members; of very many, a run that starts at random."""
    words, entrants = len(board.chosen), 1
    for offset in range(words):
        word = (draw + offset) % words
        members = board.members[row, word] & ~board.chosen[word]
        while members and entrants < len(scratch.offers):
            scratch.entrants[entrants] = 64 * word + lowest(members)
            members &= members - ONE
            entrants += 1
    return entrants


@inline
def _best_swap(
    board: _Board, scratch: _Scratch, entrants: int, leavers: int, costs: Array, spare: int
) -> tuple[int, int]:
    """The swap that costs at most `spare` and leaves least unmet; failing that, a removal.

    One that moves a resting attribute comes last, unless it meets every constraint. Ties go to the
    attributes that have waited longest.
    """
    best, entrant, leaver, turn = np.inf, _NOBODY, _NOBODY, board.counters[_TURN]
    for seat in range(leavers + 1):
        out = scratch.leavers[seat]
        refund, out_rests = (costs[out], board.rests_until[out]) if seat else (0, 0)
        for place in range(0 if seat else 1, entrants):
            value = np.float64(scratch.shortfall[0, place])
            value += scratch.shortfall[seat, place] if seat else 0
            into = scratch.entrants[place]
            if value >= best or (place and costs[into] - refund > spare):
                continue
            rests = max(out_rests, board.rests_until[into] if place else 0)
            value += rests / (turn + 100) + (1e11 if rests > turn and value else 0)
            value += 0 if place else 1e13
            if value < best:
                best, entrant, leaver = value, into, out
    return entrant, leaver


@kernel
def _walk(
    board: _Board, scratch: _Scratch, costs: Array, free: Array, upper: int, steps: int
) -> int:
    entrant = leaver = scratch.entrants[0] = scratch.leavers[0] = _NOBODY
    while True:
        tight, unmet = _survey(board, scratch, entrant, leaver)
        leavers, spent = _seat_leavers(board, scratch, costs, free)
        if spent < upper and unmet == 0:
            return steps
        if steps <= 0 or (spent >= upper and leavers == 0):
            return 0
        turn = board.counters[_TURN] = board.counters[_TURN] + 1
        draw, entrants = np.int64(scramble(scramble(np.uint64(turn))) >> ONE), 1
        if spent < upper:
            for row in scratch.rows[:unmet]:
                board.penalty[row] += 1
            entrants = _list_entrants(board, scratch, scratch.rows[draw % unmet], draw >> 20)
        work = _weigh(board, scratch, tight, entrants, leavers)
        steps -= board.counters[_ROWS] // 6 + (tight + leavers) * (entrants + 30) // 2
        steps -= 100 + work * (entrants // 8 + 4) + tight * len(board.chosen)

        entrant, leaver = _best_swap(board, scratch, entrants, leavers, costs, upper - 1 - spent)
        for moved, rest in (entrant, 2), (leaver, 3 + (draw >> 61)):
            if moved != _NOBODY:
                board.chosen[moved >> 6] ^= bit(moved)
                board.rests_until[moved] = turn + rest
