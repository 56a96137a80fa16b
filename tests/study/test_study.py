"""Comparisons across tables, sweeps, validation and their export."""

import gzip
import io
import shutil
import subprocess
import sys
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from sklearn.model_selection import StratifiedKFold, cross_val_score
from sklearn.neighbors import KNeighborsClassifier
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import MinMaxScaler

import minreduct as mr
from minreduct.study.export import as_csv, as_latex, as_markdown

INSTANCES = Path(__file__).parents[2] / "instances"
WINE, CARS, CLINIC = (INSTANCES / f"{name}.csv" for name in ("wine", "cars", "clinic"))
FLATS = mr.Dominance({"condition": ["poor", "fair", "good"]}, ["rent", "commute"])


def untimed(frame):
    return frame.drop(columns="seconds")


def test_heavy_libraries_load_only_when_needed():
    code = (
        "import sys, minreduct.cli, minreduct as mr; print(mr.__version__, mr.compare.__name__, "
        "*{'sklearn', 'matplotlib', 'rich', 'distributed'} & set(sys.modules))"
    )
    printed = subprocess.check_output([sys.executable, "-c", code], text=True)
    assert printed.split() == [mr.__version__, "compare"]
    assert all(getattr(mr, name) is not None for name in mr.__all__)


def test_a_folder_skips_other_files_and_outlives_a_bad_table(tmp_path):
    shutil.copy(CLINIC, tmp_path)
    (tmp_path / "cars.csv.gz").write_bytes(gzip.compress(CARS.read_bytes()))
    (tmp_path / "broken.csv").write_text("")
    (tmp_path / "notes.md").write_text("a,b\n1,2\n")
    study = mr.compare(tmp_path)
    assert study["table"].unique().tolist() == ["broken", "cars", "clinic"]
    assert study.loc[0, "note"] == "failed: The file is empty."
    alone = mr.Problem(CLINIC).compare()
    rows = study[study["table"] == "clinic"].set_index("method")[alone.columns]
    pd.testing.assert_frame_equal(untimed(rows), untimed(alone), check_dtype=False)
    assert mr.summarize(study).loc["exact", ["answered", "optimal"]].tolist() == [2, 1]


def test_every_kind_of_source_and_options_for_one_table():
    frame = pd.read_csv(INSTANCES / "xu-2006.csv")
    sources = [INSTANCES / "flats.csv", frame, mr.Problem(CARS, "classical"), mr.Collection(["ab"])]
    study = mr.compare(sources, [], per_table={"flats": {"model": FLATS}})
    assert study["table"].tolist() == ["flats", "table 2", "cars", "table 4"]
    assert study["model"].tolist()[:3] == ["dominance", "classical", "classical"]
    assert study["optimal"].all()


def test_files_of_one_name_are_both_kept(tmp_path):
    study = mr.compare([CARS, shutil.copy(CARS, tmp_path), CARS], [])
    assert study["table"].nunique() == 3


def test_a_users_functions_are_judged():
    methods = {
        "all": lambda problem: problem.attributes,
        "first": lambda problem: problem.attributes[:1],
        "faulty": lambda problem: 1 / 0,
    }
    study = mr.compare([CARS, CLINIC], methods)
    summary = mr.summarize(study)
    assert summary["no_reduct"].tolist() == [0, 2, 2, 0]
    assert summary["answered"].tolist() == [2, 2, 0, 0]
    assert summary.loc["first", "optimal"] == 0
    assert study["note"].iloc[-1].startswith("failed: ZeroDivisionError")


def test_an_unproved_minimum_gives_ranges():
    study = pd.DataFrame(
        {"method": "own", "size": [5, 7], "unpruned_size": 7, "gap": [0, 1], "gap_max": [2, 1]}
    ).assign(optimal=False, seconds=0.0, note="")
    row = mr.summarize(study).loc["own"]
    assert row[["gap", "gap_max", "optimal", "optimal_max"]].tolist() == [0.5, 1.5, 0, 0.5]


def test_ctrl_c_keeps_the_finished_tables():
    def impatient(problem):
        if len(problem.table) > 6:
            raise KeyboardInterrupt
        return problem.attributes

    steps = []
    study = mr.compare(
        [CARS, CLINIC, WINE], impatient, n_jobs=1, progress=lambda *step: steps.append(step)
    )
    assert study.attrs["interrupted"] and steps == [(1, 3)]
    assert study["size"].notna().tolist() == [True, True, False, False]
    assert set(study["note"][2:]) == {"not run: interrupted"}


def test_threads_and_dask_give_what_one_thread_does():
    from distributed import Client, LocalCluster

    def studies(**where):
        tables = [CARS, CLINIC, mr.Problem(CLINIC, "classical"), "absent.csv"]
        swept = mr.sweep(WINE, "rows", [0.5], folds=2, prepare=lambda one: one.bin(3), **where)
        return untimed(mr.compare(tables, **where)), untimed(swept)

    expected = studies(n_jobs=1)
    local = {"host": "127.0.0.1", "protocol": "tcp://", "dashboard_address": None}
    with LocalCluster(1, 1, processes=False, **local) as cluster, Client(cluster) as client:
        for where in {"n_jobs": 2}, {"executor": client}:
            for found, frame in zip(studies(**where), expected, strict=True):
                pd.testing.assert_frame_equal(found, frame)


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


NAMES = pd.DataFrame(
    {"=x": [-1.5, None], "attributes": [("=1+1", "<b>"), ("a_b%", "a|b\n")]},
    pd.Index(["[t]", "@u"], name="table"),
)


def test_names_stay_text():
    back = pd.read_csv(io.StringIO(as_csv(NAMES)))
    assert back.columns[1] == "'=x" and back.iloc[0].tolist() == ["[t]", -1.5, "'=1+1, <b>"]
    assert back.loc[1, "table"] == "'@u"
    assert as_markdown(NAMES).splitlines()[2:] == [
        r"| \[t\] | -1.5 | =1+1, \<b\> |",
        r"| @u |  | a\_b%, a\|b |",
    ]
    assert as_latex(NAMES).splitlines()[4:6] == [
        r"{[}t] & -1.5 & =1+1, \textless{}b\textgreater{} \\",
        r"@u &  & a\_b\%, a\textbar{}b \\",
    ]


def test_export_never_replaces_a_table(tmp_path):
    table = shutil.copy(CARS, tmp_path)
    study = mr.compare(table)
    for frame in study, study[["table", "size"]], mr.summarize(study):
        with pytest.raises(mr.MinreductError, match="is the input file"):
            mr.export(frame, table)
    with pytest.raises(mr.MinreductError, match=r"\.csv, \.md or \.tex"):
        mr.export(study, tmp_path / "study.xlsx")
    mr.export(study, tmp_path / "study.csv")
    assert pd.read_csv(tmp_path / "study.csv")["size"].tolist() == study["size"].tolist()
