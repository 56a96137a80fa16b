"""A problem's options, described once for Python, the selector, studies and the command."""

from collections.abc import Iterable, Mapping
from copy import copy
from dataclasses import dataclass, fields
from numbers import Integral, Real
from typing import Any

from minreduct.criteria import Criterion, Granularity, PositiveRegion, named_criterion
from minreduct.errors import MinreductError
from minreduct.formulation.terms import Names
from minreduct.models import Model, named_model
from minreduct.support.names import as_tuple
from minreduct.table import Table


@dataclass(frozen=True)
class ProblemOptions:
    """What the user asked for, as `Problem` documents it. None leaves a choice to us."""

    model: Model | str = "auto"
    preserve: Criterion | str | None = None
    classes: Iterable[Any] | None = None
    quality: float | None = None
    keep: Names = ()
    exclude: Names = ()
    costs: Mapping[Any, float] | None = None
    redundancy: int = 1
    groups: Mapping[Any, Names] | None = None

    def __post_init__(self) -> None:
        quality = self.quality
        if quality is not None and not (isinstance(quality, Real) and 0 < quality <= 1):
            raise MinreductError(f"quality must be above 0 and at most 1, not {quality!r}.")
        redundancy, groups = self.redundancy, self.groups
        if isinstance(redundancy, bool) or not (
            isinstance(redundancy, Integral) and redundancy > 0
        ):
            raise MinreductError(
                f"redundancy must be a whole number from 1 up, not {redundancy!r}."
            )
        if redundancy > 1 and quality not in (None, 1):
            raise MinreductError(
                "redundancy guards every required pair, so it can't go with a quality below 1."
            )
        if groups is not None and not isinstance(groups, Mapping):
            raise MinreductError("groups must map each group's name to its columns.")
        # Copies, so that neither a spent iterator nor a later edit can change the problem.
        copies = {
            "model": named_model(self.model) or "auto",
            "classes": None if self.classes is None else as_tuple(self.classes),
            "keep": as_tuple(self.keep),
            "exclude": as_tuple(self.exclude),
            "costs": copy(self.costs),
            "redundancy": int(redundancy),
            "groups": groups and {name: as_tuple(columns) for name, columns in groups.items()},
        }
        vars(self).update(copies)
        if self.classes == ():
            raise MinreductError("classes is empty. Name some, or leave it out to keep them all.")

    @property
    def named_model(self) -> Model | None:
        return named_model(self.model)

    @property
    def leaves_criterion_open(self) -> bool:
        return (self.model, self.preserve, self.classes) == ("auto", None, None)

    def criterion(self, table: Table) -> Criterion:
        """The one asked for, or else the usual one for such a table."""
        usual = Granularity() if table.target is None else PositiveRegion()
        criterion = usual if self.preserve is None else named_criterion(self.preserve)
        if self.classes is not None:
            if table.target is None:
                raise MinreductError("With classes, the table must have a decision.")
            criterion = criterion.for_classes(as_tuple(self.classes))
        criterion.check(table, self.named_model, self.quality or 1)
        return criterion


PROBLEM_OPTIONS = tuple(field.name for field in fields(ProblemOptions))
