"""Provably minimum reducts: the fewest columns that still tell a table's rows apart."""

from importlib import import_module
from typing import TYPE_CHECKING, Any

from minreduct.analysis.approximations import Approximations
from minreduct.collection import Collection
from minreduct.errors import LimitError, MinreductError
from minreduct.models import Classical, Dominance, Incomplete, Interval, Neighborhood
from minreduct.problem import Problem
from minreduct.report import Report
from minreduct.rules import Rules
from minreduct.solving.result import Interrupted, Reduct
from minreduct.solving.stream import Reducts
from minreduct.solving.verdict import Verdict
from minreduct.table import Table, read_table

if TYPE_CHECKING:
    from minreduct import plot
    from minreduct.selector import ReductSelector
    from minreduct.study.export import export
    from minreduct.study.lengths import compare, summarize
    from minreduct.study.sweep import sweep
    from minreduct.study.validation import Validation, validate

    __version__: str

# Imported on first use: scikit-learn and Matplotlib take longer to load than most tables to solve.
_HOMES = {
    "ReductSelector": "selector",
    "Validation": "study.validation",
    "compare": "study.lengths",
    "export": "study.export",
    "summarize": "study.lengths",
    "sweep": "study.sweep",
    "validate": "study.validation",
}

__all__ = [
    "Approximations",
    "Classical",
    "Collection",
    "Dominance",
    "Incomplete",
    "Interrupted",
    "Interval",
    "LimitError",
    "MinreductError",
    "Neighborhood",
    "Problem",
    "Reduct",
    "ReductSelector",
    "Reducts",
    "Report",
    "Rules",
    "Table",
    "Validation",
    "Verdict",
    "compare",
    "export",
    "plot",
    "read_table",
    "summarize",
    "sweep",
    "validate",
]


def __dir__() -> list[str]:
    return [*__all__, "__version__"]


if not TYPE_CHECKING:  # a type checker would take any misspelt name for one of these

    def __getattr__(name: str) -> Any:
        if name == "__version__":
            return import_module("importlib.metadata").version("minreduct")
        if name == "plot":
            return import_module("minreduct.plot")
        if name in _HOMES:
            return getattr(import_module(f"minreduct.{_HOMES[name]}"), name)
        raise AttributeError(f"module 'minreduct' has no attribute {name!r}")
