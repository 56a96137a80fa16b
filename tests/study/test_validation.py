"""Validation of reducts, named attributes, rules and the frontier."""

import json
import threading
from itertools import permutations
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from sklearn.model_selection import StratifiedKFold, cross_validate
from sklearn.neighbors import KNeighborsClassifier
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import MinMaxScaler
from sklearn.svm import SVC

import minreduct as mr
from minreduct.study import classifiers
from minreduct.study.scores import scored

INSTANCES = Path(__file__).parents[2] / "instances"
WINE, CARS, CLINIC = (INSTANCES / f"{name}.csv" for name in ("wine", "cars", "clinic"))


def noise(rows, columns=4):
    return pd.DataFrame(np.random.default_rng(0).normal(size=(rows, columns))).add_prefix("x")


def test_validation_finds_structure():
    found = mr.validate(
        WINE, folds=3, classifiers=["knn"], keep="ash", model=mr.Neighborhood("auto")
    )
    accuracy = found.accuracy.loc["knn"]
    assert accuracy["majority"] == pytest.approx(71 / 178, abs=0.01)
    assert accuracy["reduct"] > 0.85 and accuracy["all"] > 0.85
    assert found.chosen["ash"] == 3 and found.chosen.sum() == sum(r.size for r in found.reducts)
    assert found.may_be_chance is False is found.to_dict()["may_be_chance"]
    assert all(one.settings == found.minimum.settings for one in found.shuffled)
    assert "Random labels need more" in str(found) and "<table>" in found._repr_html_()


def test_validation_exposes_noise():
    rng = np.random.default_rng(0)
    found = mr.validate(rng.integers(2, size=(40, 31)), classifiers="knn")
    assert found.may_be_chance and "may be chance" in str(found)
    assert found.accuracy.loc["knn", "reduct"] < 0.75


def test_validation_of_a_binned_decision_and_of_intervals():
    binned = mr.validate(WINE, decision="alcohol", prepare=lambda t: t.bin(2), classifiers="svm")
    assert binned.accuracy.loc["svm", "all"] > binned.accuracy.loc["svm", "majority"]
    assert mr.validate(INSTANCES / "birds.csv", classifiers="knn").minimum.model == "interval"


def test_scores_and_their_spread_are_those_of_scikit_learn():
    frame, names = pd.read_csv(WINE), ["ash", "hue"]
    found = mr.validate(WINE, names, folds=3, seed=2, classifiers="knn")
    scoring = {name: name for name in ("accuracy", "balanced_accuracy")} | {
        "roc_auc": "roc_auc_ovr"
    }
    expected = cross_validate(
        make_pipeline(MinMaxScaler(), KNeighborsClassifier(3)), frame[names], frame.iloc[:, -1],
        cv=StratifiedKFold(3, shuffle=True, random_state=2), scoring=scoring,
    )  # fmt: skip
    row = found.scores.loc["named", "knn"]
    for name in scoring:
        folds = expected[f"test_{name}"]
        assert [row[name], row[f"{name}_sd"]] == pytest.approx([folds.mean(), folds.std(ddof=1)])


def test_the_variance_under_chance_is_that_of_all_permutations():
    votes = np.random.default_rng(0).integers(3, size=(6, 3))
    known = mr.Table(pd.DataFrame({"a": 0, "d": [0, 0, 0, 1, 1, 2]})).target
    orders = {tuple(known.codes[list(order)]): order for order in permutations(range(6))}
    scores = [scored(votes, votes.argmax(1), known.take(list(o)), known) for o in orders.values()]
    areas = [score.roc_auc for score in scores]
    assert [np.mean(areas), np.var(areas)] == pytest.approx([0.5, scores[0].chance_variance])


@pytest.mark.parametrize("rare", [3, 12])
def test_a_rare_class_does_not_flatter_noise(rare):
    frame = noise(400).assign(d=np.arange(400) < rare)
    found = mr.validate(frame, ["x0", "x1"], classifiers=["knn", "svm"])
    assert found.accuracy["named"].min() > 0.95
    assert found.balanced_accuracy["majority"].tolist() == [0.5, 0.5]
    assert found.predicts is False and "No better than guessing" in str(found)


def test_a_rare_class_that_can_be_found_is_said_to_be():
    frame = noise(400).assign(d=lambda frame: frame["x0"] > 1.8)
    assert mr.validate(frame, "x0", classifiers="knn").predicts
    assert "All attributes together do" in str(mr.validate(frame, "x1", classifiers="svm"))


def test_an_answer_that_predicts_is_never_called_chance():
    frame = pd.DataFrame(np.random.default_rng(0).integers(2, size=(80, 2)))
    found = mr.validate(frame.assign(d=frame[0] ^ frame[1]), classifiers="knn", preserve="pairs")
    assert [one.size for one in found.shuffled] == [found.minimum.size] * 3
    assert found.may_be_chance is False and "may be chance" not in str(found)


def test_too_few_rows_get_no_verdict():
    frame = pd.DataFrame({"a": [0, 0, 0, 1, 1, 1], "d": list("nnnyyy")})
    found = mr.validate(frame, folds=3, classifiers="svm")
    assert found.predicts is None and "too few rows" in str(found)


