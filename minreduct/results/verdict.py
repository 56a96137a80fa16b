"""The judgement of a set of attributes."""

from collections.abc import Callable, Iterator
from typing import Any

import numpy as np
import pandas as pd

from minreduct.formulation.formulation import Formulation
from minreduct.formulation.terms import Names
from minreduct.results.reduct import Reduct
from minreduct.support.bits import toggled
from minreduct.support.display import Grid, Headline, Page, joined, share
from minreduct.support.names import Name, as_tuple, counted
from minreduct.support.runtime import lazy


class Verdict:
    """What `check` finds. Beyond `sufficient`, each finding is worked out when first read.

    Examples
    --------
    >>> problem = mr.Problem({"a": [0, 0, 1], "b": [0, 1, 1], "c": [0, 1, 2], "d": [0, 1, 2]})
    >>> verdict = problem.check(["a"])
    >>> verdict.sufficient, verdict.witness
    (False, (0, 1))
    """

    def __init__(
        self, formulation: Formulation, attributes: Names, solve: Callable[[], Reduct]
    ) -> None:
        terms, attributes = formulation.terms, as_tuple(attributes)
        chosen, asked = terms.mask(attributes), formulation.asked_terms
        self._named = asked.mask(attributes)
        self._set_aside = asked.named(self._named & asked.mask(terms.set_aside))
        self._formulation, self._chosen, self._solve = formulation, chosen, solve
        self.attributes = asked.named(self._named)
        self.sufficient = formulation.oracle.sufficient(chosen)
        """The attributes keep the criterion as all attributes do."""
        if self.sufficient:
            formulation.remember(chosen)

    def __repr__(self) -> str:
        if not self.sufficient:
            return f"<Verdict: not sufficient; witness {self.witness}>"
        if self.minimal:
            return "<Verdict: a reduct>"
        return f"<Verdict: sufficient, but each of {list(self.redundant)} is redundant>"

    def _repr_html_(self) -> str:
        return self.page()._repr_html_()

    def page(self, minimum: Reduct | None = None) -> Page:
        """The findings for reading, set against a `minimum` if one is given."""
        formulation, terms = self._formulation, self._formulation.terms
        rows = [("Checked", _summary(self.attributes))]
        if terms.priced:
            rows.append(("Cost", f"{self._cost:.15g}"))
        rows.append(("Quality", share(self.quality)))
        if formulation.table is not None and len(self.exceptions):
            rows.append(("Gives up", counted(len(self.exceptions), "row")))
        if not self.sufficient:
            title = "Not sufficient"
            rows.append(("Why", f"more is needed, since {formulation.obstacle(self._chosen)}"))
        elif self.minimal:
            title = "A reduct: sufficient, and none can be dropped"
        else:
            title = "Sufficient, but not a reduct"
            rows.append(("Redundant", f"{joined(self.redundant)} (any one can be dropped)"))
        for label, broken in (
            ("Lacks kept", terms.kept & ~self._chosen),
            ("Has excluded", self._chosen & ~terms.allowed),
        ):
            rows += [(label, joined(terms.named(broken)))] if broken.any() else []
        if self._set_aside:
            rows.append(("Set aside", f"{joined(self._set_aside)} (so no help here)"))
        if minimum is not None:
            gap = self.gap_to(minimum)
            rows.append(("Best", f"{_summary(minimum.attributes)} ({minimum.status})"))
            rows.append(("Gap", f"{gap:.15g}" + ("" if minimum.optimal else " or more")))
        return Page([Headline(title), Grid(rows, indent=2)])

    def to_dict(self) -> dict[str, Any]:
        """The findings that need no search."""
        return {
            "attributes": list(self.attributes),
            "sufficient": self.sufficient,
            "minimal": self.minimal,
            "redundant": list(self.redundant),
            "quality": self.quality,
            "exceptions": self.exceptions.tolist(),
            "witness": self.witness and list(self.witness),
        }

    @lazy
    def minimal(self) -> bool:
        """They are sufficient, and none can be dropped, kept ones aside."""
        return self.sufficient and not any(True for _ in self._spare())

    @lazy
    def redundant(self) -> tuple[Name, ...]:
        """Those that could each be dropped, though perhaps not all at once."""
        return tuple(self._spare())

    @lazy
    def quality(self) -> float:
        """Gamma under these attributes; for a bare collection, the share of sets that they hit."""
        return self._formulation.quality(self._chosen)

    @lazy
    def witness(self) -> tuple[Any, ...] | None:
        """Two rows that they leave together, by index label; for a collection, an unhit set."""
        return None if self.sufficient else self._formulation.witness(self._chosen)

    @lazy
    def exceptions(self) -> pd.Index:
        """The labels of the rows that they give up; for a collection, the sets that they miss."""
        return self._formulation.exceptions(self._chosen)

    @lazy
    def minimum(self) -> Reduct:
        """The exact solver's answer, to measure them against."""
        return self._solve()

    @property
    def gap(self) -> float | None:
        """How much more they cost than `minimum`; None if they are not sufficient."""
        return self.gap_to(self.minimum) if self.sufficient else None

    def gap_to(self, other: Reduct) -> float:
        """How much more they cost than another answer."""
        return round(self._cost - other.cost, 12)

    @property
    def _cost(self) -> float:
        return self._formulation.asked_terms.cost(self._named)

    def _spare(self) -> Iterator[Name]:
        formulation, chosen = self._formulation, self._chosen
        for place in np.flatnonzero(chosen & ~formulation.terms.kept & self.sufficient).tolist():
            if formulation.oracle.sufficient(toggled(chosen, place)):
                yield formulation.terms.names[place]
        yield from self._set_aside if self.sufficient else ()


def _summary(names: tuple[Name, ...]) -> str:
    return f"{counted(len(names), 'attribute')}: {joined(names)}" if names else "no attributes"
