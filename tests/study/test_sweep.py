"""Sweeps of one parameter."""

from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from sklearn.model_selection import StratifiedKFold, cross_val_score
from sklearn.neighbors import KNeighborsClassifier
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import MinMaxScaler

import minreduct as mr

INSTANCES = Path(__file__).parents[2] / "instances"
WINE, CARS, CLINIC = (INSTANCES / f"{name}.csv" for name in ("wine", "cars", "clinic"))


def test_a_sweep_agrees_with_a_pipeline_on_the_same_folds():
    frame = pd.read_csv(WINE)
    X, y = frame.iloc[:, :-1], frame.iloc[:, -1]
    folds = StratifiedKFold(3, shuffle=True, random_state=4)

    def scores(*steps):
        pipeline = make_pipeline(*steps, MinMaxScaler(), KNeighborsClassifier(3))
        return cross_val_score(pipeline, X, y, cv=folds)

    row = mr.sweep(WINE, "radius", [0.1], folds=3, seed=4).loc[0.1]
    reduced = scores(mr.ReductSelector(radius=0.1, prefer=None))
    expected = [reduced.mean(), reduced.max(), scores().mean(), 1 - row["size"] / 13]
    assert row[["knn", "knn_best", "knn_all", "reduction"]].tolist() == pytest.approx(expected)


def test_preparation_is_fitted_on_the_training_rows():
    seen = []

    def widened(table):
        seen.append(len(table))
        return table.widen(0.5)

    swept = mr.sweep(INSTANCES / "iris.csv", "alpha", [0.3, 0.7], folds=3, prepare=widened)
    assert sorted(set(seen)) == [100, 150] and seen.count(150) == 1  # once, to stratify
    assert swept.loc[0.3, "gamma_all"] < swept.loc[0.7, "gamma_all"]


def test_sweeps_over_quality_and_rows():
    by_quality = mr.sweep(CLINIC, "quality", [0.5, 1], folds=2)
    assert by_quality.loc[0.5, "size"] < by_quality.loc[1, "size"]
    assert (by_quality["gamma"] >= by_quality.index * by_quality["gamma_all"]).all()
    by_rows = mr.sweep(mr.Problem(WINE, mr.Neighborhood(0.2)), "rows", [0.001, 0.2, 1], folds=2)
    assert by_rows["size"].is_monotonic_increasing and by_rows["size"].iloc[0] == 0


def test_given_pseudo_labels_follow_the_rows():
    model = mr.Neighborhood(pseudo_labels=np.arange(150) // 50)
    assert mr.sweep(INSTANCES / "iris.csv", values=[0.3], model=model)["size"].tolist() == [0]


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"over": "size"}, "no parameter"),
        ({"model": "classical"}, "radius is for the neighborhood"),
        ({"values": []}, "one or more numbers"),
        ({"over": "rows", "values": [2]}, "at most 1"),
        ({"folds": 1}, "from 2 up"),
        ({"decision": None}, "needs a decision"),
        ({"methd": "johnson"}, "Did you mean 'method'"),
        ({"values": [0.1], "method": "best"}, "no method"),
    ],
)
def test_sweep_refusals(options, message):
    with pytest.raises(mr.MinreductError, match=message):
        mr.sweep(WINE, **options)


def test_the_reduction_counts_screened_and_grouped_columns():
    frame = pd.DataFrame(np.random.default_rng(0).normal(size=(100, 4)), columns=list("abcd"))
    frame["class"] = frame["a"] > 0
    assert mr.sweep(frame, "rows", [1], folds=2)["reduction"].tolist() == [0.75]
    grouped = mr.sweep(frame, "rows", [1], folds=2, groups={"both": ["a", "b"]})
    assert grouped[["size", "reduction"]].iloc[0].tolist() == [1, 0.5]


def test_ctrl_c_keeps_the_finished_folds():
    def stop(done, total):
        if done == 3:  # the first fold's two reducts, and its baseline
            raise KeyboardInterrupt

    frame = mr.sweep(CLINIC, "quality", [0.8, 1], folds=2, n_jobs=1, progress=stop)
    assert frame.attrs["interrupted"] and frame[["knn", "svm_all"]].notna().all(axis=None)
    assert frame["note"].tolist() == ["interrupted: 1 of 2 folds"] * 2
