"""The 0-1 program of a collection, as an LP or MPS file."""

import tempfile
from collections.abc import Iterator
from pathlib import Path

import numpy as np

from minreduct.cover.ilp.cbc import as_pulp
from minreduct.cover.ilp.program import Program
from minreduct.formulation.terms import Terms
from minreduct.io.hgr import quoted
from minreduct.support.bits import Words

_LONGEST_NAME = 200
"""Solvers read lines into buffers of a fixed size, and would take the rest for data."""


def program_lines(sets: Words, terms: Terms, suffix: str) -> Iterator[str]:
    """Variable `x3` stands for the third attribute, as a legend in comments says."""
    problem, picks = as_pulp(Program(sets, np.array(terms.prices), terms.kept))
    write, comment = (problem.writeLP, "\\") if suffix == ".lp" else (problem.writeMPS, "*")
    with tempfile.TemporaryDirectory(prefix="minreduct-") as folder:
        path = Path(folder, "program")
        write(str(path))
        title, *body = path.read_text().splitlines()
    yield title
    for pick, name in zip(picks, map(quoted, terms.names), strict=True):
        more = "..." if len(name) > _LONGEST_NAME else ""
        yield f"{comment} {pick.name} {name[:_LONGEST_NAME]}{more}"
    yield from body
