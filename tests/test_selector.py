"""The scikit-learn selector."""

from itertools import combinations
from pathlib import Path

import numpy as np
import pandas as pd
import polars as pl
import pytest
from scipy import sparse
from sklearn.exceptions import ConvergenceWarning
from sklearn.model_selection import GridSearchCV, cross_val_score
from sklearn.neighbors import KNeighborsClassifier
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import OneHotEncoder
from sklearn.utils.estimator_checks import parametrize_with_checks

import minreduct as mr
from minreduct.prediction.best_columns import Search
from minreduct.support.runtime import OutOfTime

INSTANCES = Path(__file__).parents[1] / "instances"


def split(name):
    frame = pd.read_csv(INSTANCES / name, na_values="?")
    return frame.iloc[:, :-1], frame.iloc[:, -1]


@parametrize_with_checks(
    [
        mr.ReductSelector(),
        mr.ReductSelector(method="significance"),
        mr.ReductSelector(n_features_to_select=1),
    ]
)
def test_scikit_learns_checks(estimator, check):
    check(estimator)


def test_it_selects_what_solve_prefers():
    X, y = split("wine.csv")
    selector = mr.ReductSelector().set_output(transform="pandas").fit(X, y)
    best = mr.Problem(INSTANCES / "wine.csv").solve(prefer="prediction")
    assert selector.optimal_ and selector.result_ == best
    assert tuple(selector.get_feature_names_out()) == best.attributes
    pd.testing.assert_frame_equal(selector.transform(X), X[list(best)])


def test_containers_agree():
    X, y = split("wine.csv")
    expected = mr.ReductSelector().fit(X, y).support_.tolist()
    for cells, labels in (X.to_numpy(), y.tolist()), (pl.DataFrame(X.to_dict("list")), y):
        assert mr.ReductSelector().fit(cells, labels).support_.tolist() == expected


def test_rows_are_matched_by_position_and_y_may_share_a_name():
    X, y = split("wine.csv")
    expected = mr.ReductSelector().fit(X, y).result_
    assert mr.ReductSelector().fit(X.set_axis([0] * len(X)), y.rename("hue")).result_ == expected


def test_a_grid_search_varies_the_radius():
    pipeline = make_pipeline(mr.ReductSelector(), KNeighborsClassifier())
    search = GridSearchCV(pipeline, {"reductselector__radius": [0.05, 0.2]}, cv=2)
    search.fit(*split("wine.csv"))
    radius = search.best_estimator_[0].result_.settings["radius"]
    assert radius == search.best_params_["reductselector__radius"]
    assert len(set(search.cv_results_["mean_test_score"])) == 2


def test_text_gaps_and_an_identifier_in_a_pipeline():
    X, y = split("clinic.csv")
    selector = mr.ReductSelector(keep="smoker", costs={"swab": 3})
    pipeline = make_pipeline(
        selector, OneHotEncoder(handle_unknown="ignore"), KNeighborsClassifier(3)
    )
    assert cross_val_score(pipeline, X, y, cv=3).mean() > y.value_counts(normalize=True).max()
    names = pipeline.fit(X, y)[0].get_feature_names_out()
    assert "smoker" in names and "patient_id" not in names
    assert selector.result_.model == "incomplete"


def test_without_y_it_finds_a_key():
    X = np.array([[0, 0, 5], [0, 1, 6], [1, 0, 7], [1, 1, 8]])
    assert mr.ReductSelector().fit(X).get_support(indices=True).tolist() == [2]


def test_a_model_without_sets_needs_no_other_option():
    selector = mr.ReductSelector(mr.Neighborhood(cooccurrence=True), radius=0.1)
    assert selector.fit(*split("iris.csv")).result_.settings["radius"] == 0.1


def test_a_setting_of_another_model_is_refused():
    with pytest.raises(mr.MinreductError, match="radius is for the neighborhood model"):
        mr.ReductSelector("classical", radius=0.1).fit(*split("iris.csv"))


def selected(X, y=None, **options):
    return tuple(mr.ReductSelector(**options).fit(X, y).get_feature_names_out())


def test_a_number_takes_that_row_of_the_frontier_and_auto_the_one_that_is_enough():
    X, y = split("wine.csv")
    frontier = mr.Problem(INSTANCES / "wine.csv").frontier()
    for size in 1, 3, 6:
        assert selected(X, y, n_features_to_select=size) == frontier.attributes[size]
    assert (
        selected(X, y, n_features_to_select="auto") == frontier.attributes[frontier.enough].item()
    )
    assert len(selected(X, y, n_features_to_select="auto", max_size=1)) == 1
    assert len(selected(X, y, n_features_to_select=99)) == 13


