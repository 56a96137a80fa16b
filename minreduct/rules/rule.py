"""One rule, as its reader sees it."""

from dataclasses import dataclass, field
from itertools import groupby
from typing import Any

from minreduct.support.display import shown
from minreduct.support.names import Name


@dataclass(frozen=True)
class Condition:
    attribute: Name
    operator: str
    """`=`, `>=` or `<=`. Ordered labels compare by their place in the order."""
    value: Any
    """None for a missing cell, where the model takes that as a value."""
    text: str = field(compare=False, repr=False)
    """The value as a report shows it."""
    end: str | None = None
    """`low` or `high`, where the condition is on one end of an interval."""

    @property
    def subject(self) -> str:
        return f"{self.end} end of {self.attribute}" if self.end else str(self.attribute)

    def __str__(self) -> str:
        return f"{self.subject} {self.operator} {self.text}"


@dataclass(frozen=True)
class Rule:
    conditions: tuple[Condition, ...]
    conclusion: Condition
    support: int
    """The rows that meet the conditions and the conclusion."""
    confidence: float
    """Their share among the rows that meet the conditions."""

    @property
    def premise(self) -> str:
        """The conditions in words; two bounds on one thing become a range."""
        parts = []
        for _, group in groupby(self.conditions, lambda one: (one.attribute, one.end)):
            first, *more = group
            if not more:
                parts.append(str(first))
            elif first.value == more[0].value:
                parts.append(f"{first.subject} = {first.text}")
            else:
                parts.append(f"{first.text} <= {more[0]}")
        return " and ".join(parts) or "anything"

    def __str__(self) -> str:
        return shown(f"if {self.premise} then {self.conclusion}")

    def __repr__(self) -> str:
        return f"<Rule: {self}; support {self.support:,}, confidence {self.confidence:.3f}>"
