"""Provably minimum reducts: the fewest columns that still tell a table's rows apart."""

from minreduct.approximations import Approximations
from minreduct.collection import Collection
from minreduct.errors import LimitError, MinreductError
from minreduct.models import Classical, Dominance, Incomplete, Interval, Neighborhood
from minreduct.problem import Problem
from minreduct.result import Interrupted, Reduct
from minreduct.stream import Reducts
from minreduct.table import Table, read_table
from minreduct.verdict import Verdict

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
    "Reducts",
    "Table",
    "Verdict",
    "read_table",
]