@pytest.mark.parametrize("container", [pd.DataFrame, pl.DataFrame])
def test_auto_takes_nothing_from_noise(container):
    rng = np.random.default_rng(0)
    X = container({name: rng.random(200) for name in "abcde"})
    selector = mr.ReductSelector(n_features_to_select="auto").fit(X, rng.integers(2, size=200))
    with pytest.warns(UserWarning, match="No features"):
        assert selector.transform(X).shape == (200, 0)


@pytest.mark.parametrize("wanted", [0, -1, 0.5, True, "all"])
def test_a_wrong_number_of_features_is_refused(wanted):
    with pytest.raises(mr.MinreductError, match="n_features_to_select must be"):
        selected(*split("iris.csv"), n_features_to_select=wanted)


@pytest.mark.parametrize("wanted", [None, 1])
def test_a_group_comes_whole(wanted):
    X, y = split("iris.csv")
    ends = [X.columns[0], X.columns[3]]
    options = {"groups": {"ends": ends}, "keep": "ends", "n_features_to_select": wanted}
    assert set(ends) <= set(selected(X, y, **options))


def test_a_search_that_is_cut_short_warns(monkeypatch):
    def out_of_time(*_):
        raise OutOfTime

    monkeypatch.setattr(Search, "_grown", out_of_time)
    with pytest.warns(ConvergenceWarning, match="cut the search short"):
        assert len(selected(*split("digits.csv"), n_features_to_select=5)) == 5


def test_polars_columns_keep_their_types():
    X = pl.DataFrame({"half": [0.5] * 4, "big": [2**53, 2**53 + 1] * 2})
    y = pl.Series("y", [2**53, 2**53 + 1] * 2)
    selector = mr.ReductSelector("classical").fit(X, y)
    assert selector.transform(X).ravel().tolist() == y.to_list()
    assert selector.set_output(transform="polars").transform(X).equals(X.select("big"))
    assert selector.set_output(transform="pandas").transform(X)["big"].tolist() == y.to_list()


@pytest.mark.filterwarnings("error")
def test_a_y_in_another_order_is_warned_of():
    X, y = split("iris.csv")
    with pytest.warns(UserWarning, match="different orders"):
        selected(X, y[::-1])
    assert selected(X, y.set_axis(y.index + 1000)) == selected(X, y)


_MIXED = {
    "category": pd.Categorical(list("abab")),
    "numbered": pd.Categorical([1, 2, None, 2]),
    "bool": [True, False, False, True],
    "Int64": pd.array([1, None, 3, 4], "Int64"),
    "boolean": pd.array([True, None, False, True], "boolean"),
    "string": pd.array(["a", None, "c", "d"], "string"),
    "date": pd.date_range("2020-01-01", periods=4),
    "float": [0.5, 1.5, np.nan, 3.5],
}


@pytest.mark.parametrize("names", list(combinations(_MIXED, 2)), ids="-".join)
def test_transform_takes_what_fit_took(names):
    X = pd.DataFrame(_MIXED)
    cells = mr.ReductSelector("classical", keep=names).fit(X, [0] * 4).transform(X)
    assert np.array_equal(pd.isna(cells), X[list(names)].isna())
    assert cells[0].tolist() == [X[name][0] for name in names]
    assert not any(cell is pd.NA for cell in cells.flat)
    assert (cells.dtype == float) == {"category", "string", "date"}.isdisjoint(names)


@pytest.mark.parametrize("wanted", [None, 2])
def test_a_sparse_matrix_is_its_dense_twin(wanted):
    rng = np.random.default_rng(0)
    X = rng.integers(-1, 3, (60, 12)) * (rng.random((60, 12)) < 0.4) / 2
    X[:, 0], X[:, 1], X[:5, 2] = 0, rng.random(60) + 1, np.nan
    y, options = X[:, 4] + X[:, 7] > 0, {"n_features_to_select": wanted}
    assert selected(sparse.csr_array(X), y, **options) == selected(X, y, **options)


def test_the_time_limit_covers_reading_a_sparse_matrix():
    X = sparse.eye_array(4000, 20_000, format="csr")
    with pytest.raises(OutOfTime):
        selected(X, np.arange(4000) % 2, time_limit=1e-3)


@pytest.mark.parametrize("container", ["lists", "arrow"])
def test_long_whole_numbers_stay_apart_beside_fractions(container):
    import pyarrow

    columns = {"long": [2**60, 2**60 + 1], "half": [0.5, 0.5]}
    rows = [list(row) for row in zip(*columns.values(), strict=True)]
    X = rows if container == "lists" else pyarrow.table(columns)
    assert mr.ReductSelector("classical").fit(X, [0, 1]).get_support().tolist() == [True, False]
