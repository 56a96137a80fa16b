"""The frontier, as a frame and as a command."""

import json
from itertools import combinations
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from scipy.stats import norm

import minreduct as mr
from minreduct.cli.app import run
from minreduct.prediction.best_columns import Search
from minreduct.support.runtime import OutOfTime

INSTANCES = Path(__file__).parents[2] / "instances"


def noise(rows, columns, seed=0):
    rng = np.random.default_rng(seed)
    frame = pd.DataFrame(rng.random((rows, columns))).add_prefix("x")
    return frame.join(pd.DataFrame(rng.choice(list("abcd"), (rows, 2)), columns=["kind", "sort"]))


def posed(frame, y, **options):
    return mr.Problem(frame.join(pd.Series(y, name="y")), **options)


def enough(frontier):
    return " ".join(next(iter(frontier.attributes[frontier.enough]), ()))


def value_of(problem, names):
    return mr.Problem(problem.table, keep=names).frontier(len(names)).value.item()


@pytest.mark.parametrize(
    ("truth", "columns"),
    [
        (lambda f: f.x3 > 0.6, "x3"),
        (lambda f: f.x1 + f.x2 + f.x3 > 1.5, "x1 x2 x3"),
        (lambda f: (f.x4 > 0.5) ^ (f.x90 > 0.5), "x4 x90"),
        (lambda f: (f.x0 > 0.7) | ((f.x4 > 0.5) ^ (f.kind < "c")), "x0 x4 kind"),
        (lambda f: f.kind == f["sort"], "kind sort"),
        (lambda f: np.where(f.x7 > 0.96, 2, f.x1 > 0.5), "x1 x7"),
    ],
)
def test_planted_columns_are_enough(truth, columns):
    frame = noise(500, 150)
    y = np.array(truth(frame), int)
    y[:10] = y[10:20]
    assert enough(posed(frame, y).frontier(5)) == columns


@pytest.mark.parametrize("shape", [(60, 2000), (30, 5), (400, 20)])
def test_luck_is_not_enough(shape):
    frame, y = noise(*shape), np.arange(shape[0]) % 2
    assert enough(posed(frame, y).frontier()) == ""
    frame["x2"] += y
    assert enough(posed(frame, y).frontier()) == "x2"


def test_a_missing_cell_can_tell():
    frame = noise(200, 5)
    assert (
        enough(posed(frame.mask(frame.isin(frame.x1[:60].tolist())), frame.index < 60).frontier())
        == "x1"
    )


def test_optimal_means_that_no_subset_scores_more():
    frame = noise(80, 3)
    problem = posed(frame, frame.x0 + frame.x1 > 1)
    frontier = problem.frontier()
    assert frontier.index.tolist() == [1, 2, 3, 4, 5] and frontier.optimal.all()
    for size, value in frontier.value.items():
        best = max(value_of(problem, names) for names in combinations(frame, size))
        assert value == pytest.approx(best, abs=1e-4)


def test_a_row_depends_on_neither_threads_nor_the_largest_size():
    problem = mr.Problem(INSTANCES / "breast-cancer.csv")
    long, short = problem.frontier(6, n_jobs=2), problem.frontier(4, n_jobs=1)
    pd.testing.assert_frame_equal(long[:4].drop(columns="enough"), short.drop(columns="enough"))
    assert long.optimal[1] and not long.optimal[4]


def test_terms_are_followed_and_nothing_is_screened():
    frame = noise(300, 30)
    frame["echo"] = frame.x0 + frame.x29 / 5
    problem = posed(frame, frame.x0 + frame.x1 > 1, keep=["x8", "x9"], exclude="x0")
    frontier = problem.frontier(5)
    assert frontier.index.tolist() == frontier.attributes.map(len).tolist() == [2, 3, 4, 5]
    assert all({"x8", "x9"} <= set(names) and "x0" not in names for names in frontier.attributes)
    assert enough(frontier) == "x1 x8 x9 echo"
    assert "choice" not in vars(problem._formulation)


def test_a_group_is_one_attribute():
    frame = noise(300, 6)
    problem = posed(frame, (frame.x1 > 0.5) ^ (frame.x4 > 0.5), groups={"both": ["x1", "x4"]})
    assert enough(problem.frontier()) == "both"


def test_named_classes_are_told_from_the_rest():
    frame = noise(300, 6)
    y = np.where(frame.x0 > 0.7, "rare", np.where(frame.x1 > 0.5, "a", "b"))
    assert enough(posed(frame, y, classes=["rare"]).frontier()) == "x0"


def test_a_measured_decision_is_cut():
    frame = noise(300, 6)
    frontier = posed(frame, frame.x2 * 100).frontier()
    assert enough(frontier) == "x2" and "cut into classes" in frontier.attrs["notes"][0]


