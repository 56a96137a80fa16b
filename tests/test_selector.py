"""The scikit-learn selector."""

from pathlib import Path

import numpy as np
import pandas as pd
import polars as pl
import pytest
from sklearn.model_selection import GridSearchCV, cross_val_score
from sklearn.neighbors import KNeighborsClassifier
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import OneHotEncoder
from sklearn.utils.estimator_checks import parametrize_with_checks

import minreduct as mr

INSTANCES = Path(__file__).parents[1] / "instances"


def split(name):
    frame = pd.read_csv(INSTANCES / name, na_values="?")
    return frame.iloc[:, :-1], frame.iloc[:, -1]


@parametrize_with_checks([mr.ReductSelector(), mr.ReductSelector(method="significance")])
def test_scikit_learns_checks(estimator, check):
    check(estimator)


def test_it_selects_what_solve_prefers():
    X, y = split("wine.csv")
    selector = mr.ReductSelector().set_output(transform="pandas").fit(X, y)
    best = mr.Problem(INSTANCES / "wine.csv").solve(prefer="separation")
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
