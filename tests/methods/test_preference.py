"""Choosing among reducts."""

from pathlib import Path

import numpy as np
import pandas as pd
import pytest

import minreduct as mr
from minreduct.prediction.separation import separations

INSTANCES = Path(__file__).parents[2] / "instances"


def random_problem(seed, **options):
    rng = np.random.default_rng(seed)
    frame = pd.DataFrame(rng.integers(3, size=(25, 8)), columns=list("abcdefgh"))
    frame["class"] = (frame["g"] + frame["h"] + rng.integers(2, size=25)) // 2
    return mr.Problem(frame, "classical", **options)


def test_separation_is_the_share_of_variance_between_classes():
    frame = pd.DataFrame(
        {
            "dose": [1.0, 2, 4, 8, 9, 3],
            "label": list("xxyyzx"),
            "gaps": [0, 0, None, 5, None, None],
            "constant": 7,
            "interval": [(0, 2), (1, 3), (3, 5), (7, 9), (8, 10), (2, 4)],
            "class": list("aaabbb"),
        }
    )

    def share(cells):
        means = cells.groupby(frame["class"]).transform("mean")
        return means.var().sum() / cells.var().sum()

    number, label = share(frame[["dose"]]), share(pd.get_dummies(frame["label"], dtype=float))
    assert separations(mr.Table(frame)) == pytest.approx([number, label, 0.5, 0, number])


@pytest.mark.parametrize("seed", range(8))
@pytest.mark.parametrize("slack", [0, 1])
def test_a_small_table_gets_the_best_of_all_its_reducts(seed, slack):
    problem = random_problem(seed)
    score = pd.Series(separations(problem.table), problem.attributes)
    least = problem.solve().size
    chosen = problem.solve(prefer="separation", slack=slack)
    best = max(score[list(one)].sum() for one in problem.reducts(max_size=least + slack))
    assert problem.check(chosen).minimal
    assert score[list(chosen)].sum() == pytest.approx(best)
    assert (chosen.lower_bound, chosen.optimal) == (least, chosen.size == least)


def test_a_larger_reduct_is_not_called_optimal():
    problem = mr.Problem(INSTANCES / "wine.csv")
    least, chosen = problem.solve(), problem.solve(prefer="separation", slack=2)
    assert least.size < chosen.size <= least.size + 2
    assert (chosen.optimal, chosen.lower_bound) == (False, least.size)


def test_terms_are_kept():
    problem = random_problem(1, keep="a", exclude="b", costs={"g": 2.5, "c": 0.5})
    chosen = problem.solve(prefer="separation", slack=0.5)
    assert "a" in chosen.attributes and "b" not in chosen.attributes
    assert chosen.cost <= problem.solve().cost + 0.5


def test_a_trillion_ties_are_not_listed():
    """Each of twelve rows needs one of its ten copies of a column; the last copy is the best."""
    cells = np.vstack([np.repeat(np.eye(12, dtype=int), 10, axis=1), np.zeros((2, 120), int)])
    cells[-1, 9::10] = 1
    cells[-1, 0::10] = 1
    frame = pd.DataFrame(cells).assign(y=[1] * 12 + [0, 1])
    problem = mr.Problem(frame, "classical")
    chosen = problem.solve(prefer="separation", time_limit=None)
    assert chosen.optimal and {place % 10 for place in chosen} <= {0, 9}


def test_the_choice_does_not_depend_on_threads():
    problem = mr.Problem(INSTANCES / "breast-cancer.csv")
    one, two = (problem.solve(prefer="separation", slack=1, n_jobs=jobs) for jobs in (1, 2))
    assert one == two


@pytest.mark.parametrize(
    ("problem", "options", "message"),
    [
        ({}, {"prefer": "seperation"}, "Did you mean 'separation'"),
        ({}, {"slack": 1}, "slack needs prefer"),
        ({}, {"prefer": "separation", "slack": -1}, "from 0 up"),
        ({}, {"prefer": "separation", "method": "johnson"}, "exact method"),
        ({"model": mr.Neighborhood(cooccurrence=True)}, {"prefer": "separation"}, "Leave out"),
    ],
)
def test_refusals(problem, options, message):
    with pytest.raises(mr.MinreductError, match=message):
        mr.Problem(INSTANCES / "iris.csv", **problem).solve(**options)


def test_a_collection_has_no_classes_to_separate():
    with pytest.raises(mr.MinreductError, match="decision"):
        mr.Collection([{"a", "b"}]).solve(prefer="separation")


@pytest.mark.parametrize("prefer", [None, "prediction"])
@pytest.mark.parametrize("order", [["blunt", "fine"], ["fine", "blunt"]])
def test_of_equal_minima_auto_takes_the_one_that_predicts_best(order, prefer):
    """Both part the classes at one threshold, but only one leaves room between them."""
    y = np.arange(80) >= 40
    frame = pd.DataFrame({"blunt": np.arange(80) / 7, "fine": y + np.arange(80) / 800})
    best = mr.Problem(frame[order].assign(y=y)).solve(prefer=prefer)
    assert best.optimal and best.attributes == ("fine",)


@pytest.mark.parametrize("prefer", ["prediction", "separation"])
def test_groups_and_free_attributes_leave_the_choice_a_minimum(prefer):
    problem = random_problem(2, groups={"pair": ["a", "g"]}, costs={"b": 0, "c": 0})
    chosen = problem.solve(prefer=prefer)
    assert chosen.cost == problem.solve().cost and problem.check(chosen).minimal
