"""Searching for the required pairs that some attributes leave together.

Each search first rules objects out by cheap means, then builds a tree of the rest and asks it.
"""

from collections.abc import Iterator
from dataclasses import replace

import numpy as np

from minreduct.relations.objects import Objects, first_alike
from minreduct.relations.relation import NOBODY, Pairs
from minreduct.relations.required_pairs import RequiredPairs
from minreduct.relations.spatial.boxes import Geometry
from minreduct.relations.spatial.equalities import in_conflicting_blocks
from minreduct.relations.spatial.grid import Grid
from minreduct.relations.spatial.products import bitmaps_fail, least_distances, tree_fails
from minreduct.relations.spatial.query import Query
from minreduct.relations.spatial.splitting import LEAF
from minreduct.relations.spatial.tiles import Tiles
from minreduct.relations.spatial.tree import build_tree
from minreduct.relations.spatial.tree_walk import SEATS
from minreduct.support.bits import Array, Indices, Mask, Words, mask_of
from minreduct.support.runtime import lazy

_MOST_GROUPS = 64
"""Each group of like marks takes a leaf or more, so very many would bloat a tree."""
_GROUPS_IN_AN_ORDER = 4
"""Under dominance, boxes rule out little and an object has many neighbours of its own class. With
three classes, grouping took a third off a solve; under the other models it lost time."""
_WORTH_GROUPING = 2 * LEAF
"""With fewer objects, even two groups would not each fill a leaf."""
_FIRST_ATTRIBUTES = 64
"""Of hundreds of attributes, so many tell nearly all objects apart in most tables."""
_MOST_SIFTING = 64
"""Axes beyond a candidate's that get bitmaps. With more, few pairs are ever sifted out."""
_FIRST_WAVE = 1024
"""Askers: four for each pair that is usually wanted."""


class PairSearch:
    """Each method looks only at the pairs `among` some objects, given in ascending order.

    In a symmetric geometry, all but `query` take a pair to be required both ways or not at all.
    """

    def __init__(self, objects: Objects, geometry: Geometry) -> None:
        self.objects, self.geometry = objects, geometry

    @lazy
    def grid(self) -> Grid:
        return Grid.of(self.geometry)

    @lazy
    def reverse(self) -> "PairSearch":
        return PairSearch(self.objects, self.geometry.reversed())

    @lazy
    def _equalities(self) -> Mask:
        """The attributes that tell apart any two objects with different values."""
        blurred = self.geometry.separation <= self.geometry.threshold
        return ~mask_of(self.geometry.owner[blurred], len(self.objects.columns))

    def suspects(self, chosen: Mask, required: RequiredPairs, among: Indices) -> Indices:
        """The unsettled objects, and whichever others are not quickly ruled out."""
        if len(among) > LEAF and (equalities := chosen & self._equalities).any():
            among = in_conflicting_blocks(self.objects, equalities, required, among)
        if len(among) and np.count_nonzero(chosen) > 4 * _FIRST_ATTRIBUTES:
            some = mask_of(np.flatnonzero(chosen)[:_FIRST_ATTRIBUTES], len(chosen))
            among = self.unsettled(some, required, among)
        geometry, axes = self.geometry, np.flatnonzero(chosen[self.geometry.owner])
        if bitmaps_fail(geometry, axes, among) and tree_fails(self.query(chosen, required, among)):
            least, _ = least_distances(geometry, axes, required, among)
            among = among[least <= geometry.threshold]
        return among

    def query(
        self, chosen: Mask, required: RequiredPairs, among: Indices, most_groups: int = 0
    ) -> Query:
        """If the marks make at most `most_groups`, like ones are kept together, so that whole
        nodes are wanted or not."""
        groups = None
        most_groups = max(most_groups, 0 if self.geometry.symmetric else _GROUPS_IN_AN_ORDER)
        if most_groups and len(among) > _WORTH_GROUPING:
            groups, among = _grouped(required.marks, among, most_groups)
        grid, taken = self.grid, chosen[self.geometry.owner]
        axes, others = (np.flatnonzero(grid.telling & part) for part in (taken, ~taken))
        by_bitmaps = required.sift and len(others) <= _MOST_SIFTING and grid.crisp.all()
        sifting = others if by_bitmaps else None
        tree = build_tree(self.geometry, grid, axes, among, required.marks, groups, sifting)
        return Query(self.geometry, grid, tree, required.forbidden, required.sift)

    def some(self, chosen: Mask, required: RequiredPairs, among: Indices, enough: int) -> Pairs:
        """Pairs from all over the table, found in growing waves until there are enough."""
        among = self.suspects(chosen, required, among)
        if len(among) == 0:
            return among, among
        query = self.query(chosen, required, among)
        members, found = query.tree.members, []
        # Whole packets take turns, in a scattered order.
        turn = (np.arange(len(members)) // SEATS * 37 % 64).astype(np.uint8)
        slots = np.argsort(turn, kind="stable")
        start, count = 0, 0
        while start < len(members) and count < enough:
            wave = np.sort(slots[start : 4 * start + _FIRST_WAVE])
            xs = members[wave]
            ys = query.first(xs, wave if self.geometry.symmetric else None)
            hit = np.flatnonzero(ys != NOBODY)
            found.append([xs[hit], ys[hit]])
            start, count = start + len(xs), count + len(hit)
        xs, ys = np.concatenate(found, axis=1)
        return xs, ys

    def partners(self, chosen: Mask, required: RequiredPairs, among: Indices) -> Pairs:
        """For each object of the table, one pair that it is in, or `NOBODY` twice."""
        xs, ys = np.full((2, len(self.objects)), NOBODY)
        among = self.suspects(chosen, required, among)
        if len(among) == 0:
            return xs, ys
        query = self.query(chosen, required, among)
        members = query.tree.members
        ys[members] = query.first(members)
        xs[ys != NOBODY] = np.flatnonzero(ys != NOBODY)
        if not self.geometry.symmetric:
            rest = members[ys[members] == NOBODY]
            xs[rest] = self.reverse.query(chosen, required.mirrored(), among).first(rest)
            ys[rest] = np.where(xs[rest] == NOBODY, NOBODY, rest)
        return xs, ys

    def unsettled(self, chosen: Mask, required: RequiredPairs, among: Indices) -> Indices:
        return np.flatnonzero(self.partners(chosen, required, among)[0] != NOBODY)

    def count(self, chosen: Mask, required: RequiredPairs, among: Indices) -> int:
        """The ordered pairs, unsifted. With like marks together, whole nodes count at once."""
        query = self.query(chosen, replace(required, sift=False), among, _MOST_GROUPS)
        return int(query.count(query.tree.members).sum())

    def all(
        self, chosen: Mask, required: RequiredPairs, among: Indices, batch: int
    ) -> Iterator[Pairs]:
        for tiles in Tiles.of(self.query(chosen, required, among)):
            yield from tiles.pairs(batch)


def _grouped(marks: Words, among: Indices, most: int) -> tuple[Array | None, Indices]:
    """A group for each of the table's objects, and some objects by group; unless there is only
    one group among them, or too many."""
    first = first_alike(marks.take(among, axis=0).T)
    heads = np.flatnonzero(first == np.arange(len(among)))
    if not 1 < len(heads) <= most:
        return None, among
    numbers = np.zeros(len(among), np.uint8)  # which NumPy sorts in one pass
    numbers[heads] = np.arange(len(heads))
    numbers, groups = numbers.take(first), np.zeros(len(marks), np.int32)
    groups[among] = numbers
    return groups, among[np.argsort(numbers, kind="stable")]
