"""What a solver may ask about a problem."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Sequence
from typing import NamedTuple

import numpy as np

from minreduct.cover.constraints import CONSTRAINTS_PER_ANSWER, Constraints, unmet
from minreduct.cover.enumeration.audit import Auditor
from minreduct.cover.partial.measure import Measure
from minreduct.support.bits import Array, Indices, Mask, Words, mask_of, pack, unpack

Gain = Callable[[Indices], Array]
"""Scores some attributes; more is better."""


class ConstraintSource(ABC):
    """Says what an insufficient candidate lacks. Only monotone sufficiency has such a thing."""

    weighted = False
    """Its constraints are weighted rows rather than sets."""
    listing_effort: float = np.inf
    """About how many nanoseconds `collection` takes; infinite if it has no direct way."""

    @abstractmethod
    def missed(self, chosen: Mask) -> Constraints:
        """Some constraints that the candidate fails, strongest first; none if it is sufficient."""

    @property
    def auditor(self) -> Auditor | None:
        """A way to judge many candidates that is far quicker than asking about each."""
        return None

    def missed_sets(self, chosen: Mask) -> Words:
        """As `missed`, but always in the form of sets."""
        return self.missed(chosen)

    def collection(self, most: int | None = None) -> Words | None:
        """All minimal sets, smallest first, or None if they can be had only by asking.

        It may give up, with a `LimitError`, rather than build more than `most`.
        """
        return None


class Allowance(NamedTuple):
    """Sufficiency as a partial cover: the `measure` may lose up to `slack`."""

    measure: Measure
    slack: float
    strict: "Oracle"
    """One that allows no loss, and so accepts only what is sufficient."""


class Oracle(ABC):
    """Judges candidates, which are masks over `width` attributes. Oracles are picklable."""

    width: int
    effort: int
    """About how many nanoseconds one verdict takes. Work is rationed by this figure and never
    by the clock, so that every run takes the same path."""
    allowance: Allowance | None = None
    """Given if counting losses is a better way to search than collecting constraints."""

    @property
    @abstractmethod
    def source(self) -> ConstraintSource | None:
        """None if a superset of a sufficient candidate can be insufficient."""

    @abstractmethod
    def sufficient(self, chosen: Mask) -> bool: ...

    @abstractmethod
    def gains(self, chosen: Mask) -> Sequence[Gain]:
        """What adding an attribute would gain: the main measure, then those that break ties."""

    @abstractmethod
    def ranking(self) -> Indices:
        """The attributes, the most discerning on its own first."""

    @abstractmethod
    def helps(self, chosen: Mask, attribute: int) -> bool:
        """Whether the attribute does any of the work that the candidate leaves undone."""


class MonotoneOracle(Oracle, ConstraintSource):
    """An oracle that is its own source of constraints."""

    @property
    def source(self) -> ConstraintSource:
        return self


class Listed(MonotoneOracle):
    """The oracle of a minimal collection that is known in full."""

    listing_effort = 0

    def __init__(self, sets: Words, width: int) -> None:
        self.sets = sets
        self.width = width
        self.effort = 20_000 + sets.size

    def missed(self, chosen: Mask) -> Constraints:
        return unmet(self.sets, chosen, CONSTRAINTS_PER_ANSWER)

    def sufficient(self, chosen: Mask) -> bool:
        return len(unmet(self.sets, chosen, 1)) == 0

    def collection(self, most: int | None = None) -> Words:
        return self.sets

    def gains(self, chosen: Mask) -> Sequence[Gain]:
        return [unpack(unmet(self.sets, chosen), self.width).sum(axis=0).take]

    def ranking(self) -> Indices:
        return np.argsort(-unpack(self.sets, self.width).sum(axis=0), kind="stable")

    def helps(self, chosen: Mask, attribute: int) -> bool:
        return bool((unmet(self.sets, chosen) & pack(mask_of(attribute, self.width))).any())
