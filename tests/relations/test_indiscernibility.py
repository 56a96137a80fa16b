"""Grouping many objects, and the shortcuts that long tables take."""

import numpy as np
import pandas as pd
import pytest

import minreduct as mr
from minreduct.relations import indiscernibility
from minreduct.relations.objects import first_alike


@pytest.mark.parametrize("count", [0, 1, 255, 256, 257, 4095, 4096, 70_000])
@pytest.mark.parametrize("fields", [[0], [7], [2**64 - 1], [0, 2**63 + 1023], [31, 0, 2**40 + 511]])
def test_each_row_is_named_by_the_first_like_it(count, fields):
    words = np.random.default_rng(count).integers(2**64, size=(len(fields), count), dtype=np.uint64)
    fields, firsts = np.array(fields, np.uint64), {}
    rows = zip(*(words & fields[:, None]).tolist(), strict=True)
    expected = [firsts.setdefault(row, place) for place, row in enumerate(rows)]
    assert first_alike(words, fields).tolist() == expected
    assert first_alike(words, fields, count // 2).tolist() == expected[: count // 2]


@pytest.mark.parametrize("exceptions", [0, 1])
def test_a_rule_of_the_first_rows_counts_only_if_all_rows_follow_it(monkeypatch, exceptions):
    cells = np.random.default_rng(0).integers(3, size=(6000, 14))
    classes = (cells[:, 3] + cells[:, 9]) % 3
    classes[-1] += exceptions
    frame = pd.DataFrame(cells).assign(d=classes)
    expected = mr.Problem(frame, "classical").solve()
    monkeypatch.setattr(indiscernibility, "_LONG_TABLE", 0)
    problem = mr.Problem(frame, "classical")
    assert problem.check([0, 3, 9, 12]).sufficient == (exceptions == 0)
    assert problem.solve().attributes == expected.attributes
    assert problem.check([3, 9]).sufficient == (exceptions == 0)
    assert not problem.check([3, 4, 5]).sufficient
    _, part = problem._formulation.system.relation._sufficient_part
    assert part is None if exceptions else np.flatnonzero(part).tolist() == [3, 9]
