"""The tolerance relation of set-valued tables."""

import re
from collections import Counter
from dataclasses import dataclass

import numpy as np

from minreduct.errors import LimitError, MinreductError
from minreduct.models.model import Model
from minreduct.relations.objects import Objects
from minreduct.relations.relation import Relation
from minreduct.relations.spatial.boxes import Axis, Geometry
from minreduct.relations.tolerance import Tolerance
from minreduct.support.names import one_of
from minreduct.support.runtime import checkpoint
from minreduct.table import Column, Kind, Table
from minreduct.table.parsing import cells

States = frozenset[str]

_MOST_SPANS = 1 << 28
"""Axes times objects: 2 GiB of spans."""
_USUAL_SEPARATORS = re.compile(r"[/|;&]")
_MOST_STATES = 12
"""With more, text that holds a separator is likelier to be dates, paths or sentences."""


@dataclass(frozen=True)
class SetValued(Model):
    """A cell is a set of possible states. A missing cell tells nothing apart.

    Parameters
    ----------
    separator : str, default "/"
        What stands between a cell's states; `""` makes each character one. In memory, a cell may
        also be a set or a list.
    alike : {"overlap", "equal"}, default "overlap"
        With `"overlap"`, an attribute tells two rows apart when their sets are disjoint. With
        `"equal"`, it does when they differ, so that the genotype `0/1` is `1/0`.

    Examples
    --------
    >>> birds = {"bill": ["red/black", "black"], "legs": ["pink", "grey"], "bird": ["a", "b"]}
    >>> mr.Problem(birds, mr.SetValued()).solve().attributes
    ('legs',)
    """

    separator: str = "/"
    alike: str = "overlap"

    finer = "alike='equal'"

    def __post_init__(self) -> None:
        if not isinstance(self.separator, str):
            raise MinreductError(f"The separator of states must be text, not {self.separator!r}.")
        one_of(self.alike, ("overlap", "equal"), "way for sets to be alike")

    @property
    def name(self) -> str:
        return "set_valued"

    def settings(self) -> dict[str, object]:
        return {"separator": self.separator, "alike": self.alike}

    def relation(self, table: Table, objects: Objects) -> Relation:
        axes, room = [], _MOST_SPANS // max(len(objects), 1)
        for column in table.columns:
            checkpoint()
            sets = self.states(column)
            axes.append(_by_equality(sets) if self.alike == "equal" else _by_overlap(sets, room))
            room -= len(axes[-1]) - 1
        return Tolerance(objects, Geometry.of(objects, axes))

    def states(self, column: Column) -> list[States]:
        """The set that each of a column's levels stands for."""
        texts = [column.text(code) for code in range(len(column.levels))]
        if column.kind is Kind.NUMBER and not column.nominal:
            _check_spelling(column, texts, self.separator)
        bracketed = map(cells.members, texts)
        return [
            _split(text, self.separator) if states is None else states
            for text, states in zip(texts, bracketed, strict=True)
        ]


def _split(text: str, separator: str) -> States:
    parts = text.split(separator) if separator else text
    return frozenset(filter(None, map(str.strip, parts)))


def _check_spelling(column: Column, texts: list[str], separator: str) -> None:
    """As numbers, `01` and `1` are the same, and so are `1,2` and `1,20`."""
    fractions = any("." in text for text in texts)
    if (fractions and separator in ("", ",", ".")) or (column.padded and not separator):
        raise MinreductError(
            f"Column {column.name!r} was read as numbers, which can lose states: 01 becomes 1. "
            "Name it as nominal (--nominal), to keep its spelling."
        )


def _by_equality(sets: list[States]) -> list[Axis]:
    numbers: dict[States, int] = {}
    points = [numbers.setdefault(states, len(numbers)) for states in sets]
    return [
        _spans(
            [(point, point) if states else None for point, states in zip(points, sets, strict=True)]
        )
    ]


def _by_overlap(sets: list[States], most: int) -> list[Axis]:
    """Axes such that two sets are disjoint exactly when their spans miss each other on one.

    On the first, a set spans its states in order, which is exact unless it skips some. Each set
    that does may need one more axis, with its subsets at one end and what it misses at the other.
    """
    ranks = {state: rank for rank, state in enumerate(sorted(set().union(*sets)))}
    members = [[ranks[state] for state in states] for states in sets]
    axes = [_spans([(min(held), max(held)) if held else None for held in members])]
    holders: list[list[int]] = [[] for _ in ranks]
    for level, held in enumerate(members):
        for rank in held:
            holders[rank].append(level)
    sizes = np.array([len(held) for held in members])
    for level, held in sorted(enumerate(members), key=lambda item: -len(item[1])):
        if not held or max(held) - min(held) < len(held):
            continue
        checkpoint()
        shared = np.bincount(np.concatenate([holders[rank] for rank in held]), None, len(sets))
        within, disjoint = (shared == sizes) & (sizes > 0), (shared == 0) & (sizes > 0)
        untold = disjoint.copy()
        for axis in axes:
            untold &= (axis.lo <= axis.hi[level]) & (axis.hi >= axis.lo[level])
        if untold.any():
            axes.append(Axis(disjoint * 1.0, ~within * 1.0))
        if len(axes) > most:
            raise LimitError("There are too many different sets of states for so many rows.")
    return axes


def _spans(ends: list[tuple[int, int] | None]) -> Axis:
    """An empty set is a missing cell."""
    lo, hi = np.array([pair or (-np.inf, np.inf) for pair in ends]).reshape(-1, 2).T
    return Axis(lo, hi)


def set_valued_hint(table: Table) -> str:
    """A clause about the first column whose cells look like sets of states, if any does."""
    for column in table.columns:
        if column.kind is not Kind.TEXT or len(column.levels) > _MOST_STATES**2:
            continue
        texts = column.levels.tolist()
        if bracketed := [text for text in texts if text[:1] == "{" and cells.members(text)]:
            return (
                f"cells such as {bracketed[0]} in {column.name} count as plain labels: if they are "
                "sets of states, use SetValued() (--model set_valued)"
            )
        if not (found := _USUAL_SEPARATORS.search("".join(texts))):
            continue
        sets = [_split(text, found[0]) for text in texts]
        times = Counter(state for states in sets for state in states)
        shared = [len(states) > 1 and min(map(times.__getitem__, states)) > 1 for states in sets]
        if any(shared) and len(times) <= _MOST_STATES:
            genotypes = all(text.count(found[0]) == 1 for text in texts)
            python, flags = (", alike='equal'", " --alike equal") if genotypes else ("", "")
            return (
                f"cells such as {texts[shared.index(True)]!r} in {column.name} count as plain "
                f"labels: if they are {'unordered genotypes' if genotypes else 'sets of states'}, "
                f"use SetValued({found[0]!r}{python}) (--set-separator {found[0]!r}{flags})"
            )
    return ""
