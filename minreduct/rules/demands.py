"""What a user asks of every rule."""

from dataclasses import dataclass
from numbers import Integral, Real

from minreduct.errors import MinreductError


@dataclass(frozen=True)
class Demands:
    min_confidence: float | None = None
    min_support: int = 1

    def __post_init__(self) -> None:
        confidence, support = self.min_confidence, self.min_support
        if confidence is not None and not (isinstance(confidence, Real) and 0 < confidence <= 1):
            raise MinreductError(
                "min_confidence (--min-confidence) must be a share above 0 and at most 1, such as "
                f"0.9, not {confidence!r}."
            )
        if not isinstance(support, Integral) or support < 1:
            raise MinreductError(
                "min_support (--min-support) must be a whole number of rows from 1 up, "
                f"not {support!r}."
            )
