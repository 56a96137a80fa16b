"""The worked examples, the automatic choices, and requests that cannot be met."""

import json
import pickle
from pathlib import Path

import numpy as np
import pandas as pd
import pytest

import minreduct as mr
from minreduct.discernibility.decision_system import DecisionSystem
from tests.cases import frame_of, random_case

INSTANCES = Path(__file__).parents[1] / "instances"


def test_the_example_of_xu_and_others():
    problem = mr.Problem(INSTANCES / "xu-2006.csv", "classical")
    assert sorted(problem.reducts(minimum=True)) == [("a", "d"), ("b", "c")]
    assert list(problem.approximations().positive) == ["X1", "X2", "X3", "X4", "X5", "X8", "X12"]


def test_kryszkiewiczs_cars():
    def reduct(preserve, **how):
        problem = mr.Problem(INSTANCES / "cars.csv", "incomplete", preserve)
        return problem.solve(**how).attributes

    assert reduct("positive") == reduct("generalized") == ("size", "max_speed")
    assert reduct("granularity", method="frequency", prune=False) == ("price", "size", "max_speed")
    relation = mr.Problem(INSTANCES / "cars.csv")._formulation.system.relation
    assert [relation.granularity(attribute) for attribute in range(4)] == [28, 36, 26, 24]


def ranked(labels):
    return pd.Categorical(labels, ["low", "high"], ordered=True)


@pytest.mark.parametrize(
    ("column", "decision", "model"),
    [
        (["x", "y"], [0, 1], "classical"),
        ([1.0, 2.0], [0, 1], "classical"),
        (["x", None], [0, 1], "incomplete"),
        ([0.5, None], [0, 1], "neighborhood"),
        ([*range(21), 0], [0, 1] * 11, "neighborhood"),
        ([(0, 1), (2, 3)], [0, 1], "interval"),
        (ranked(["low", "high"]), ranked(["low", "high"]), "dominance"),
        (ranked(["low", "high"]), ["no", "yes"], "classical"),
    ],
)
def test_auto_takes_the_first_model_that_fits_and_says_why(column, decision, model):
    best = mr.Problem(pd.DataFrame({"a": column, "d": decision})).solve()
    assert best.model == model and best.why


def test_auto_keeps_all_pairs_where_the_region_is_small_unless_told_otherwise():
    cars = INSTANCES / "cars.csv"
    assert mr.Problem(cars).preserve == "pairs"
    assert "only 50% of the rows" in mr.Problem(cars).why
    assert mr.Problem(cars, "incomplete").preserve == "positive"
    assert mr.Problem(cars, quality=0.9).preserve == "positive"
    assert mr.Problem(mr.read_table(cars, None)).preserve == "granularity"


@pytest.mark.parametrize("metric", ["euclidean", "manhattan", "chebyshev"])
@pytest.mark.parametrize(("rows", "width"), [(5, 2), (14, 5), (90, 3), (90, 9), (200, 14)])
def test_the_automatic_radius_follows_its_definition(metric, rows, width):
    rng = np.random.default_rng(rows)
    cells, classes = rng.random((rows, width)), np.arange(rows) % 3
    cells[rng.random(cells.shape) < 0.03] = np.nan
    scaled = (cells - np.nanmin(cells, 0)) / (np.nanmax(cells, 0) - np.nanmin(cells, 0))
    gaps = np.nan_to_num(scaled[:, None] - scaled)
    order = {"euclidean": 2, "manhattan": 1, "chebyshev": np.inf}[metric]
    distances = np.where(classes[:, None] == classes, np.inf, np.linalg.norm(gaps, order, axis=2))
    expected = np.clip(np.percentile(distances.min(axis=1), 10) / 2, 0.01, 0.15)
    problem = mr.Problem(np.column_stack([cells, classes]), mr.Neighborhood("auto", metric))
    assert problem.model.radius == pytest.approx(expected)


def test_kmeans_labels_only_narrow_neighborhoods_and_are_repeatable():
    wine = mr.read_table(INSTANCES / "wine.csv")
    some = wine.attributes[:3]
    refined = mr.Problem(wine, mr.Neighborhood(0.2, pseudo_labels="kmeans"))
    assert refined.quality(some) > mr.Problem(wine, mr.Neighborhood(0.2)).quality(some)
    found = refined.solve("significance")
    assert found == refined.solve("significance")
    assert refined.check(found).minimal


