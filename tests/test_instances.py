"""The bundled tables read as their README says, and planted tables keep their promise."""

import io
import re
import subprocess
import sys
from itertools import combinations
from pathlib import Path

import numpy as np
import pytest

from instances.planted import planted_table
from minreduct.io.files import read_table

FOLDER = Path(__file__).parents[1] / "instances"
LISTED = re.findall(r"`(\S+\.csv)` \| ([\d,]+) \| (\d+)", (FOLDER / "README.md").read_text("utf-8"))


def test_readme_lists_every_table():
    assert {name for name, _, _ in LISTED} == {path.name for path in FOLDER.glob("*.csv")}


@pytest.mark.parametrize(("name", "rows", "attributes"), LISTED)
def test_table_has_the_listed_shape(name, rows, attributes):
    panel = {"decision": None, "transpose": True} if name == "markers.csv" else {}
    table = read_table(FOLDER / name, **panel)
    assert (f"{len(table):,}", len(table.attributes)) == (rows, int(attributes))


def settled(cells, columns):
    """How many rows share their values on the columns only with rows of their own class."""
    keys = [tuple(row) for row in cells[:, list(columns)].tolist()]
    classes = {}
    for key, decision in zip(keys, cells[:, -1], strict=True):
        classes.setdefault(key, set()).add(decision)
    return sum(len(classes[key]) == 1 for key in keys)


def pruned_greedy(cells):
    chosen = []
    while settled(cells, chosen) < len(cells):
        chosen.append(max(range(cells.shape[1] - 1), key=lambda a: settled(cells, [*chosen, a])))
    for attribute in list(chosen):
        if settled(cells, set(chosen) - {attribute}) == len(cells):
            chosen.remove(attribute)
    return chosen


@pytest.mark.parametrize("seed", range(4))
@pytest.mark.parametrize(("rows", "attributes", "size"), [(9, 5, 2), (12, 9, 3), (80, 10, 4)])
@pytest.mark.parametrize("trap", [False, True])
def test_planted_size_is_the_minimum(rows, attributes, size, trap, seed):
    frame, reduct = planted_table(rows, attributes, size, trap=trap, seed=seed)
    assert frame.shape == (rows, attributes + 1)
    assert len(reduct) == size
    cells = np.unique(frame.to_numpy(), axis=0)
    assert settled(cells, frame.columns.get_indexer(reduct)) == len(cells)
    smaller = combinations(range(attributes), size - 1)
    assert all(settled(cells, columns) < len(cells) for columns in smaller)
    if trap:
        assert len(pruned_greedy(cells)) == size + 1


def test_too_small_a_table_is_refused():
    with pytest.raises(ValueError, match="attributes must be at least 7"):
        planted_table(100, 6, 3, trap=True)


def test_command_prints_the_seeded_table():
    command = [sys.executable, FOLDER / "planted.py", "--rows", "30", "--size", "3", "--seed", "5"]
    printed = subprocess.run(command, capture_output=True, check=True).stdout
    expected, _ = planted_table(30, 20, 3, seed=5)
    assert (read_table(io.BytesIO(printed)).to_frame() == expected).all(axis=None)
