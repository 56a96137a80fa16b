"""Heuristics beside the optimum, on one problem."""

import copy
import math
from collections.abc import Callable, Iterable, Mapping
from dataclasses import replace
from functools import partial
from typing import Any

import pandas as pd

from minreduct.cover.heuristics import HEURISTICS, pruned
from minreduct.errors import MinreductError
from minreduct.formulation.formulation import Formulation
from minreduct.formulation.terms import Terms
from minreduct.methods.solving import METHODS, solve
from minreduct.results.reduct import Interrupted, Reduct
from minreduct.support.names import listing, one_of
from minreduct.support.runtime import CLOCK, OutOfTime, current_run, seconds_left, share_of_time

Method = str | Callable[[Any], Any]
"""A built-in method's name, or a function from a problem to attributes."""
Methods = Iterable[Method] | Mapping[str, Method]
Row = dict[str, Any]

COLUMNS = {
    "size": "Int64", "unpruned_size": "Int64", "pruned_size": "Int64", "cost": "Float64",
    "lower_bound": "Float64", "gap": "Float64", "gap_max": "Float64", "optimal": "bool",
    "seconds": "float64", "attributes": "object", "note": "object",
}  # fmt: skip
NO_REDUCT, INTERRUPTED = "no reduct", "not run: interrupted"
_GRACE = 0.5
"""Seconds past the time limit to check an answer that came late: half of what a limit may slip."""


def named_methods(methods: Methods | Method | None) -> dict[str, Method]:
    if methods is None:
        return {name: name for name in HEURISTICS}
    if isinstance(methods, str) or callable(methods):
        methods = [methods]
    pairs = methods.items() if isinstance(methods, Mapping) else [(None, one) for one in methods]
    named: dict[str, Method] = {}
    for name, method in pairs:
        if not callable(method) and one_of(method, METHODS, "method") == "exact":
            continue
        name = name or (method if isinstance(method, str) else getattr(method, "__name__", "own"))
        taken = name in named or name == "exact"
        named[f"{name} {len(named) + 1}" if taken else str(name)] = method
    return named


def compare(
    formulation: Formulation, problem: object, methods: dict[str, Method], **exact: Any
) -> pd.DataFrame:
    """The built-in heuristics go first, each with at most an even share of the time that is left.

    A user's function, which is given a copy of `problem`, may use up the rest. So the exact solver
    has a turn before those, and another after them if it needs one.
    """
    _ = formulation.cover  # set up once, so that no method is charged for it
    rows: dict[str, Row] = {name: {"note": INTERRUPTED} for name in ("exact", *methods)}
    built_in = {name: method for name, method in methods.items() if isinstance(method, str)}
    functions = {name: method for name, method in methods.items() if callable(method)}

    def solve_exactly(sharers: int) -> None:
        try:
            row = _built_in(formulation, "exact", sharers, **exact)
        except Interrupted as stop:
            rows["exact"] = min(_row(stop.best), rows["exact"], key=_doubt)
            raise
        rows["exact"] = min(row, rows["exact"], key=_doubt)

    try:
        for place, (name, method) in enumerate(built_in.items()):
            rows[name] = _built_in(formulation, method, len(built_in) + 1 - place + bool(functions))
        solve_exactly(4 if functions else 1)
        for name, function in functions.items():
            rows[name] = _users_own(formulation, partial(function, copy.copy(problem)))
        if functions and not rows["exact"].get("optimal"):
            solve_exactly(1)
    except KeyboardInterrupt as stop:
        vars(stop)["comparison"] = _tabulated(formulation, rows)
        raise
    return _tabulated(formulation, rows)


def typed(frame: pd.DataFrame, priced: bool) -> pd.DataFrame:
    """A frame that has a comparison's columns, with their types. Unpriced, costs are counts."""
    whole = {name: "Int64" for name, kind in COLUMNS.items() if kind == "Float64" and not priced}
    return frame.astype(COLUMNS | whole)


def blank_row() -> Row:
    return dict.fromkeys(COLUMNS) | {"optimal": False, "note": ""}


def _tabulated(formulation: Formulation, rows: dict[str, Row]) -> pd.DataFrame:
    found = [row for row in rows.values() if "cost" in row]
    lower = max((row.get("lower_bound", 0) for row in found), default=0)
    upper = min((row["pruned_cost"] for row in found), default=0)
    for row in found:
        row.update(lower_bound=lower, gap=round(row["cost"] - upper, 12))
        row.update(gap_max=round(row["cost"] - lower, 12))
        row.update(optimal=row["cost"] <= lower and row["size"] == row["pruned_size"])
    lines = [blank_row() | row for row in rows.values()]
    frame = pd.DataFrame(lines, pd.Index(rows, name="method"), list(COLUMNS))
    return typed(frame, formulation.terms.priced)


def _doubt(row: Row) -> float:
    return row["cost"] - row["lower_bound"] if "cost" in row else math.inf


def _built_in(formulation: Formulation, method: str, sharers: int, **exact: Any) -> Row:
    share = share_of_time(sharers)
    try:
        return _row(solve(formulation, method, time_limit=share, **exact))
    except OutOfTime:
        return {"note": "skipped: no answer within its share of the time limit"}
    except MinreductError as error:
        if method == "exact":
            raise
        return {"note": f"skipped: {error}"}


def _row(found: Reduct) -> Row:
    row = {key: getattr(found, key) for key in COLUMNS.keys() & dir(found)}
    note = found.status if found.method == "exact" else ""
    return row | {"pruned_size": found.size, "pruned_cost": found.cost, "note": note}


def _users_own(formulation: Formulation, method: Callable[[], Any]) -> Row:
    if seconds_left() <= 0:
        return {"note": "skipped: the time limit had passed"}
    started, run = CLOCK.now(), current_run()
    try:
        answer = method()
        seconds = CLOCK.now() - started
        with replace(run, deadline=max(run.deadline, CLOCK.now()) + _GRACE).active():
            return {"seconds": seconds} | _judged(formulation, answer)
    except OutOfTime:
        return {"note": "skipped: no answer within the time limit"}
    except Exception as error:  # a user's faulty function must not lose the other results
        return {"note": f"failed: {type(error).__name__}: {error}"}


def _judged(formulation: Formulation, answer: Any) -> Row:
    """As it was answered, with any attribute that was set aside. Pruning is only noted."""
    terms, cover = formulation.terms, formulation.cover
    asked: Terms = formulation.asked_terms
    given = asked.mask(answer)
    names = asked.named(given)
    row, chosen = {"unpruned_size": len(names), "attributes": names}, terms.mask(names)
    if broken := asked.named((asked.kept & ~given) | (given & ~asked.allowed)):
        return row | {"note": f"{NO_REDUCT}: ignores keep or exclude for {listing(broken)}"}
    if not cover.oracle.sufficient(chosen):
        return row | {"note": f"{NO_REDUCT}: not sufficient"}
    reduct = pruned(cover, (chosen & ~terms.kept).nonzero()[0].tolist())
    if spare := asked.named(given & ~asked.mask(terms.named(reduct))):
        row["note"] = f"{NO_REDUCT}: could drop {listing(spare)}"
    sizes = {"size": len(names), "pruned_size": reduct.sum()}
    return row | sizes | {"cost": asked.cost(given), "pruned_cost": terms.cost(reduct)}
