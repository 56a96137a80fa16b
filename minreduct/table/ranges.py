"""The range of values that a bin stands for, in words."""

from dataclasses import dataclass


@dataclass(frozen=True)
class Range:
    """The ends are as a report shows them, and None where the range has no end."""

    low: str | None
    high: str | None
    holds_high: bool = True
    """A value on a cut belongs to the range below it, rather than to the one above."""

    def __str__(self) -> str:
        """As a cell: `<= 3`, `(3, 5]` or `> 5`."""
        if self.low is None and self.high is None:
            return "any"
        if self.low is None:
            return f"{'<=' if self.holds_high else '<'} {self.high}"
        if self.high is None:
            return f"{'>' if self.holds_high else '>='} {self.low}"
        return f"({self.low}, {self.high}]" if self.holds_high else f"[{self.low}, {self.high})"

    def about(self, subject: object) -> str:
        """As a condition: `dose <= 3`, `3 < dose <= 5` or `dose > 5`."""
        if self.low is None and self.high is None:
            return f"{subject} has any value"
        if self.low is None or self.high is None:
            return f"{subject} {self}"
        above, below = ("<", "<=") if self.holds_high else ("<=", "<")
        return f"{self.low} {above} {subject} {below} {self.high}"

    def through(self, last: "Range") -> "Range":
        """From the start of this range to the end of a later one."""
        return Range(self.low, last.high, self.holds_high)
