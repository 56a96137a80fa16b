"""The exact solver's local search as a method of its own, since papers compare with such."""

from minreduct.cover.bounds import Bounds
from minreduct.cover.tabu.local_search import LocalSearch
from minreduct.errors import MinreductError

_PATIENCE = 200_000_000
"""Steps without a gain before it gives up. A step is meant to take about a nanosecond."""
_LEAST_VERDICTS = 50
"""So that it gets somewhere on a table where each verdict is dear. Both are chosen figures."""


def search_locally(bounds: Bounds) -> None:
    """Shorten a greedy reduct by tabu search, for as long as that keeps paying.

    Steps are counted, so the answer is the same on every run that the time limit does not end.
    """
    cover = bounds.cover
    if not cover.monotone:
        raise MinreductError("The local search needs discernibility sets, and this model has none.")
    bounds.complete(cover.kept)
    # A reduct that holds more than the forced attributes shows that they are not enough.
    bounds.prove(cover.cost(bounds.forced()) + cover.cheapest)
    if bounds.closed:
        return
    search, before = LocalSearch(bounds), None
    while bounds.upper != before:
        before = bounds.upper
        search.run(max(_PATIENCE, _LEAST_VERDICTS * cover.oracle.effort))
