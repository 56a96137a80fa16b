"""What a report says of the choices that `auto` made."""

import json

import numpy as np
import pandas as pd

import minreduct as mr


def reported(table, *settings):
    problem = mr.Problem(table, *settings)
    report = problem.report(problem.solve())
    return " ".join(str(report).split()), report.to_dict()


def clinic():
    rng = np.random.default_rng(0)
    frame = pd.DataFrame(
        {"glucose": rng.integers(100, 170, 400), "shoe": rng.random(400), "one": 1}
    )
    return frame.assign(sick=np.where(frame.glucose > 126, "yes", "no"))


def test_thresholds_reasons_and_the_scope_of_the_proof():
    text, data = reported(clinic())
    assert "1 of 3 attributes: proved minimum glucose core cut at 126.5" in text
    assert "than chance would, alone or in a pair: shoe 1 column that shows only one value" in text
    assert "The proof is for the table as cut" in text
    assert "expect about 100% right, against 66% for always guessing 'yes'" in text
    assert (data["cuts"], list(data["set_aside"])) == ({"glucose": [126.5]}, ["shoe", "one"])


def test_dates_are_text_in_the_data():
    days = pd.date_range("2020-01-01", periods=80)
    _, data = reported(pd.DataFrame({"day": days, "late": days > "2020-02-01"}))
    assert json.loads(json.dumps(data["cuts"])) == {"day": ["2020-02-01"]}


def test_the_estimate_is_not_fooled_by_a_reduct_of_random_symbols():
    text, data = reported(np.random.default_rng(0).integers(3, size=(150, 25)))
    assert data["estimate"]["accuracy"] < 0.42
    assert "no better than guessing" in text


def test_the_estimate_is_no_higher_than_the_answer_earns():
    rng = np.random.default_rng(0)
    frame = pd.DataFrame(rng.integers(2, size=(120, 3)), columns=["a", "b", "d"])
    frame["a"], frame["code"] = frame.d, [f"c{number // 2}-{d}" for number, d in enumerate(frame.d)]
    problem = mr.Problem(mr.Table(frame, "d"))
    other = mr.Problem(mr.Table(frame, "d"), exclude="a").solve()
    assert problem.report(problem.solve(prefer="separation")).to_dict()["estimate"]["accuracy"] == 1
    assert problem.report(other).to_dict()["estimate"]["accuracy"] < 0.8


def test_a_rare_class_gets_a_figure_of_its_own():
    frame = clinic()
    text, _ = reported(frame.assign(sick=frame.glucose > 164))
    assert "With each class counting alike" in text


def test_no_estimate_for_a_named_model_or_for_bins_that_saw_the_classes():
    assert reported(clinic(), "classical")[1]["estimate"] is None
    assert reported(mr.Table(clinic()).bin(strategy="mdl"))[1]["estimate"] is None


def test_a_long_answer_points_to_the_frontier():
    frame = pd.DataFrame(np.eye(8, dtype=int)[:, :7]).assign(d=[0] * 7 + [1])
    assert "most of the table" in reported(frame)[0]
    assert "frontier" not in reported(clinic())[0]
