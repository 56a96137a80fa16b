"""The answer of a solver or a heuristic."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field
from typing import Any, NamedTuple

from minreduct.support.display import Headline, Page, joined
from minreduct.support.names import Name, counted


class Moment(NamedTuple):
    """The bounds on the least cost, some seconds into a search."""

    seconds: float
    lower: float
    upper: float


@dataclass(frozen=True)
class Reduct:
    """Attributes that were checked to be sufficient, and what is proved about them.

    Iterating gives their names.

    Examples
    --------
    >>> best = mr.Collection([{"a", "b"}, {"c"}], costs={"a": 5}).solve()
    >>> best.attributes, best.size, best.cost, best.lower_bound, best.optimal
    (('b', 'c'), 2, 2, 2, True)
    """

    attributes: tuple[Name, ...]
    """In column order."""
    cost: float
    """Their number, unless costs were given."""
    lower_bound: float
    """No reduct costs less than this."""
    optimal: bool
    """The proved bound meets the cost."""
    seconds: float = field(compare=False)
    method: str
    solver: str | None
    """The exact solver that worked last; None if the heuristic start was enough."""
    unpruned_size: int
    """What a heuristic took before redundant attributes were dropped."""
    columns: tuple[Name, ...] = ()
    """The table's columns that the attributes stand for; they differ only with groups."""
    model: str | None = None
    settings: Mapping[str, object] = field(default_factory=dict, hash=False)
    """The model's parameters."""
    preserve: str | None = None
    why: str = ""
    """The reason for the model and the criterion, where they were chosen automatically."""
    prefer: str | None = None
    """What it was chosen for, among the reducts of least or nearly least cost."""
    history: tuple[Moment, ...] = field(default=(), compare=False)

    @property
    def size(self) -> int:
        return len(self.attributes)

    @property
    def status(self) -> str:
        """`proved minimum`, or `best found, at least N needed`."""
        priced = self.cost != self.size
        least = f"{'a cost of ' * priced}at least {self.lower_bound:.15g} needed"
        found = f"chosen for {self.prefer}" if self.prefer else "best found"
        status = "proved minimum" if self.optimal else f"{found}, {least}"
        return f"cost {self.cost:.15g}, {status}" if priced else status

    def __iter__(self) -> Iterator[Name]:
        return iter(self.attributes)

    def __repr__(self) -> str:
        return (
            f"<Reduct: {counted(self.size, 'attribute')}, {self.status}: {list(self.attributes)}>"
        )

    def _repr_html_(self) -> str:
        title = Headline(f"{counted(self.size, 'attribute')}: {self.status}")
        model = f"Model: {self.model}. Preserves: {self.preserve}." if self.model else ""
        return Page([title, joined(self), model])._repr_html_()

    def to_dict(self) -> dict[str, Any]:
        return {
            "attributes": list(self.attributes),
            "columns": list(self.columns),
            "size": self.size,
            "cost": self.cost,
            "lower_bound": self.lower_bound,
            "optimal": self.optimal,
            "method": self.method,
            "solver": self.solver,
            "unpruned_size": self.unpruned_size,
            "model": self.model,
            "settings": dict(self.settings),
            "preserve": self.preserve,
            "why": self.why,
            "prefer": self.prefer,
            "seconds": self.seconds,
        }


class Interrupted(KeyboardInterrupt):
    """Ctrl-C stopped a search. It is a `KeyboardInterrupt`.

    Attributes
    ----------
    best : Reduct
        The best reduct so far; from `minimum_cuts`, the best `Cuts`.

    Examples
    --------
    >>> try:
    ...     best = mr.Collection([{"a"}]).solve(time_limit=None)
    ... except mr.Interrupted as stop:
    ...     best = stop.best
    """

    comparison: Any = None
    """If the search was part of `compare`, its table as far as it got."""

    def __init__(self, best: Reduct) -> None:
        super().__init__(f"the best so far is in this exception's .best: {best!r}")
        self.best = best
