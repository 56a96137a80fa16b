"""`minreduct compare` and `minreduct sweep`."""

import json
import re
import shlex
import shutil
import sys
from pathlib import Path

import pytest

import minreduct as mr
from minreduct.cli import main


@pytest.fixture
def run(tmp_path, monkeypatch, capsys):
    for name in "cars", "clinic", "iris":
        shutil.copy(Path(__file__).parents[2] / "instances" / f"{name}.csv", tmp_path)
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr(sys, "path", sys.path.copy())
    Path("own.py").write_text(
        "def first(problem):\n    return problem.attributes[:1]\n"
        "def stop(problem):\n    raise KeyboardInterrupt\n"
    )

    def run(line, status=0):
        with pytest.raises(SystemExit) as ending:
            main(shlex.split(line))
        out, err = capsys.readouterr()
        assert ending.value.code == status, err
        return err if status == 2 else json.loads(out) if "--json" in line else out

    return run


def test_one_table(run):
    text = run("compare clinic.csv --heuristic own.py:first --plot lengths.png")
    assert "Minimum: 5, proved" in text and "has missing cells" in text
    assert "first: no reduct: not sufficient" in text
    assert Path("lengths.png").read_bytes().startswith(b"\x89PNG")
    (row,) = run("compare clinic.csv --methods '' --cost cough=2.5 --json")
    assert (row["method"], row["cost"]) == ("exact", 6.5)


def test_a_folder(run):
    Path("empty.csv").touch()
    text = run("compare . --model incomplete --methods frequency --output study.tex")
    assert "5 (7)" in text and "Means over 3 tables" in text
    assert "empty: failed: The file is empty." in text
    lines = Path("study.tex").read_text().splitlines()
    assert lines[2] == r"table & model & minimum & frequency \\"
    assert r"clinic & incomplete & 5 & 5 (7) \\" in lines


def test_an_interrupted_study_is_still_saved(run):
    run("compare cars.csv iris.csv --jobs 1 --heuristic own.py:stop --output part.csv", 130)
    assert Path("part.csv").read_text().count("not run: interrupted") == 2


def test_ctrl_c_in_a_users_function_keeps_the_other_answers(run):
    rows = run("compare clinic.csv --methods johnson --heuristic own.py:stop --json", 130)
    assert [row["size"] for row in rows] == [5, 5, None]


def test_one_command_for_a_paper(run):
    line = "compare 'c*.csv' --methods frequency --heuristic own.py:first --repeats 2 --paper out"
    text = run(line)
    assert "Held-out accuracy" in text and "Friedman's test" in text and "Wilcoxon" in text
    document = Path("out/minreduct-results.tex").read_text("utf-8")
    needed = re.findall(r"\\(?:input|includegraphics)\S*?\{(.*?)(\.pdf)?\}", document)
    assert {("minreduct-size-ranks", ".pdf"), ("minreduct-accuracy-tests", "")} < set(needed)
    assert all(Path("out", name + (ending or ".tex")).exists() for name, ending in needed)
    assert len(Path("out/minreduct-runs.csv").read_text("utf-8").splitlines()) == 1 + 2 * 4


def test_folds_fit_the_preparation_on_their_own_rows(run):
    (row,) = run("compare iris.csv --methods '' --bins 3 --binning quantile --folds 3 --json")
    expected = mr.validate(
        "iris.csv", prepare=lambda table: table.bin(3, "quantile"), folds=3, classifiers="knn"
    )
    assert row["accuracy"] == expected.accuracy.loc["knn", "reduct"]


def test_sweep(run):
    rows = run("sweep iris.csv --values 0.1:0.2:3 --metric manhattan --folds 2 --json")
    assert [row["radius"] for row in rows] == [0.1, 0.15, 0.2]
    text = run("sweep iris.csv --over alpha --values 0.3,0.7 --widen 0.5 --folds 2 --plot s.svg")
    assert "Means over 2 folds" in text and max(map(len, text.splitlines())) <= 80
    assert Path("s.svg").exists()


@pytest.mark.parametrize(
    ("line", "message"),
    [
        ("compare . --output cars.csv", "is the input file"),
        ("compare cars.csv --output out.doc", "End its name"),
        ("compare cars.csv --plot nowhere/a.png", "no folder"),
        ("compare cars.csv --heuristic own.py", "FILE.py:NAME"),
        ("compare cars.csv --heuristic own.py:last", "no function 'last'"),
        ("compare cars.csv --heuristic absent.py:f", "Can't load"),
        ("compare cars.csv --paper .", "a folder of its own"),
        ("compare cars.csv --paper own.py", "is a file"),
        ("compare cars.csv --repeats 0", "from 1 up"),
        ("compare one.csv two.csv", "Not one"),
        ("sweep iris.csv --radius 0.1", "sets --radius itself"),
        ("sweep iris.csv --values 1:2", "FIRST:LAST:COUNT"),
    ],
)
def test_refusals(run, line, message):
    assert message in run(line, 2)
