"""One rule, as its reader sees it."""

from dataclasses import dataclass, field
from itertools import groupby
from typing import Any

from minreduct.support.display import shown
from minreduct.support.names import Name


@dataclass(frozen=True)
class Condition:
    """One test of a cell, such as `glucose > 126.5`, or a rule's conclusion.

    Examples
    --------
    >>> import pandas as pd
    >>> import minreduct as mr
    >>> frame = pd.DataFrame({"sky": ["sun", "rain"], "play": ["yes", "no"]})
    >>> mr.Problem(frame).rules()[0].conditions
    (Condition(attribute='sky', operator='=', value='sun', end=None),)
    """

    attribute: Name
    operator: str
    """`=`, `>=`, `>`, `<=`, `<`, or `!=` before a missing cell. Ordered labels compare by rank."""
    value: Any
    """None for a missing cell, where the model takes that as a value. A cut between two times is
    text, and so is a class that is a range."""
    text: str = field(compare=False, repr=False)
    """The value as a report shows it."""
    end: str | None = None
    """`low` or `high`, where the condition is on one end of an interval."""
    words: str | None = field(default=None, compare=False, repr=False)
    """The whole condition, where the operator and the text would read badly."""

    @property
    def subject(self) -> str:
        return f"{self.end} end of {self.attribute}" if self.end else str(self.attribute)

    def to_dict(self) -> dict[str, Any]:
        return {key: value for key, value in vars(self).items() if key != "words"}

    def __str__(self) -> str:
        return self.words or f"{self.subject} {self.operator} {self.text}"


@dataclass(frozen=True)
class Rule:
    """If a row meets all `conditions`, then the `conclusion`.

    Examples
    --------
    >>> import pandas as pd
    >>> import minreduct as mr
    >>> frame = pd.DataFrame({"sky": ["sun", "sun", "rain"], "play": ["yes", "yes", "no"]})
    >>> mr.Problem(frame).rules()[0]
    <Rule: if sky = sun then play = yes; support 2, confidence 1.000>
    """

    conditions: tuple[Condition, ...]
    conclusion: Condition
    support: int
    """The rows that meet the conditions and the conclusion."""
    confidence: float
    """Their share among the rows that meet the conditions."""

    @property
    def premise(self) -> str:
        """The conditions in words; two bounds on one thing become a range."""
        parts: list[str] = []
        for _, group in groupby(self.conditions, lambda one: (one.attribute, one.end)):
            first, *more = group
            if not more or not first.operator.startswith(">"):
                parts += map(str, (first, *more))
            elif first.value == more[0].value:
                parts.append(f"{first.subject} = {first.text}")
            else:
                parts.append(f"{first.text} {first.operator.replace('>', '<')} {more[0]}")
        return " and ".join(parts) or "anything"

    def to_dict(self) -> dict[str, Any]:
        return {
            "conditions": [condition.to_dict() for condition in self.conditions],
            "conclusion": self.conclusion.to_dict(),
            "support": self.support,
            "confidence": self.confidence,
            "text": str(self),
        }

    def __str__(self) -> str:
        return shown(f"if {self.premise} then {self.conclusion}")

    def __repr__(self) -> str:
        return f"<Rule: {self}; support {self.support:,}, confidence {self.confidence:.3f}>"
