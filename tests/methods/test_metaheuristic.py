"""The local search as a method."""

from pathlib import Path

import numpy as np
import pytest

import minreduct as mr

INSTANCES = Path(__file__).parents[2] / "instances"


def test_it_improves_on_greedy_and_repeats_itself():
    sets = [
        np.flatnonzero(row).tolist() for row in np.random.default_rng(0).random((300, 40)) < 0.2
    ]
    found, again = (mr.Collection(sets).solve("local_search", n_jobs=jobs) for jobs in (1, 2))
    assert found == again and found.history[0].upper > found.size
    assert found.size == mr.Collection(sets).solve().size and not found.optimal
    assert mr.Collection(sets).check(found).minimal


def test_it_keeps_to_the_terms():
    problem = mr.Problem(INSTANCES / "clinic.csv", keep="smoker", exclude="swab", costs={"crp": 9})
    found = problem.solve("local_search")
    assert "smoker" in found and "swab" not in found and problem.check(found).minimal
    assert found.lower_bound <= problem.solve().cost <= found.cost
    noise = np.c_[np.arange(100) // 2 + 0.5, np.arange(100) % 2]
    assert mr.Problem(noise).solve("local_search").attributes == ()  # all is screened out


def test_a_model_without_sets_is_refused():
    problem = mr.Problem(INSTANCES / "iris.csv", mr.Neighborhood(cooccurrence=True))
    with pytest.raises(mr.MinreductError, match="needs discernibility sets"):
        problem.solve("local_search")
