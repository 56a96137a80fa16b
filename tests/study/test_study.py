"""Comparisons across tables."""

import gzip
import shutil
import subprocess
import sys
import time
from pathlib import Path

import numpy as np
import pandas as pd
import pytest

import minreduct as mr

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
    sources = [
        INSTANCES / "flats.csv",
        frame,
        mr.Problem(CARS, "classical"),
        mr.Collection([["a", "b"]]),
    ]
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
        return untimed(mr.compare(tables, folds=2, **where)), untimed(swept)

    expected = studies(n_jobs=1)
    local = {"host": "127.0.0.1", "protocol": "tcp://", "dashboard_address": None}
    with LocalCluster(1, 1, processes=False, **local) as cluster, Client(cluster) as client:
        for where in {"n_jobs": 2}, {"executor": client}:
            for found, frame in zip(studies(**where), expected, strict=True):
                pd.testing.assert_frame_equal(found, frame)
    for study in mr.compare, mr.sweep, mr.validate:
        with pytest.raises(mr.MinreductError, match="client is closed"):
            study(WINE, executor=client)


def everything(problem):
    return problem.table.attributes


def test_a_heuristic_is_judged_as_it_answered():
    study = mr.compare(
        {"chain": mr.Collection([["a", "b"], ["b", "c"]])}, {"all": lambda sets: list("abc")}
    )
    row = study.iloc[1]
    assert row[["size", "pruned_size", "gap", "optimal"]].tolist() == [3, 1, 2, False]
    assert row["attributes"] == ("a", "b", "c")
    summary = mr.summarize(study).loc["all"]
    assert summary[["optimal", "optimal_max", "no_reduct"]].tolist() == [0, 0, 1]
    assert mr.tabulate(study)["all"].tolist() == ["3*"]


def test_a_spare_attribute_counts_though_it_is_free_or_screened_out():
    free = mr.Collection([["a", "b"]], costs={"a": 0, "b": 0}).compare(
        {"both": lambda sets: ["a", "b"]}
    )
    assert free["optimal"].tolist() == [True, False]
    frame = pd.DataFrame(np.random.default_rng(0).normal(size=(100, 3)), columns=list("abc"))
    problem = mr.Problem(frame.assign(d=frame["a"] > 0))
    assert problem.attributes == ("a",)
    row = problem.compare(everything).loc["everything"]
    assert (row["size"], row["gap"], row["note"]) == (3, 2, "no reduct: could drop b, c")


def test_a_slow_heuristic_loses_neither_its_answer_nor_the_minimum():
    def slow(sets):
        time.sleep(0.6)
        return ["a", "c"]

    sets = mr.Collection([["a", "b"], ["b", "c"]])
    frame = sets.compare([slow, everything], time_limit=0.5)
    assert frame["gap"].tolist()[:2] == [0, 1] and frame.loc["exact", "optimal"]
    assert frame.loc["everything", "note"] == "skipped: the time limit had passed"


def test_repeats_get_seeds_and_are_averaged():
    def by_seed(sets, seed=None):
        return {4: ["b"], 5: ["a", "c"], 6: ["a"]}[seed]

    study = mr.compare(
        mr.Collection([["a", "b"], ["b", "c"]]), ["johnson", by_seed], repeats=3, seed=4
    )
    assert study["run"].tolist() == [0, 0, 0, 1, 2]
    summary = mr.summarize(study).loc["by_seed"]
    assert summary[["answered", "size", "optimal", "no_reduct"]].tolist() == [1, 1.5, 1 / 3, 1]
    assert mr.tabulate(study)["by_seed"].tolist() == ["1.5 ± 0.7 [2/3]"]


def test_held_out_scores_are_those_of_validation_and_see_only_training_rows():
    seen = []

    def first_two(problem):
        seen.append(len(problem.table))
        return problem.attributes[:2]

    tables = [CLINIC, mr.Collection([["a", "b"]])]
    study = mr.compare(tables, ["frequency", first_two], folds=3, seed=1, n_jobs=1)
    assert seen == [60, 40, 40, 40]
    for row, method in enumerate(["exact", "frequency", first_two]):
        found = mr.validate(CLINIC, method=method, folds=3, seed=1, classifiers="knn", shuffles=0)
        for score in "accuracy", "balanced_accuracy", "roc_auc":
            expected = getattr(found, score).loc["knn", ["reduct", "all"]].tolist()
            assert study.loc[row, [score, f"{score}_all"]].tolist() == expected
    assert study["accuracy"][3:].isna().all()
    assert mr.tabulate(study, "accuracy").iloc[1, 1:].tolist() == ["-"] * 4


def test_wildcards_expand_without_a_shell(tmp_path):
    for name in "a1.csv", "a2.csv", "b.csv", "a[1].csv", "~$a3.csv":
        shutil.copy(CARS, tmp_path / name)

    def tables(pattern):
        return mr.compare(str(tmp_path / pattern), [])["table"].tolist()

    assert tables("*a?.csv") == ["a1", "a2"] and tables("a[1].csv") == ["a[1]"]
    assert mr.compare(tmp_path / "*.arff").loc[0, "note"].startswith("failed")
