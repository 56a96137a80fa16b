"""The 0-1 program of a collection, as an LP or MPS file.

PuLP's writers would round the costs to 12 digits, and can't be stopped at a time limit.
"""

from collections.abc import Iterator

import numpy as np

from minreduct.formulation.terms import Terms
from minreduct.io.hgr import quoted
from minreduct.support.bits import Words, unpack
from minreduct.support.runtime import checkpoint

_LONGEST_NAME = 200
"""Solvers read lines into buffers of a fixed size, and would take the rest for data."""
_TERMS_ON_A_LINE = 7
"""With the longest costs and names, this many stay under the LP format's 255 characters."""


def program_lines(sets: Words, terms: Terms, suffix: str) -> Iterator[str]:
    """Variable `x3` stands for the third attribute, as a legend in comments says."""
    write, comment = (_lp, "\\") if suffix == ".lp" else (_mps, "*")
    variables = [f"x{number}" for number in range(1, len(terms.names) + 1)]
    for variable, name in zip(variables, map(quoted, terms.names), strict=True):
        more = "..." if len(name) > _LONGEST_NAME else ""
        yield f"{comment} {variable} {name[:_LONGEST_NAME]}{more}"
    costs = [repr(float(price)).removesuffix(".0") for price in terms.prices]
    for count, line in enumerate(write(sets, variables, costs, terms.kept.tolist()), 1):
        if not count % 1000:
            checkpoint()
        yield line


def _lp(sets: Words, variables: list[str], costs: list[str], kept: list[bool]) -> Iterator[str]:
    yield "Minimize"
    yield f" cost: {_sum([f'{cost} {one}' for cost, one in zip(costs, variables, strict=True)])}"
    yield "Subject To"
    for number, words in enumerate(sets, 1):
        members = np.flatnonzero(unpack(words, len(variables))).tolist()
        yield f" set{number}: {_sum([variables[member] for member in members])} >= 1"
    yield "Bounds"
    yield from (f" {fixed:d} <= {one} <= 1" for one, fixed in zip(variables, kept, strict=True))
    yield "Generals"
    yield from (f" {one}" for one in variables)
    yield "End"


def _sum(terms: list[str]) -> str:
    starts = range(0, len(terms), _TERMS_ON_A_LINE)
    return "\n + ".join(" + ".join(terms[start : start + _TERMS_ON_A_LINE]) for start in starts)


def _mps(sets: Words, variables: list[str], costs: list[str], kept: list[bool]) -> Iterator[str]:
    """Fields stand in the fixed format's columns, unless a long one pushes them on."""
    rows = range(1, len(sets) + 1)
    yield from ("NAME          reduct", "ROWS", " N  cost")
    yield from (f" G  set{row}" for row in rows)
    yield from ("COLUMNS", "    MARK      'MARKER'                 'INTORG'")
    for place, (one, cost) in enumerate(zip(variables, costs, strict=True)):
        yield f"    {one:8}  cost      {cost}"
        holding = np.flatnonzero(sets[:, place // 64] & np.uint64(1 << place % 64)) + 1
        yield from (f"    {one:8}  set{row:<5}  1" for row in holding.tolist())
    yield from ("    MARK      'MARKER'                 'INTEND'", "RHS")
    yield from (f"    RHS       set{row:<5}  1" for row in rows)
    yield "BOUNDS"
    for one, fixed in zip(variables, kept, strict=True):
        yield f" {'FX' if fixed else 'UP'} BND       {one:8}  1"
    yield "ENDATA"
