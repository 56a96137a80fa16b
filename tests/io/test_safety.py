"""Files outlive upgrades and slips, and reading keeps the time limit."""

import threading

import numpy as np
import pandas as pd
import pytest

import minreduct as mr
from minreduct.io.formats.libraries import read_by_library
from minreduct.support.runtime import OutOfTime, Run

MIXED = {
    "=odd": ["=1+1", "-", '"a", b;\tc', "two\nlines", "@x"],
    "C# skill": ["NA", "EU", "NA", None, "EU"],
    "dose": [0.1, None, -1e300, 1e-9, 4],
    "big": [2**53 + 1, 2**53, 1, 2, 2],
    "range": [(1, 2), (0, 5.5), None, (1, 2), (3, 3)],
    "class": list("pqpqp"),
}


@pytest.mark.parametrize(
    ("content", "expected"),
    [
        (
            "id,'=odd,C# skill,dose,big,range,class\n"
            '007,\'=1+1,NA,0.1,9007199254740993,"[1, 2]",p\n'
            '008,-,EU,?,9007199254740992,"[0, 5.5]",q\n'
            '009,"""a"", b;\tc",NA,-1e+300,1,?,p\n'
            '010,"two\nlines",?,1e-09,2,"[1, 2]",q\n'
            '011,\'@x,EU,4,2,"[3, 3]",p\n',
            MIXED,
        ),
        (
            "id\t'=odd\tC# skill\tdose\tbig\trange\tclass\n"
            "007\t'=1+1\tNA\t0.1\t9007199254740993\t[1, 2]\tp\n"
            "008\t-\tEU\t?\t9007199254740992\t[0, 5.5]\tq\n"
            '009\t"""a"", b;\tc"\tNA\t-1e+300\t1\t?\tp\n'
            '010\t"two\nlines"\t?\t1e-09\t2\t[1, 2]\tq\n'
            "011\t'@x\tEU\t4\t2\t[3, 3]\tp\n",
            MIXED,
        ),
        ("0,1,2\n0,1,2\n1,1,0\n2,0,2\n", {"0": [0, 1, 2], "1": [1, 1, 0], "2": [2, 0, 2]}),
        ("1,2,0\n1,2,0\n1,0,1\n0,2,2\n", {"1": [1, 1, 0], "2": [2, 0, 2], "0": [0, 1, 2]}),
        ("a,b,c\na,b,c\nb,c,a\na,a,c\n", {"a": list("aba"), "b": list("bca"), "c": list("cac")}),
        (
            "sex,kind,class\nc,d,d\nm,,c\nc,d,d\nm,d,c\n",
            {"sex": list("cmcm"), "kind": ["d", None, "d", "d"], "class": list("dcdc")},
        ),
        ("2019,2020,d\n2019,2020,a\n", {"2019": [2019], "2020": [2020], "d": ["a"]}),
    ],
)
def test_tables_that_version_0_1_wrote_are_read_whole(read, cells, content, expected):
    assert cells(read(content)) == expected


def test_standard_inputs_file_is_never_overwritten(tmp_path, monkeypatch):
    source = tmp_path / "in.csv"
    source.write_text("a,b\n1,2\n")
    with source.open() as file:
        monkeypatch.setattr("sys.stdin", file)
        table = mr.read_table("-")
        with pytest.raises(mr.MinreductError, match="is the input file"):
            table.write(source)
        table.write(tmp_path / "out.csv")
    assert source.read_text() == (tmp_path / "out.csv").read_text() == "a,b\n1,2\n"


def test_labels_and_units_are_written_as_they_were_read(read, tmp_path):
    content = "v,length,day,class\n3.10,5.1 cm,2024-01-02,p\n3.1,12 cm,9999-12-31,q\n"
    read(content, nominal="v").write(tmp_path / "out.csv")
    assert (tmp_path / "out.csv").read_text() == content


@pytest.mark.parametrize(
    "content",
    [
        "a,b\n" + "1,2\n" * 1_100_000,
        "a,b\n" + '1, "2"\n' * 60_000,
        "@relation r\n@attribute a real\n@attribute b real\n@data\n" + "1,2\n" * 20_000,
    ],
    ids=["regular", "irregular", "arff"],
)
def test_reading_keeps_the_time_limit(read, content):
    with Run(deadline=0).active(), pytest.raises(OutOfTime):
        read(content)


@pytest.mark.parametrize("shape", [(20_000, 2), (2, 200)])
def test_frames_keep_the_time_limit_but_small_ones_are_always_read(shape):
    with Run(deadline=0).active():
        assert len(mr.Table(pd.DataFrame(np.eye(3)))) == 3
        with pytest.raises(OutOfTime):
            mr.Table(np.zeros(shape))


def test_a_library_that_is_still_reading_is_left_at_the_time_limit():
    finish = threading.Event()
    with Run(deadline=0).active(), pytest.raises(OutOfTime):
        read_by_library(lambda: finish.wait(30), "a workbook")
    finish.set()


@pytest.mark.parametrize("suffix", ["lp", "mps"])
def test_programs_hold_exact_costs_and_keep_the_time_limit(tmp_path, suffix):
    path, costs = tmp_path / f"program.{suffix}", {0: 1234567890123.5, 1: 1234567890123.25, 2: 0}
    mr.Collection([{0, 1}, {1, 2}], costs=costs).write(path)
    before = path.read_text()
    assert {repr(cost) for cost in costs.values()} <= set(before.split())
    pairs = mr.Collection([{a, b} for a in range(50) for b in range(a)])
    with Run(deadline=0).active(), pytest.raises(OutOfTime):
        pairs.write(path)
    assert path.read_text() == before