def test_a_new_row_can_shrink_the_core_and_bring_absorbed_sets_back():
    frame = pd.DataFrame([[1, 0, 1], [0, 0, 0], [2, 2, 2]], columns=["a", "b", "d"])
    problem = mr.Problem(frame, "dominance")
    assert (problem.core(), list(problem.sets())) == (("a",), [("a",)])
    problem.add(pd.DataFrame([[0, 0, 1], [1, 0, 0]], columns=frame.columns))
    assert (problem.core(), list(problem.sets())) == ((), [("a", "b")])


@pytest.mark.parametrize("kind", ["classical", "incomplete", "dominance"])
def test_add_does_not_start_again(kind, monkeypatch):
    case = random_case(3, kind, rows=60, width=5)
    frame = frame_of(case)
    problem = mr.Problem(frame, case.model)
    core, sets = problem.core(), list(problem.sets())
    for starting_again in (
        "formulation.of_table.find_core",
        "discernibility.pair_oracle.all_pair_sets",
    ):
        monkeypatch.setattr(f"minreduct.{starting_again}", None)
    monkeypatch.setattr("minreduct.relations.tolerance.Tolerance.neighbour_union", None)
    problem.add(frame[:1])
    assert (len(problem.table), problem.core(), list(problem.sets())) == (61, core, sets)


def test_a_verdict_and_a_stream_keep_to_the_table_that_they_were_made_for():
    problem = mr.Problem(pd.DataFrame({"a": [0, 1], "b": [0, 0], "d": [0, 1]}))
    verdict, stream = problem.check(["a", "b"]), problem.reducts()
    problem.add(pd.DataFrame({"a": [0], "b": [1], "d": [1]}))
    assert (verdict.redundant, verdict.gap, list(stream)) == (("b",), 1, [("a",)])
    assert problem.check(["a", "b"]).minimal


def test_problems_and_answers_can_be_pickled():
    problem = mr.Problem(INSTANCES / "wine.csv")
    best = problem.solve()
    assert pickle.loads(pickle.dumps(best)) == pickle.loads(pickle.dumps(problem)).solve() == best


def test_nothing_is_worked_out_before_the_time_limit_starts(monkeypatch):
    monkeypatch.setattr(DecisionSystem, "objects", None)
    assert mr.Problem(INSTANCES / "wine.csv").attributes[0] == "alcohol"


def test_compare_skips_johnson_with_the_reason_where_there_is_no_collection():
    frame = mr.Problem(INSTANCES / "iris.csv", mr.Neighborhood(cooccurrence=True)).compare()
    assert list(frame.index) == ["exact", "significance", "frequency", "johnson"]
    assert frame.loc["johnson", "note"].startswith("skipped: This model has no collection")
    assert frame.loc["exact", "optimal"] and frame.loc["exact", "gap"] == 0


FRAME = pd.DataFrame({"size": ["s", "l", "m"], "price": [1.5, 2, 3], "d": [0, 1, 1]})


@pytest.mark.parametrize(
    ("request_", "message"),
    [
        (lambda: mr.Problem(FRAME, "clasical"), "Did you mean 'classical'"),
        (lambda: mr.Problem(FRAME, preserve="all"), "no criterion 'all'"),
        (lambda: mr.Problem(FRAME, quality=1.5), "quality must be"),
        (lambda: mr.Problem(FRAME, classes=[7]), "no class '7'"),
        (lambda: mr.Problem(mr.Table(FRAME, None), preserve="pairs"), "must have a decision"),
        (lambda: mr.Problem(FRAME, keep=["prise"]), "Did you mean 'price'"),
        (lambda: mr.Problem(FRAME, costs={"price": -1}), "cost of 'price'"),
        (lambda: mr.Problem(FRAME, costs={"price": 10**400}), "cost of 'price'"),
        (lambda: mr.Problem(FRAME, costs={"price": 1e18}), "too far apart"),
        (lambda: mr.Problem(FRAME).solve(solver="gurobi"), "no solver 'gurobi'"),
        (lambda: mr.Problem(FRAME).solve(time_limit=0), "time limit must be"),
        (lambda: mr.Problem(FRAME).solve(n_jobs=0), "must be 1 or more"),
        (lambda: mr.Problem(FRAME).solve(executor=object()), "dask.distributed.Client"),
        (lambda: mr.Problem(FRAME, "dominance").solve(), "'size' has labels with no order"),
        (lambda: mr.Problem(FRAME, mr.Dominance({"size": ["s", "l"]})).solve(), "leaves out 'm'"),
        (lambda: mr.Neighborhood(radius=-1), "radius must be"),
        (lambda: mr.Neighborhood(radius=float("nan")), "radius must be"),
        (lambda: mr.Neighborhood(metric="cosine"), "no metric 'cosine'"),
        (lambda: mr.Interval(alpha=2), "alpha must be"),
        (lambda: mr.Problem(FRAME, mr.Neighborhood(pseudo_labels=[0])).solve(), "1 pseudo-labels"),
    ],
)
def test_a_bad_request_names_its_cause(request_, message):
    with pytest.raises(mr.MinreductError, match=message):
        request_()


