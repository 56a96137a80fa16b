"""Files whose attributes run down the page, and panels of many columns."""

import numpy as np
import pandas as pd
import pytest

import minreduct as mr
from minreduct.io.formats import sheet
from tests.io.books import workbook

PANEL = "code,gala,cox,gala\nm1,0,1,-1\nm2,A/A,C/G,A/A\nm3,0.5,?,2\n"
CELLS = {"m1": [0, 1, None], "m2": ["A/A", "C/G", "A/A"], "m3": [0.5, None, 2]}
OPTIONS = {"transpose": True, "missing": ["?", -1]}


@pytest.mark.parametrize(
    "content",
    [
        PANEL,
        "Apples\n\n" + PANEL.replace("\n", ",\r\n"),
        PANEL.removeprefix("code"),
        PANEL.removeprefix("code,"),
        PANEL.replace("code", "m1"),
        PANEL.replace(",", ";").replace("0.5", "0,5"),
        workbook([line.split(",") for line in PANEL.split()]),
    ],
    ids=["plain", "untidy", "no corner", "from R", "corner repeats", "commas", "workbook"],
)
def test_the_header_labels_the_rows(read, cells, content):
    table = read(content, decision=None, **OPTIONS)
    assert cells(table) == CELLS
    assert [table.row_label(row) for row in range(3)] == ["gala", "cox", "gala"]


def test_the_decision_is_the_last_line_or_the_header(read):
    assert read(PANEL, **OPTIONS).attributes == ("m1", "m2")
    assert read(PANEL, decision="code", **OPTIONS).target.codes.tolist() == [0, 1, 0]


def test_without_a_header(read, cells):
    assert cells(read(PANEL.partition("\n")[2], decision=None, header=False, **OPTIONS)) == CELLS


def test_parquet(read, cells):
    frame = pd.DataFrame({"gala": [0, 2], "cox": [1, None]}, index=["m1", "m2"])
    assert cells(read(frame.to_parquet(), decision=None, transpose=True)) == {
        "m1": [0, 1],
        "m2": [2, None],
    }


@pytest.mark.parametrize(
    ("content", "message"),
    [
        (PANEL + "m1,0,0,0\n", "named 'm1'"),
        (PANEL + "m4,0,0\n", "line 5 has 3 cells"),
        (PANEL + "m4,0,inf,0\n", "row cox, column 'm4'"),
        ("@relation r\n@attribute a real\n@data\n1\n", "can't be transposed"),
    ],
)
def test_faults_are_named(read, content, message):
    with pytest.raises(mr.MinreductError, match=message):
        read(content, decision=None, **OPTIONS)


@pytest.mark.parametrize("transpose", [False, True])
def test_a_wide_panel_is_read_as_its_frame_is(read, cells, monkeypatch, transpose):
    monkeypatch.setattr(sheet, "_CELLS_AT_ONCE", 500)
    rng = np.random.default_rng(0)
    texts = rng.choice(["0", "1", "1.0", "?", "NA", "C/G"], (8, 300), p=[0.4, 0.4] + [0.05] * 4)
    frame = pd.DataFrame(texts).add_prefix("m").add_prefix("s", axis=0)
    frame = frame.join(pd.DataFrame(rng.random((8, 100)), frame.index).add_prefix("x"))
    content = (frame.T if transpose else frame).to_csv()
    table = read(content, decision=None, identifiers=["row"], transpose=transpose)
    assert cells(table) == cells(mr.Table(frame, None))
