"""The best attributes of each size, by any measure, as a data frame."""

from collections.abc import Iterable
from numbers import Integral
from typing import Any

import numpy as np
import pandas as pd

from minreduct.auto.scattering import repeated_ids
from minreduct.criteria import CRITERIA, Criterion, named_criterion
from minreduct.errors import MinreductError
from minreduct.formulation.of_table import TableFormulation
from minreduct.formulation.terms import Terms
from minreduct.methods.best_subsets import BestSubset, SubsetsInterrupted, best_subsets
from minreduct.methods.predicting import score_of
from minreduct.prediction.best_columns import Best, Search
from minreduct.support.bits import Mask, mask_of
from minreduct.support.names import counted, listing, one_of
from minreduct.support.overtime import overtime
from minreduct.support.runtime import OutOfTime, Run

PREDICTION = "prediction"


class FrontierInterrupted(KeyboardInterrupt):
    """Ctrl-C stopped the search. `best` is the frontier as far as it got."""

    def __init__(self, best: pd.DataFrame) -> None:
        super().__init__("the frontier so far is in this exception's .best")
        self.best = best


def frontier(
    formulation: TableFormulation,
    max_size: int = 8,
    measure: Criterion | str | None = None,
    time_limit: float | None = 60,
    n_jobs: int = -1,
) -> pd.DataFrame:
    """See `Problem.frontier`."""
    if isinstance(max_size, bool) or not (isinstance(max_size, Integral) and max_size > 0):
        raise MinreductError(f"max_size must be a whole number from 1 up, not {max_size!r}.")
    terms, options = formulation.asked_terms, formulation.options
    if terms.kept.sum() > max_size:
        kept = counted(int(terms.kept.sum()), "kept attribute")
        raise MinreductError(f"There is no room for {kept} in a size of {max_size}. Raise it.")
    if not terms.allowed.any():
        raise MinreductError("Every attribute is excluded. Exclude fewer.")
    if options.redundancy > 1:
        raise MinreductError("A frontier takes no redundancy. Leave it out, or use solve.")
    if measure is None and (options.model, options.preserve) == ("auto", None):
        measure = None if formulation.table.target is None else PREDICTION
    elif measure is not None and not isinstance(measure, Criterion):
        measure = one_of(measure, [PREDICTION, *CRITERIA], "measure")
    with Run.start(time_limit, n_jobs).active():
        if measure == PREDICTION:
            return _predicting(formulation, int(max_size))
        criterion = formulation.criterion if measure is None else named_criterion(measure)
        return _preserving(formulation, criterion, int(max_size))


def _preserving(formulation: TableFormulation, criterion: Criterion, max_size: int) -> pd.DataFrame:
    try:
        return _proved(best_subsets(formulation, criterion, max_size), formulation, criterion)
    except SubsetsInterrupted as stop:
        raise FrontierInterrupted(_proved(stop.best, formulation, criterion)) from None


def _proved(
    found: list[BestSubset], formulation: TableFormulation, criterion: Criterion
) -> pd.DataFrame:
    enough = next((one for one in found if one.sufficient), None)
    rows = [
        _record(formulation.terms, one.chosen, one.value)
        | {"bound": one.bound, "optimal": one.optimal, "enough": one is enough}
        for one in found
    ]
    why = formulation.choice.why
    notes = [f"Model: {formulation.system.model.name} ({why})."] if why else []
    frame = _frame(rows, formulation, criterion.name, notes)
    if not frame["optimal"].all():
        note = "The search was cut short. The bounds say how much better may exist."
        frame.attrs.update(cut_short=True, notes=(*frame.attrs["notes"], note))
    return frame


def _predicting(formulation: TableFormulation, max_size: int) -> pd.DataFrame:
    table, terms = formulation.table, formulation.asked_terms
    if table.target is None:
        raise MinreductError("Prediction needs a decision, and the table has none.")
    score = score_of(formulation, terms)
    # A repeated id lets a subject's rows vote for each other, and says nothing of a new subject.
    ids = [] if formulation.options.named_model else repeated_ids(table.columns)
    aside = terms.mask([one.name for one in ids if one.name in terms.names]) & ~terms.kept
    kept, free = np.flatnonzero(terms.kept), np.flatnonzero(terms.allowed & ~terms.kept & ~aside)
    search = Search(score, tuple(kept.tolist()), free.tolist(), terms.prices)
    found: list[Best] = []
    notes, facts = list(score.sample.notes), {"rows": len(score.sample), "cut_short": False}
    if aside.any():
        notes.append(f"Left out as repeated ids: {listing(terms.named(aside))}.")

    def record(best: Best) -> dict[str, Any]:
        return _record(terms, mask_of(list(best.subset), len(terms.names)), score.value(best.gain))

    def row(best: Best, enough: Best | None) -> dict[str, Any]:
        chance = score.value(search.by_chance(best.subset))
        return record(best) | {"chance": chance, "optimal": best.optimal, "enough": best is enough}

    def so_far() -> pd.DataFrame:
        enough = search.enough(found)
        frame = _frame([row(one, enough) for one in found], formulation, PREDICTION, notes)
        frame.attrs.update(facts)
        if terms.priced:
            frame.attrs["budgets"] = list(map(record, search.budgets()))
        return frame

    try:
        found.extend(search.sizes(max_size))
        if terms.priced:
            search.extend_budgets(max_size)
    except (OutOfTime, KeyboardInterrupt) as stop:
        cause = "The time limit" if isinstance(stop, OutOfTime) else "An interruption"
        notes.append(f"{cause} cut the search short, after {counted(len(found), 'size')}.")
        facts["cut_short"] = True
        with overtime():
            found.extend(search.hastily(max_size))
        if not found:
            raise
        if isinstance(stop, KeyboardInterrupt):
            raise FrontierInterrupted(so_far()) from None
    return so_far()


def _record(terms: Terms, chosen: Mask, value: float) -> dict[str, Any]:
    size, attributes = int(chosen.sum()), terms.named(chosen)
    return {"size": size, "attributes": attributes, "value": value, "cost": terms.cost(chosen)}


def _frame(
    rows: list[dict[str, Any]], formulation: TableFormulation, measure: str, notes: Iterable[str]
) -> pd.DataFrame:
    figures = ["value", "chance" if measure == PREDICTION else "bound", "cost"]
    frame = pd.DataFrame(rows, columns=["size", "attributes", *figures, "optimal", "enough"])
    frame = frame.astype({"optimal": bool, "enough": bool}).set_index("size")
    source = formulation.table.source
    sources = [str(source)] if source else []
    frame.attrs.update(measure=measure, notes=tuple(notes), cut_short=False, sources=sources)
    return frame
