"""The default on measurements finds planted columns, and nothing else."""

import numpy as np
import pandas as pd
import pytest

import minreduct as mr
from minreduct.auto.decision import with_classes


def noise(rows=400, seed=0):
    rng = np.random.default_rng(seed)
    frame = pd.DataFrame(rng.random((rows, 5)), columns=list("xyzuv"))
    frame["kind"], frame["other"] = rng.choice(list("abcd"), (2, rows))
    frame["day"] = pd.Timestamp("2020-01-01") + pd.to_timedelta(rng.integers(0, 900, rows), "D")
    frame["ticket"] = [f"T{number}" for number in rng.integers(0, rows, rows)]
    return frame


def answer(frame, **options):
    return set(mr.Problem(frame, **options).solve())


TRUTHS = {
    "threshold": (lambda f: f.x > 0.6, {"x"}),
    "narrow band": (lambda f: f.x.between(0.5, 0.56), {"x"}),
    "rare class": (lambda f: np.where(f.y > 0.98, 2, f.x > 0.5), {"x", "y"}),
    "diagonal": (lambda f: f.x + f.y > 1, {"x", "y"}),
    "exclusive or": (lambda f: (f.x > 0.5) ^ (f.y > 0.5), {"x", "y"}),
    "with a label": (lambda f: (f.x > 0.5) ^ (f.kind < "c"), {"x", "kind"}),
    "two labels": (lambda f: f.kind == f.other, {"kind", "other"}),
    "a date": (lambda f: f.day > "2021-01-01", {"day"}),
    "40 classes": (lambda f: (f.x * 40).astype(int), {"x"}),
    "a measurement": (lambda f: f.x * 1000, {"x"}),
}


@pytest.mark.parametrize("name", TRUTHS)
def test_planted_columns_are_found(name):
    truth, columns = TRUTHS[name]
    frame = noise()
    assert answer(frame.assign(d=truth(frame))) == columns


@pytest.mark.parametrize("shares", [[0.5, 0.5], [0.98, 0.02], [0.02] * 50])
def test_noise_gives_an_empty_answer(shares):
    frame = noise().assign(d=np.random.default_rng(1).choice(len(shares), 400, p=shares))
    problem = mr.Problem(frame)
    best = problem.solve()
    assert (best.attributes, best.optimal, problem.core()) == ((), True, ())
    assert "nothing beats chance" in str(problem.report(best))
    assert len(problem.set_aside) == 9


def test_copies_of_rows_are_no_evidence():
    frame = noise(100).assign(d=np.random.default_rng(1).random(100) < 0.5)
    assert answer(pd.concat([frame] * 6, ignore_index=True)) == set()


@pytest.mark.filterwarnings("error")
def test_one_class_is_not_screened_and_no_columns_need_no_rules():
    problem = mr.Problem(noise().assign(d=1))
    assert (problem.set_aside, problem.solve().size) == ({}, 0)
    problem = mr.Problem(noise().assign(d=np.arange(400) % 2))
    assert (problem.attributes, problem.rules().attributes) == ((), ())


def test_a_pair_is_found_among_thousands_of_columns():
    frame = pd.DataFrame(np.random.default_rng(0).random((200, 1500)))
    assert answer(frame.assign(d=(frame[7] > 0.5) ^ (frame[1234] > 0.5))) == {7, 1234}


def test_a_label_with_many_values_passes_on_its_merits():
    frame = noise(1000)
    frame["town"] = [f"t{number % 150}" for number in range(1000)]
    problem = mr.Problem(frame.assign(d=np.arange(1000) % 150 % 2))
    assert problem.solve().attributes == ("town",)
    assert "town has 150 labels" in str(problem.report(problem.solve()))


@pytest.mark.parametrize("columns", [["kind", "plane"], ["x", "kind", "plane"]])
def test_many_labels_that_tell_little_do_not_displace_a_cause(columns):
    rng, frame = np.random.default_rng(1), noise(4000)
    frame["plane"] = frame.kind + rng.integers(300, size=4000).astype(str)
    frame = frame[columns].assign(d=(frame.kind < "c") ^ (rng.random(4000) < 0.25))
    problem = mr.Problem(frame)
    assert problem.solve().attributes == ("kind",)
    assert "scattering the rows: plane" in " ".join(str(problem.report(problem.solve())).split())
    assert "plane" in answer(frame, keep="plane")
    assert "kind" not in answer(frame.assign(other=1)[["other", *frame]], exclude="kind")


