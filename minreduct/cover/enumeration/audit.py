"""Verdicts on many candidates at once."""

from collections.abc import Callable
from typing import NamedTuple

from minreduct.support.bits import Mask, Words


class Audit(NamedTuple):
    sufficient: Mask
    """The candidates that were found sufficient. Unless the audit is whole, others may be too."""
    sets: Words
    """Discernibility sets that some candidate misses; at least one, if any is insufficient."""
    whole: bool
    """Every candidate is sufficient once it is extended to meet `sets`."""
    effort: int
    """About how many nanoseconds the audit took: counted, not timed."""


Auditor = Callable[[Words], Audit]
"""Judges packed candidates, and gives the same audit however many threads it has."""
