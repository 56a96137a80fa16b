"""Provably minimum reducts: the fewest columns that still tell a table's rows apart."""

from importlib import import_module
from typing import TYPE_CHECKING, Any

# Each name is imported on first use: the libraries take longer to load than most tables to solve.
_HOMES = {
    "analysis.approximations": ["Approximations"],
    "collection": ["Collection"],
    "errors": ["LimitError", "MinreductError"],
    "models": ["Classical", "Dominance", "Incomplete", "Interval", "Neighborhood"],
    "problem": ["Problem"],
    "report": ["Report"],
    "rules": ["Rules"],
    "selector": ["ReductSelector"],
    "solving.result": ["Interrupted", "Reduct"],
    "solving.stream": ["Reducts"],
    "solving.verdict": ["Verdict"],
    "study.export": ["export"],
    "study.lengths": ["compare", "summarize"],
    "study.sweep": ["sweep"],
    "study.validation": ["Validation", "validate"],
    "table": ["Table", "read_table"],
}

if TYPE_CHECKING:
    from minreduct import plot as plot
    from minreduct.analysis.approximations import Approximations as Approximations
    from minreduct.collection import Collection as Collection
    from minreduct.errors import LimitError as LimitError
    from minreduct.errors import MinreductError as MinreductError
    from minreduct.models import Classical as Classical
    from minreduct.models import Dominance as Dominance
    from minreduct.models import Incomplete as Incomplete
    from minreduct.models import Interval as Interval
    from minreduct.models import Neighborhood as Neighborhood
    from minreduct.problem import Problem as Problem
    from minreduct.report import Report as Report
    from minreduct.rules import Rules as Rules
    from minreduct.selector import ReductSelector as ReductSelector
    from minreduct.solving.result import Interrupted as Interrupted
    from minreduct.solving.result import Reduct as Reduct
    from minreduct.solving.stream import Reducts as Reducts
    from minreduct.solving.verdict import Verdict as Verdict
    from minreduct.study.export import export as export
    from minreduct.study.lengths import compare as compare
    from minreduct.study.lengths import summarize as summarize
    from minreduct.study.sweep import sweep as sweep
    from minreduct.study.validation import Validation as Validation
    from minreduct.study.validation import validate as validate
    from minreduct.table import Table as Table
    from minreduct.table import read_table as read_table

    __version__: str
else:
    __all__ = sorted(["plot", *(name for names in _HOMES.values() for name in names)])

    def __dir__() -> list[str]:
        return [*__all__, "__version__"]

    def __getattr__(name: str) -> Any:
        if name == "__version__":
            return import_module("importlib.metadata").version("minreduct")
        if name == "plot":
            return import_module("minreduct.plot")
        for home, names in _HOMES.items():
            if name in names:
                return globals().setdefault(name, getattr(import_module(f"minreduct.{home}"), name))
        raise AttributeError(f"module 'minreduct' has no attribute {name!r}")
