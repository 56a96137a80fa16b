"""What the search for a partial cover may ask about a measure."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Hashable, Sequence
from typing import Any, NamedTuple, Protocol

from minreduct.support.bits import Array, Indices, Mask


class Levels(Protocol):
    """What is left to tell apart at each depth of one path down the search tree.

    It is a named tuple of arrays, whose methods are compiled into the search. Attributes go by
    their place in the relaxation's `order`. Each loss is a lower bound, and need be counted only
    until it passes `limit`.
    """

    @property
    def work(self) -> Array:
        """One number, which every method raises by about the nanoseconds that it takes."""

    def take(self, depth: int, place: int) -> bool:
        """Fill the next level. False if the attribute is known to change nothing."""

    def loss_with(self, depth: int, place: int, limit: float) -> float:
        """The loss with one attribute more."""

    def loss_with_rest(self, depth: int, place: int, picks: int, limit: float) -> float:
        """The loss with any `picks` attributes more, from this place on."""

    def screen(self, depth: int, place: int, hopeful: Array, limit: float) -> bool:
        """Clear the flags of later attributes that lose too much beside this one. Any left?"""


class Relaxation(ABC):
    """A measure in a form that is quick to bound, once the kept attributes are taken."""

    order: Indices
    """The attributes that are open to choice, the strongest for their cost first."""
    walk: Callable[..., tuple[int, int]]
    """`walk_on`, compiled for its levels."""

    @abstractmethod
    def levels(self, depth: int) -> Levels:
        """Room for one thread to go that deep, with the first level filled."""

    @abstractmethod
    def judge(self, chosen: Mask) -> tuple[float, Any]:
        """A candidate's true loss, and what `learn` needs in order to see all of it."""

    def learn(self, lessons: Sequence[Any]) -> bool:
        """Tighten the bounds, while no search is reading them. Did anything change?"""
        return False


class SoftRows(NamedTuple):
    """Constraints that may be broken at a price.

    Each asks that the chosen attributes' `shares` and its `excuses` add up to its `needs`. An
    excuse is a variable, known by a number, that brings up to `NEED`, and then costs its weight.
    """

    shares: Array
    needs: Array
    excuses: Array
    """One or two for each constraint."""
    weights: Array
    graded: bool = False
    """An excuse may be used in part."""


class Measure(ABC):
    """How much a candidate loses. Adding an attribute never adds to that. It is picklable."""

    effort: int
    """About how many nanoseconds one loss takes."""
    floor: float = 0
    """The loss of all attributes."""
    tolerance: float = 0
    """Losses this close are equal. With none, they are whole numbers."""

    @abstractmethod
    def loss(self, chosen: Mask) -> float: ...

    @abstractmethod
    def losses(self, chosen: Mask, attributes: Indices) -> Array:
        """The loss with each of some attributes added."""

    @abstractmethod
    def likeness(self, attribute: int) -> Hashable:
        """Equal for attributes of which one is as good as all. None if it tells nothing apart."""

    @abstractmethod
    def relaxation(self, kept: Mask, attributes: Indices, costs: Array, slack: float) -> Relaxation:
        """It is true at any limit, and made to be strong at limits up to `slack`."""

    @abstractmethod
    def soft_rows(self, chosen: Mask) -> SoftRows:
        """Some that the candidate breaks. Any candidate's excuses cost no more than its loss."""
