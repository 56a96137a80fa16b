"""Heuristics beside the optimum, on one problem."""

import copy
import math
from collections.abc import Callable, Iterable, Mapping
from functools import partial
from typing import Any

import pandas as pd

from minreduct.cover.cover import Cover
from minreduct.cover.heuristics import HEURISTICS, pruned
from minreduct.errors import MinreductError
from minreduct.formulation.formulation import Formulation
from minreduct.formulation.terms import Terms
from minreduct.methods.solving import solve
from minreduct.results.reduct import Interrupted, Reduct
from minreduct.support.names import listing, one_of
from minreduct.support.runtime import CLOCK, OutOfTime, seconds_left

Method = str | Callable[[Any], Any]
"""A built-in heuristic's name, or a function from a problem to attributes."""
Methods = Iterable[Method] | Mapping[str, Method]
Row = dict[str, Any]

_COLUMNS = {
    "size": "Int64", "unpruned_size": "Int64", "cost": "Float64", "lower_bound": "Float64",
    "gap": "Float64", "gap_max": "Float64", "optimal": "bool", "seconds": "float64",
    "attributes": "object", "note": "object",
}  # fmt: skip


def named_methods(methods: Methods | Method | None) -> dict[str, Method]:
    if methods is None:
        return {name: name for name in HEURISTICS}
    if isinstance(methods, str) or callable(methods):
        methods = [methods]
    pairs = methods.items() if isinstance(methods, Mapping) else [(None, one) for one in methods]
    named: dict[str, Method] = {}
    for name, method in pairs:
        if not callable(method) and one_of(method, ["exact", *HEURISTICS], "method") == "exact":
            continue
        name = name or (method if isinstance(method, str) else getattr(method, "__name__", "own"))
        taken = name in named or name == "exact"
        named[f"{name} {len(named) + 1}" if taken else str(name)] = method
    return named


def compare(
    formulation: Formulation, problem: object, methods: dict[str, Method], **exact: Any
) -> pd.DataFrame:
    """The heuristics go first, each with at most an even share of the time that is left.

    A user's function is given a copy of `problem`.
    """
    cover = formulation.cover  # set up once, so that no method is charged for it
    rows = {}
    for place, (name, method) in enumerate(methods.items()):
        share = max(seconds_left() / (len(methods) + 1 - place), 1e-9)
        if isinstance(method, str):
            rows[name] = _built_in(formulation, method, None if math.isinf(share) else share)
        else:
            rows[name] = _users_own(formulation.terms, cover, partial(method, copy.copy(problem)))
    try:
        return _tabulated(
            formulation, {"exact": _built_in(formulation, "exact", None, **exact), **rows}
        )
    except Interrupted as stop:
        stop.comparison = _tabulated(formulation, {"exact": _row(stop.best), **rows})
        raise


def _tabulated(formulation: Formulation, rows: dict[str, Row]) -> pd.DataFrame:
    found = [row for row in rows.values() if "cost" in row]
    lower = max((row.get("lower_bound", 0) for row in found), default=0)
    for row in found:
        gap = row["cost"] - min(other["cost"] for other in found)
        row.update(lower_bound=lower, optimal=row["cost"] <= lower)
        row.update(gap=round(gap, 12), gap_max=round(row["cost"] - lower, 12))
    blank = dict.fromkeys(_COLUMNS) | {"optimal": False, "note": ""}
    frame = pd.DataFrame([blank | row for row in rows.values()], pd.Index(rows, name="method"))
    types = _COLUMNS.copy()
    if not formulation.terms.priced:
        types |= dict.fromkeys(("cost", "lower_bound", "gap", "gap_max"), "Int64")
    return frame.astype(types)


def _built_in(formulation: Formulation, method: str, time_limit: float | None, **exact: Any) -> Row:
    try:
        return _row(solve(formulation, method, time_limit=time_limit, **exact))
    except OutOfTime:
        return {"note": "skipped: no answer within its share of the time limit"}
    except MinreductError as error:
        if method == "exact":
            raise
        return {"note": f"skipped: {error}"}


def _row(found: Reduct) -> Row:
    row = {key: getattr(found, key) for key in _COLUMNS.keys() & dir(found)}
    return row | {"note": found.status if found.method == "exact" else ""}


def _users_own(terms: Terms, cover: Cover, method: Callable[[], Any]) -> Row:
    """Judged like a built-in one: `size` is after pruning, `unpruned_size` as it answered."""
    started = CLOCK.now()
    try:
        answer = method()
        row: Row = {"seconds": CLOCK.now() - started}
        chosen = terms.mask(answer)
        row |= {"unpruned_size": chosen.sum(), "attributes": terms.named(chosen)}
        if (broken := (terms.kept & ~chosen) | (chosen & ~terms.allowed)).any():
            return row | {
                "note": f"no reduct: ignores keep or exclude for {listing(terms.named(broken))}"
            }
        if not cover.oracle.sufficient(chosen):
            return row | {"note": "no reduct: not sufficient"}
        reduct = pruned(cover, (chosen & ~terms.kept).nonzero()[0].tolist())
    except Exception as error:  # a user's faulty function must not lose the other results
        return {"note": f"failed: {type(error).__name__}: {error}"}
    if (spare := chosen & ~reduct).any():
        row["note"] = f"no reduct: could drop {listing(terms.named(spare))}"
    return row | {
        "size": reduct.sum(),
        "cost": terms.cost(reduct),
        "attributes": terms.named(reduct),
    }
