"""The compiled vote: the other rows vote on each row's class, and near rows count most.

A row's weight falls about exponentially with its summed distance. Squaring it halves the reach, so
one pass gives the vote at every reach. Each lane of a vector is a row that is voted on, so sums run
in the same order on every processor.
"""

from typing import NamedTuple

import numpy as np

from minreduct.compiled.kernels import inline, kernel
from minreduct.compiled.vectors import filled, larger, load, magnitude, smaller, store
from minreduct.prediction.placement import LANES
from minreduct.support.bits import Array

REACHES = 6
"""The last only gives the sum of the squared weights of the one before."""
SHARPNESSES = 3
"""Odds are also tried squared and to the fourth, since a wide reach blunts them."""
BALLOTS = (REACHES - 1) * SHARPNESSES
FOLDED = 8
"""Vectors of odds that are multiplied before a logarithm is due. More could overflow."""
DOUBT = np.float32(0.01)
"""The share of each forecast that is a guess, so that a wrong label costs a bounded amount."""

_ZERO, _ONE = np.float32(0), np.float32(1)
_GUESSES = np.float32(2)
"""A vote is smoothed with this many rows' worth of the next wider one. 6 did as well."""
_FAINT, _TINY = np.float32(1e-4), np.float32(1e-18)
"""Floors that keep weights from becoming denormal, which is slow."""


class Voters(NamedTuple):
    places: Array
    caps: Array
    ends: Array
    """For each class, the row after its last."""
    shares: Array
    """For each class, its share of the rows."""
    members: Array
    """For each class and row, 1 if the row is of it. The last line marks the padding."""
    stand_ins: Array
    """For each class, what makes up for the member that is left out."""


@kernel
def cast(voters: Voters, subsets: Array, slope: np.float32, nearness: Array, votes: Array) -> None:
    """Fill `votes[subset, reach, class, row]`. Subsets that differ only in their last column share
    the work on the others, which is kept in `nearness`."""
    places, caps, ends = voters.places, voters.caps, voters.ends
    length, last = places.shape[1], subsets.shape[1] - 1
    stride = len(ends) * length
    for first in range(0, length, LANES):
        for number in range(len(subsets)):
            shared = number > 0
            for place in range(last):
                shared &= subsets[number, place] == subsets[number - 1, place]
            if not shared:
                _approach(voters, subsets[number, :last], slope, first, nearness)
            column = subsets[number, last]
            own, cap, start = load(places, column * length + first, LANES), caps[column], 0
            for label in range(len(ends)):
                a = b = c = d = e = f = filled(_ZERO, LANES)
                for row in range(start, ends[label]):
                    apart = smaller(magnitude(own - places[column, row]), cap)
                    weight = larger(load(nearness, row * LANES, LANES) - apart * slope, _FAINT)
                    weight = weight * weight
                    weight = weight * weight
                    a = a + weight
                    weight = weight * weight + _TINY
                    b = b + weight
                    weight = weight * weight + _TINY
                    c = c + weight
                    weight = weight * weight + _TINY
                    d = d + weight
                    weight = weight * weight + _TINY
                    e = e + weight
                    f = f + (weight * weight + _TINY)
                start, at = ends[label], number * REACHES * stride + label * length + first
                member = load(voters.members, label * length + first, LANES)
                whole = member * voters.stand_ins[label] + _ONE
                for reach, total in enumerate((a, b, c, d, e, f)):
                    store(votes, at + reach * stride, total * whole)


@inline
def _approach(voters: Voters, columns: Array, slope: np.float32, first: int, near: Array) -> None:
    """1 less the scaled distance from each row to the rows from `first` on; 0 to itself."""
    places, rows = voters.places, voters.ends[-1]
    for row in range(rows):
        store(near, row * LANES, filled(_ONE, LANES))
    for row in range(first, min(first + LANES, rows)):
        near[row * LANES + row - first] = 0
    for column in columns:
        own, cap = load(places, column * places.shape[1] + first, LANES), voters.caps[column]
        for row in range(rows):
            apart = smaller(magnitude(own - places[column, row]), cap)
            store(near, row * LANES, load(near, row * LANES, LANES) - apart * slope)


@kernel
def tally(voters: Voters, votes: Array, forecast: Array, odds: Array) -> None:
    """Multiply into `odds[subset, ballot, fold]` how much likelier than a guess each ballot makes
    each row's own class.

    A reach with few rows in it leans on the next wider one, so sparse regions are not left to luck.
    """
    count, _, classes, length = votes.shape
    stride, rows = classes * length, np.float32(voters.ends[-1])
    for number in range(count):
        for first in range(0, length, LANES):
            at = number * REACHES * stride + first
            padding = load(voters.members, stride + first, LANES)
            total = filled(_ZERO, LANES)
            for label in range(classes):
                store(forecast, label * LANES, filled(_ONE, LANES))
                total = total + load(votes, at + label * length, LANES)
            for reach in range(REACHES - 1):
                squares = filled(_ZERO, LANES)
                for label in range(classes):
                    squares = squares + load(votes, at + stride + label * length, LANES)
                heard = smaller(total * total / squares, rows)  # the effective number of rows
                trust = heard / (heard + _GUESSES)
                per_vote = trust / total
                own_1 = own_2 = own_4 = all_2 = all_4 = filled(_ZERO, LANES)
                for label in range(classes):
                    share = voters.shares[label]
                    member = load(voters.members, label * length + first, LANES)
                    ratio = load(votes, at + label * length, LANES) * per_vote * (_ONE / share)
                    ratio = ratio + load(forecast, label * LANES, LANES) * (_ONE - trust)
                    store(forecast, label * LANES, ratio)
                    own_1 = own_1 + ratio * member
                    ratio = ratio * ratio
                    own_2, all_2 = own_2 + ratio * member, all_2 + ratio * share
                    ratio = ratio * ratio
                    own_4, all_4 = own_4 + ratio * member, all_4 + ratio * share
                for power, ratio in enumerate((own_1, own_2 / all_2, own_4 / all_4)):
                    ballot = number * BALLOTS + reach * SHARPNESSES + power
                    to = ballot * odds.shape[2] + first // (FOLDED * LANES) * LANES
                    doubted = (ratio + padding) * (_ONE - DOUBT) + DOUBT
                    store(odds, to, load(odds, to, LANES) * doubted)
                at, total = at + stride, squares