def test_screening_sees_neither_the_held_out_rows_nor_the_true_labels_of_a_shuffle():
    wide = noise(60, 400).assign(d=np.arange(60) % 2)
    assert mr.validate(wide, classifiers="knn").predicts is False
    found = mr.validate(WINE, classifiers="knn", folds=2)
    assert found.minimum.size and not any(one.size for one in found.shuffled)
    assert "no attribute is chosen at all" in str(found)


def test_a_measured_decision_is_cut_into_classes():
    frame = noise(150).assign(d=lambda frame: np.exp(frame["x0"]))
    for of, judge in ("reduct", "knn"), ("rules", "rules"):
        found = mr.validate(frame, of=of, classifiers="knn", shuffles=1)
        assert found.balanced_accuracy.loc["knn", "majority"] == pytest.approx(1 / 3)
        assert found.accuracy.loc[judge, of] > 0.9


def test_rules_are_scored_on_rows_that_they_never_saw():
    frame = pd.read_csv(CLINIC, keep_default_na=False)
    right, covered = [], []
    for train, test in StratifiedKFold(3, shuffle=True, random_state=0).split(
        frame, frame.iloc[:, -1]
    ):
        predicted = mr.Problem(frame.iloc[train]).rules(min_support=2).predict(frame.iloc[test])
        right.append((predicted == frame.iloc[test, -1]).mean())
        covered.append(predicted.notna().mean())
    found = mr.validate(frame, of="rules", min_support=2, folds=3, classifiers="knn")
    row = found.scores.loc["rules", "rules"]
    assert [row["accuracy"], row["coverage"]] == pytest.approx([np.mean(right), np.mean(covered)])
    assert row["coverage"] < 1 and f"cover {row['coverage']:.1%}" in str(found)
    json.dumps(found.to_dict(), allow_nan=False)


def test_the_frontier_is_scored_at_each_size():
    frame = noise(200).assign(d=lambda frame: (frame["x0"] > 0) ^ (frame["x1"] > 0))
    found = mr.validate(frame, of="frontier", max_size=3, folds=2, classifiers="knn")
    accuracy = found.accuracy.loc["knn"]
    assert accuracy.index.tolist() == [1, 2, 3, "enough", "all", "majority"]
    assert accuracy[1] < 0.65 and accuracy["enough"] == accuracy[2] > 0.85
    assert found.chosen.to_dict() == {"x0": 2, "x1": 2} and "best 2" in str(found)
    json.dumps(found.to_dict(), allow_nan=False)


def test_a_sample_keeps_every_class_and_is_owned_up_to(monkeypatch):
    monkeypatch.setattr(classifiers, "MOST_ROWS", 20)
    sizes, fit = [], SVC.fit
    monkeypatch.setattr(
        SVC, "fit", lambda svm, X, y: sizes.append(np.bincount(y)) or fit(svm, X, y)
    )
    found = mr.validate(noise(400).assign(d=np.arange(400) < 4), "x0", folds=2, classifiers="svm")
    assert np.array(sizes).tolist() == [[20, 1]] * 4
    assert found.notes == ("A sample of 20 of the 200 training rows was given to the SVM.",)


@pytest.mark.parametrize("n_jobs", [1, 2])
def test_the_limit_does_not_wait_for_a_classifier(monkeypatch, n_jobs):
    mr.validate(CLINIC, "cough", classifiers="knn", folds=2)  # loads the libraries
    release, fit = threading.Event(), SVC.fit
    monkeypatch.setattr(SVC, "fit", lambda *given: release.wait(60) and fit(*given))
    limits = {"total_time_limit": 1, "n_jobs": n_jobs}
    try:
        found = mr.validate(CLINIC, "cough", classifiers=["knn", "svm"], **limits)
        swept = mr.sweep(CLINIC, "quality", [1], **limits)
    finally:
        release.set()
    assert found.accuracy.index.tolist() == ["knn"] and not found.interrupted
    assert found.notes == (f"Out of time, so this leaves out {5 - n_jobs} of the 5 folds, SVM.",)
    assert swept[["knn", "svm"]].notna().iloc[0].tolist() == [True, False]
    assert swept.loc[1, "note"] == "out of time: 1 of 5 folds"


def test_ctrl_c_keeps_the_finished_folds():
    def stop(done, total):
        if done == 2:
            raise KeyboardInterrupt

    found = mr.validate(CLINIC, classifiers="knn", n_jobs=1, progress=stop)
    assert found.interrupted and len(found.reducts) == 2 and found.minimum is None
    assert "Interrupted, so this leaves out 3 of the 5 folds" in str(found)


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"of": "rule"}, "Did you mean 'rules'"),
        ({"attributes": "hu"}, "Did you mean 'hue'"),
        ({"of": "frontier", "attributes": "hue"}, "chooses its own"),
        ({"max_size": 3}, "no option 'max_size'"),
        ({"classifiers": []}, "at least one classifier"),
    ],
)
def test_refusals(options, message):
    with pytest.raises(mr.MinreductError, match=message):
        mr.validate(WINE, **options)
