"""What a model comes down to: for any set of attributes, which objects it leaves together."""

from abc import ABC, abstractmethod
from collections.abc import Sequence

import numpy as np

from minreduct.cover.enumeration.audit import Auditor
from minreduct.cover.oracle import Gain
from minreduct.relations.objects import Objects
from minreduct.relations.required_pairs import RequiredPairs
from minreduct.relations.spatial.boxes import Geometry
from minreduct.support.bits import Array, Indices, Mask, Words

Pairs = tuple[Indices, Indices]
NOBODY = -1


class Relation(ABC):
    """Attributes tell x from y when their `distances` sum to more than `threshold`.

    The neighbours of x are the objects that it is not told from.
    """

    objects: Objects
    geometry: Geometry
    effort: int
    """About how many nanoseconds `undiscerned_pairs` takes."""
    threshold = 0.5
    summed = False
    """Attributes can tell a pair apart together, when none of them does alone."""
    symmetric = True

    def reversed(self) -> "Relation":
        """The relation with x and y exchanged."""
        return self

    @abstractmethod
    def grouped(self, objects: Objects, group_of: Indices) -> "Relation":
        """The same relation, with each group of attributes as one.

        `objects` are the same ones, with a column for each group.
        """

    @abstractmethod
    def distances(self, xs: Indices, ys: Indices) -> Array:
        """For each pair and attribute, how far that attribute sets x from y."""

    @abstractmethod
    def neighbour_union(self, chosen: Mask, marks: Words) -> Words:
        """For each object, the OR of its neighbours' marks."""

    def extended_union(self, known: Words, marks: Words, changed: Indices) -> Words:
        """`neighbour_union` under all attributes, given what it was before some objects came or
        changed."""
        return self.neighbour_union(np.ones(len(self.objects.columns), np.bool_), marks)

    @abstractmethod
    def undiscerned_pairs(self, chosen: Mask, required: RequiredPairs, enough: int = 256) -> Pairs:
        """A few required pairs that are left together, the most alike first, if there are any.

        The search may stop once it has `enough` to choose from.
        """

    @abstractmethod
    def partners(self, chosen: Mask, required: RequiredPairs) -> Pairs:
        """For each object, one required pair left together that it is in, or `NOBODY` twice."""

    @abstractmethod
    def gains(self, chosen: Mask, required: RequiredPairs, weights: Indices) -> Sequence[Gain]:
        """For one more attribute: the weight of the objects it settles, and the pairs it parts."""

    @abstractmethod
    def granularity(self, attribute: int) -> int:
        """The sum, over the rows, of the sizes of their neighborhoods under one attribute."""

    @abstractmethod
    def helps(self, chosen: Mask, required: RequiredPairs, attribute: int) -> bool:
        """Whether the attribute widens any required pair that is left together."""

    @abstractmethod
    def conflicts(self, required: RequiredPairs) -> Indices:
        """For each object, the rows of its neighbours under all attributes that it forbids."""

    def auditor(self, required: RequiredPairs) -> Auditor | None:
        """A way to judge many candidates that is far quicker than asking about each."""
        return None

    def ranking(self) -> Indices:
        attributes = range(len(self.objects.columns))
        return np.argsort([self.granularity(attribute) for attribute in attributes], kind="stable")