def test_each_budget_gets_its_best():
    frame = noise(400, 30)
    frame["cheap"] = frame.x0 + frame.pop("x29") / 2
    frame["twin"] = frame.x1
    costs = {"x0": 100, "x1": 7, "twin": 2.5, "cheap": 0}
    frontier = posed(frame, frame.x0 + frame.x1 > 1, costs=costs).frontier(3)
    assert (enough(frontier), frontier.cost[2]) == ("x0 twin", 102.5)
    budgets = [(one["cost"], one["attributes"]) for one in frontier.attrs["budgets"]]
    assert budgets == [(0, ("cheap",)), (2.5, ("cheap", "twin")), (102.5, ("x0", "twin"))]


@pytest.mark.parametrize("y", [[0], [0, 1], [0, 0, 0], [0, 1, 2]])
def test_nothing_is_enough_where_nothing_can_be_learnt(y):
    frontier = posed(noise(len(y), 1).assign(same=1, empty=np.nan), y).frontier()
    assert len(frontier) == 5 and np.isfinite(frontier.value).all() and not frontier.enough.any()


@pytest.mark.parametrize("stop", [OutOfTime, KeyboardInterrupt])
def test_after_a_stop_every_size_has_an_answer(stop, monkeypatch):
    def grown(*_):
        raise stop

    monkeypatch.setattr(Search, "_grown", grown)
    try:
        frontier = mr.Problem(INSTANCES / "digits.csv").frontier()
    except KeyboardInterrupt as interrupted:
        frontier = interrupted.best
    assert frontier.attributes.map(len).tolist() == frontier.index.tolist() == list(range(1, 9))
    assert frontier.attrs["cut_short"] and frontier.optimal.tolist() == [True] + [False] * 7


def test_the_default_measure_is_the_criterion_once_the_user_has_chosen():
    path = INSTANCES / "xu-2006.csv"
    assert mr.Problem(path).frontier().attrs["measure"] == "prediction"
    assert mr.Problem(path, preserve="pairs").frontier().attrs["measure"] == "pairs"
    problem = mr.Problem(path, "classical")
    frontier = problem.frontier()
    assert frontier.optimal.all() and (frontier.bound == frontier.value).all()
    assert frontier.index[frontier.enough].item() == problem.solve().size


def test_a_criterion_has_no_rows_where_every_column_is_screened_out():
    assert posed(noise(200, 3), np.arange(200) % 2).frontier(measure="pairs").empty


@pytest.mark.parametrize(
    ("problem", "options", "message"),
    [
        ({}, {"max_size": 0}, "from 1 up"),
        ({}, {"max_size": 2.5}, "from 1 up"),
        ({}, {"measure": "predicton"}, "Did you mean 'prediction'"),
        ({"keep": ["x0", "x1"]}, {"max_size": 1}, "no room for 2 kept"),
        ({"exclude": ["x0", "x1", "kind", "sort"]}, {}, "Exclude fewer"),
        ({"redundancy": 2}, {}, "no redundancy"),
    ],
)
def test_refusals(problem, options, message):
    with pytest.raises(mr.MinreductError, match=message):
        posed(noise(20, 2), np.arange(20) % 2, **problem).frontier(**options)


def test_prediction_needs_a_decision():
    with pytest.raises(mr.MinreductError, match="needs a decision"):
        mr.Problem(mr.Table(noise(20, 2), None)).frontier(measure="prediction")


def test_the_command_shows_and_saves_the_frame(capsys, tmp_path):
    path, output, picture = str(INSTANCES / "wine.csv"), tmp_path / "a.csv", tmp_path / "a.svg"
    frontier = mr.Problem(path, costs={"proline": 9}).frontier(4)
    command = ["frontier", path, "--max-size", "4", "--cost", "proline=9"]
    assert run([*command, "--output", str(output), "--plot", str(picture)]) == 0
    text = capsys.readouterr().out
    assert text.startswith("Enough") and "for each budget" in text
    assert pd.read_csv(output).value.tolist() == frontier.value.tolist() and picture.exists()
    assert run([*command, "--json"]) == 0
    rows = json.loads(capsys.readouterr().out)["frontier"]
    assert [tuple(row["attributes"]) for row in rows] == frontier.attributes.tolist()


def test_a_plain_shift_is_seen_on_few_rows_of_many_columns():
    rng, y = np.random.default_rng(0), np.arange(60) % 2
    frame = pd.DataFrame(rng.normal(size=(60, 2000))).add_prefix("x")
    frame["x2"] = np.repeat(norm.ppf(np.linspace(0.02, 0.98, 30)), 2) + 1.5 * y
    assert enough(posed(frame, y).frontier(3)) == "x2"


def test_a_repeated_id_is_left_out_unless_it_is_kept():
    patients = np.arange(300) // 5
    frame = noise(300, 2).assign(patient_id=[f"P{one}" for one in patients])
    frontier = posed(frame, patients % 2).frontier()
    assert (
        enough(frontier) == ""
        and "Left out as repeated ids: patient_id." in frontier.attrs["notes"]
    )
    assert enough(posed(frame, patients % 2, keep="patient_id").frontier()) == "patient_id"
    assert posed(frame[["patient_id"]], patients % 2).frontier().empty