@pytest.mark.parametrize("name", ["id", "patient_id", "PatientID"])
@pytest.mark.parametrize("columns", [["kind"], ["kind", "x"]])
def test_a_repeated_id_is_set_aside_and_its_rows_count_once(name, columns):
    people = noise(120)[columns]
    people[name] = np.arange(120)
    people["d"] = (people.kind < "c") ^ (np.random.default_rng(1).random(120) < 0.1)
    visits = people.loc[people.index.repeat(8)].reset_index(drop=True)
    visits.insert(0, "visit", np.arange(960) % 8)
    problem = mr.Problem(visits)
    assert set(problem.solve()) - {"visit"} == {"kind"}
    assert problem.set_aside[name] == "a repeated id"
    assert problem.report(problem.solve()).to_dict()["estimate"]["tested"] == 120
    assert name in answer(visits, keep=name)


def test_weak_columns_pass_together():
    rng = np.random.default_rng(0)
    classes, cells = np.arange(50) % 2, rng.normal(size=(50, 500))
    cells[:, :60] += 0.6 * classes[:, None]
    passed = np.array(list(mr.Problem(pd.DataFrame(cells).assign(d=classes)).cuts))
    assert len(passed) >= 10 and (passed < 60).mean() > 0.75


def test_a_slope_that_stronger_columns_mask_is_found():
    rng, frame = np.random.default_rng(1), noise(1000)
    rich, female = frame.kind < "c", frame.other < "c"
    frame["x"] = frame.x + 0.25 * rich + 0.25 * female
    chance = 1 / (1 + np.exp(1 - 2 * rich - 2 * female + 2.5 * (frame.x - 0.5)))
    assert answer(frame.assign(d=rng.random(1000) < chance)) == {"kind", "other", "x"}


def test_missing_cells_are_neither_evidence_nor_a_hindrance():
    frame = noise()
    frame["d"] = frame.x > 0.6
    frame.loc[frame.d & (frame.u > 0.3), "z"] = np.nan
    frame.loc[::3, ["x", "u"]] = np.nan
    problem = mr.Problem(frame)
    assert (problem.attributes, problem.model.name) == (("x",), "incomplete")
    assert "missing" in problem.set_aside["z"] and "chance" in problem.set_aside["u"]


def test_units_and_column_order_change_nothing():
    frame = pd.read_csv("instances/wine.csv")
    other = pd.concat([np.log(frame.iloc[:, -2::-1]) * 1e-9, frame.iloc[:, -1]], axis=1)
    first, second = (
        {one.name: one.codes.tolist() for one in mr.Problem(table)._formulation.system.columns}
        for table in (frame, other)
    )
    assert first == second


def test_thresholds_are_placed_with_regard_to_the_other_columns():
    frame = noise()
    problem = mr.Problem(frame.assign(d=(frame.x > 0.5) & (frame.kind < "c") | (frame.y > 0.8)))
    assert problem.quality() == 1
    assert [*problem.cuts["x"], *problem.cuts["y"]] == pytest.approx([0.5, 0.8], abs=0.01)


def test_terms():
    frame = noise()
    frame["leak"] = frame["d"] = frame.x + frame.y > 1
    assert answer(frame, keep="z") == {"leak", "z"}
    assert answer(frame, exclude="leak") == {"x", "y"}
    grouped = mr.Problem(frame, groups={"pack": ["leak", "u"], "junk": ["z", "v"]})
    assert grouped.solve().columns == ("u", "leak")
    assert {"z", "v"} <= grouped.set_aside.keys()


def test_later_rows_are_cut_alike_and_added_rows_are_judged_afresh():
    frame = noise(600)
    frame["d"] = np.where(frame.index < 100, frame.x > 0.5, frame.y > 0.5)
    problem = mr.Problem(frame[:100])
    later = pd.DataFrame({"x": [0.0, 1.0]})
    assert problem.rules().predict(later).tolist() == [False, True]
    problem.add(frame[100:])
    assert "y" in problem.solve().attributes


@pytest.mark.parametrize("classes", [np.arange(39) % 2, [f"v{number}" for number in range(60)]])
def test_too_little_evidence_falls_back_on_neighborhoods(classes):
    problem = mr.Problem(noise(len(classes))[["x", "y"]].assign(d=classes))
    assert problem.model.name == "neighborhood"


@pytest.mark.parametrize(
    ("values", "sizes"),
    [
        (np.arange(300) / 7, [100] * 3),
        (18 + np.arange(300) % 30, [100] * 3),
        (np.arange(300), [100] * 3),
        (pd.date_range("2020-01-01", periods=300), [100] * 3),
        (np.append(np.zeros(270), np.arange(30) + 0.5), [270, 30]),
        (np.arange(300) % 100, [3] * 100),
        (np.arange(300) % 6 / 2, [50] * 6),
    ],
)
def test_a_measured_decision_is_cut_and_codes_are_not(values, sizes):
    table = with_classes(mr.Table(pd.DataFrame({"a": 0, "d": values})))
    assert np.bincount(table.target.codes).tolist() == sizes
    assert with_classes(table) is table
