"""Stripped partitions on tables of thousands of rows, against grouping the rows with pandas."""

from itertools import combinations

import numpy as np
import pandas as pd
import pytest

import minreduct as mr
from minreduct.relations.partitions import auditor
from minreduct.support.bits import pack, unpack


def uneven(seed, rows, width):
    """Columns of 2 to 40,000 skewed values, some of them alike, and rows that nearly repeat."""
    rng = np.random.default_rng(seed)
    counts = rng.choice([2, 3, 7, 40, 300, 40_000], width, p=[0.2, 0.2, 0.2, 0.2, 0.15, 0.05])
    cells = (rng.random((rows, width)) ** 2 * counts).astype(int)
    cells[:, 1] = cells[:, 0] // 2
    cells[-3:] = np.where(rng.random((3, width)) < 0.3, cells[:3], cells[-3:])
    frame = pd.DataFrame(cells).add_prefix("a")
    return frame.assign(d=(cells[:, 2] + cells[:, 3] + (rng.random(rows) < 0.01)) % 3)


def suffices(frame, names, preserve):
    everything = list(frame.columns[:-1])
    if preserve == "granularity":
        return frame.duplicated(names).sum() == frame.duplicated(everything).sum()
    pure = [frame.groupby(some)["d"].transform("nunique") == 1 for some in (names, everything)]
    return pure[0].equals(pure[1])


def problem_of(frame, preserve):
    problem = mr.Problem(mr.Table(frame, "d", identifiers=[]), "classical", preserve)
    problem._formulation.oracle.listing_effort = np.inf
    return problem


@pytest.fixture
def many_tasks(monkeypatch):
    monkeypatch.setattr(auditor, "_SHORT_TABLE", 1000)
    monkeypatch.setattr(auditor, "_TASK_CELLS", 1000)


@pytest.mark.usefixtures("many_tasks")
@pytest.mark.parametrize("preserve", ["granularity", "positive"])
@pytest.mark.parametrize("seed", range(2))
def test_an_audit_is_true_of_every_candidate(seed, preserve):
    frame = uneven(seed, 900 + 300 * seed, 8)
    oracle = problem_of(frame, preserve)._formulation.oracle
    masks = np.array([np.isin(range(8), some) for some in combinations(range(8), 6)] + [[True] * 8])
    truth = np.array([suffices(frame, list(frame.columns[:-1][mask]), preserve) for mask in masks])
    assert 0 < truth.sum() < len(truth)
    for part in slice(None), truth, *(slice(at, at + 1) for at in range(len(masks))):
        audit = oracle.auditor(pack(masks[part]))
        assert (audit.sufficient == truth[part]).all() if audit.whole else len(audit.sets)
        assert not (audit.sufficient & ~truth[part]).any()
        assert not any(oracle.sufficient(~one) for one in unpack(audit.sets, 8))
        meets = (pack(masks) & audit.sets.T).all(axis=1)
        extends = (masks[:, None] >= masks[part]).all(axis=2).any(axis=1)
        assert not audit.whole or truth[meets & extends].all()


@pytest.mark.usefixtures("many_tasks")
@pytest.mark.parametrize("preserve", ["granularity", "positive", "generalized", "pairs"])
@pytest.mark.parametrize(("rows", "width"), [(2500, 18), (150, 70)])
def test_reducts_are_those_of_all_pairs_and_in_one_order(monkeypatch, rows, width, preserve):
    frame, largest = uneven(rows, rows, width), 3 if width > 64 else None
    monkeypatch.setattr("minreduct.cover.enumeration.batches._VERDICTS_TO_START", 10**9)
    monkeypatch.setattr("minreduct.discernibility.pair_oracle.LISTED_AT_ONCE", np.inf)
    sets = mr.Problem(mr.Table(frame, "d", identifiers=[]), "classical", preserve).sets()
    problem = problem_of(frame, preserve)
    alone = list(problem.reducts(max_size=largest, n_jobs=1))
    assert len(alone) > 100
    assert sorted(alone) == sorted(sets.reducts(max_size=largest))
    assert list(problem.reducts(max_size=largest, n_jobs=3)) == alone


def test_the_keys_of_a_long_table_are_keys_and_no_part_of_one_is():
    frame = uneven(5, 40_000, 12)
    problem = mr.Problem(frame.drop(columns="d").pipe(mr.Table, None), "classical")
    keys = list(problem.reducts())
    assert sorted(keys) == sorted(problem.sets().reducts())
    for key in keys[:: 1 + len(keys) // 3]:
        assert suffices(frame, list(key), "granularity")
        assert not any(
            suffices(frame, list(part), "granularity") for part in combinations(key, len(key) - 1)
        )
