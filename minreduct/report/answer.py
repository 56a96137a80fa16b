"""Putting a report together. What can't be had within the time limit is left out, and said."""

from collections.abc import Iterator, Mapping
from contextlib import suppress
from typing import Any

from minreduct.formulation.formulation import Formulation
from minreduct.formulation.of_sets import SetsFormulation
from minreduct.formulation.of_table import TableFormulation
from minreduct.formulation.terms import Terms
from minreduct.report import automatic, cautions, overview
from minreduct.report.estimate import estimate
from minreduct.results.reduct import Reduct
from minreduct.support.display import Block, Grid, Headline, Page, joined
from minreduct.support.names import Name, counted, listing
from minreduct.support.runtime import OutOfTime

_LONGEST_COLUMN = 40
"""More attributes than this run on as a paragraph."""


class Report(Page):
    """An answer, with what its reader should know. `Problem.report` makes one.

    `str` gives text, a notebook shows HTML, and `to_dict` gives the same as data.

    Examples
    --------
    >>> doses = [n / 10 for n in range(100)]
    >>> problem = mr.Problem({"dose": doses, "well": [dose > 6 for dose in doses]})
    >>> report = problem.report(problem.solve())
    >>> report.to_dict()["cuts"]
    {'dose': [6.05]}
    """

    def __init__(self, blocks: list[Block], data: dict[str, Any]) -> None:
        super().__init__(blocks)
        self._data = data

    def to_dict(self) -> dict[str, Any]:
        """The answer's `to_dict()`, and the report's findings; None where time ran out."""
        return dict(self._data)


def table_report(formulation: TableFormulation, best: Reduct, explain: bool) -> Report:
    table, chosen = formulation.system.table, formulation.terms.mask(best)
    lead, quality, reasons = [], None, None
    rows = overview.opening(formulation)
    with suppress(OutOfTime):
        lead += cautions.small_region(formulation)
        quality = formulation.quality(chosen)
        if table.target is not None and table.attributes:
            rows.append(("Gamma", overview.gamma_line(formulation, quality)))
    core = _core(formulation)
    with suppress(OutOfTime):
        reasons = list(overview.evidence(formulation, chosen)) if explain else None
        lead += cautions.blocking_rows(formulation) if lead else []
    remarks = [*cautions.nearly_unique(formulation, best), *cautions.lone_classes(table)]
    with suppress(OutOfTime):
        remarks += cautions.no_key(formulation)
        remarks += formulation.remarks(chosen)
    if not best.size:
        remarks.append(cautions.why_empty(formulation))
    remarks += automatic.proof(formulation, best)
    found = None
    try:
        found = estimate(formulation, best) if best.size else None
    except OutOfTime:
        remarks.append("There was no time left for an estimate on new rows.")
    outlook = [automatic.new_rows(formulation, found)] if found else []
    outlook += automatic.shorter_list(formulation, best)
    if quality is None or (explain and reasons is None):
        remarks.append(
            f"There was no time left for {'gamma' if quality is None else 'the reasons'}."
        )
    blocks = [
        *([Headline(lead[0]), *lead[1:], ""] if lead else []),
        Grid([*rows, *_exclusions(formulation.asked_terms)]),
        *_answer(formulation, best, core, remarks, automatic.thresholds(formulation)),
        *(block for paragraph in outlook for block in ("", paragraph)),
        *_reasons(reasons or [], table.decision),
    ]
    data = _data(formulation, best, core) | automatic.findings(formulation, found)
    data.update(rows=len(table), quality=quality, notes=[*lead, *table.notes, *remarks, *outlook])
    if explain:
        data["reasons"] = reasons
    return Report(blocks, data)


def collection_report(formulation: SetsFormulation, best: Reduct) -> Report:
    sets = len(formulation.sets)
    core = _core(formulation)
    size = (
        f"{counted(sets, 'minimal set')} over {counted(len(formulation.terms.names), 'attribute')}"
    )
    remarks = [] if best.size else ["No attribute is needed, because there is no set to meet."]
    blocks = [
        Grid([("Sets", size), *_exclusions(formulation.terms)]),
        *_answer(formulation, best, core, remarks, {}),
    ]
    return Report(blocks, _data(formulation, best, core) | {"sets": sets, "notes": remarks})


def _core(formulation: Formulation) -> tuple[Name, ...] | None:
    with suppress(OutOfTime):
        return formulation.terms.named(formulation.core()) if formulation.has_sets else None
    return None


def _data(formulation: Formulation, best: Reduct, core: tuple[Name, ...] | None) -> dict[str, Any]:
    kept = formulation.terms.named(formulation.terms.kept)
    return best.to_dict() | {"core": None if core is None else list(core), "kept": list(kept)}


def _exclusions(terms: Terms) -> list[tuple[str, str]]:
    excluded = terms.named(~terms.allowed)
    return [("Excluded", listing(excluded))] if excluded else []


def _answer(
    formulation: Formulation,
    best: Reduct,
    core: tuple[Name, ...] | None,
    remarks: list[str],
    thresholds: Mapping[Name, str],
) -> Iterator[Block]:
    terms = formulation.terms
    how = "" if best.method == "exact" else f" ({best.method} heuristic)"
    yield ""
    total = counted(len(terms.names) + len(terms.set_aside), "attribute")
    status = best.status + how if terms.names or not terms.set_aside else "nothing beats chance"
    yield Headline(f"{best.size:,} of {total}: {status}")
    groups = {"core": set(core or ()), "kept": set(terms.named(terms.kept))}
    prices = dict(zip(terms.names, terms.prices, strict=True))
    marks = {name: ", ".join(mark for mark in groups if name in groups[mark]) for name in best}
    rows = [
        (
            name,
            *([f"cost {prices[name]:.15g}"] if terms.priced else []),
            *([marks[name]] if any(marks.values()) else []),
            *([thresholds.get(name, "")] if thresholds else []),
        )
        for name in best
    ]
    if len(rows) > _LONGEST_COLUMN:
        yield joined(f"{name} ({marks[name]})" if marks[name] else name for name in best)
    elif rows:
        yield Grid(rows, indent=2)
    legend = []
    if core is None:
        legend += ["The core is not marked, because time ran out."] * formulation.has_sets
    elif best.size:
        legend.append(
            "Core attributes are in every reduct."
            if core
            else "The core is empty: no single attribute is indispensable."
        )
    if best.unpruned_size > best.size:
        legend.append(f"The heuristic took {best.unpruned_size:,}; the redundant were dropped.")
    yield from ["", *legend, *remarks] if legend or remarks else []


def _reasons(reasons: list[dict[str, Any]], decision: Name | None) -> Iterator[Block]:
    if reasons:
        keys = ("rows", "values") if decision is None else ("rows", "values", "classes")
        rows = [(one["attribute"], *(" / ".join(one[key]) for key in keys)) for one in reasons]
        yield ""
        yield "Without each attribute, the rest of the answer would confuse these two rows:"
        yield Grid(rows, ("attribute", "rows", "values", str(decision))[: 1 + len(keys)], indent=2)