def test_a_far_outlier_does_not_swamp_other_differences():
    points = pd.DataFrame({"a": [-1e18, 1, 2], "b": [0, 0, 1], "d": [0, 0, 1]})
    assert mr.Problem(points, mr.Neighborhood(0.5, scale=False)).core() == ()
    ranges = pd.DataFrame({"a": [(-1e30, 0), (1, 2), (5, 6)], "d": [0, 0, 1]})
    assert mr.Problem(ranges, "interval").quality() == 1
    longs = pd.DataFrame({"a": [2**60, 2**60 + 1], "d": [0, 1]})
    assert mr.Problem(longs, mr.Neighborhood(0.5, scale=False)).quality() == 1


def test_uneven_costs_take_few_budgets():
    frame = pd.DataFrame({"a": [0, 1], "b": [0, 1], "c": 0, "e": 0, "f": 0, "d": [0, 1]})
    best = mr.Problem(frame, costs={"a": 1e6, "b": 1e6}).solve(time_limit=None)
    assert best.optimal and best.cost == 1e6 and len(best.history) < 500


def test_a_proved_answer_does_not_depend_on_earlier_calls():
    rng = np.random.default_rng(8)
    frame = pd.DataFrame(rng.integers(4, size=(200, 11))).assign(d=rng.integers(9, size=200))
    grown, fresh = mr.Problem(frame[:199], "classical"), mr.Problem(frame, "classical")
    grown.sets()
    grown.add(frame[199:])
    assert list(grown.reducts()) == list(fresh.reducts())
    assert grown.solve(solver="cpsat") == fresh.solve(solver="cpsat")


def test_a_row_that_the_model_cannot_rank_is_not_added():
    problem = mr.Problem(pd.DataFrame({"a": [2, 3], "d": [0, 1]}), mr.Dominance({"a": [2, 3]}))
    with pytest.raises(mr.MinreductError, match="leaves out '9'"):
        problem.add(pd.DataFrame({"a": [9], "d": [1]}))
    assert problem.solve().attributes == ("a",)


def test_numpy_numbers_do_as_options():
    model = mr.Neighborhood(np.float32(0.25), cooccurrence=np.True_)
    settings = json.loads(json.dumps(mr.Problem(FRAME, model).solve().to_dict()))["settings"]
    assert settings == {"radius": 0.25, "metric": "euclidean", "cooccurrence": True}
    assert mr.Problem(FRAME, keep=["size", "price"]).count_reducts(max_size=np.uint8(1)) == 0
    assert mr.Problem(FRAME).solve(time_limit=10**400).optimal


def test_a_model_with_no_sets_has_no_core_and_its_report_claims_none():
    problem = mr.Problem(FRAME, mr.Neighborhood(cooccurrence=True))
    with pytest.raises(mr.MinreductError, match="no core"):
        problem.core()
    assert "core" not in str(problem.report(problem.solve()))


def test_a_quality_is_no_share_of_a_region_that_the_cuts_have_emptied():
    rng = np.random.default_rng(0)
    x = rng.random(500)
    frame = pd.DataFrame({"x": x, "d": (x > 0.5) ^ (rng.random(500) < 0.1)})
    best = mr.Problem(frame, quality=0.9).solve()
    assert (best.attributes, best.preserve) == (("x",), "pairs")


@pytest.mark.parametrize("options", [{"redundancy": 2}, {"quality": 0.9}, {"preserve": "entropy"}])
def test_a_table_in_which_nothing_beats_chance_has_the_empty_answer(options):
    rng = np.random.default_rng(0)
    frame = pd.DataFrame(rng.random((200, 3))).assign(d=rng.integers(2, size=200))
    problem = mr.Problem(frame, **options)
    best = problem.solve()
    assert best.optimal and [best.attributes] == list(problem.reducts()) == [()]
    assert "chance" in str(problem.report(best)) and problem.check([0]).redundant == (0,)
