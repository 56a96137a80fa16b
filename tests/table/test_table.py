"""Roles of columns, and the tables that are made from a table."""

import pickle

import numpy as np
import pandas as pd
import pytest

from minreduct.errors import MinreductError
from minreduct.io.files import read_table
from minreduct.table import Kind, Table, spreadsheet_safe

FRAME = pd.DataFrame(
    {
        "id": [f"X{n}" for n in range(1, 7)],
        "dose": [1, 9, None, 4, 4, 2.5],
        "ward": ["a", "b", "?", "b", "c", "2"],
        "range": [(1, 2), (0, 5), (1, 2), None, (3, 3), (0, 1)],
        "class": ["p", "q", "p", "q", "p", "r"],
    },
    index=list("uvwxyz"),
)


@pytest.mark.parametrize(
    ("name", "values", "first", "expected"),
    [
        ("x", list("abcde"), True, True),
        ("x", list("abcd"), True, False),
        ("x", list("abcde"), False, False),
        ("x", [f"t{n}" for n in range(50)], False, True),
        ("x", [3, 4, 5, 6, 7], True, True),
        ("x", [3, 9, 5, 6, 7], True, False),
        ("x", ["0.5", "1.5", "2.5", "3.5", "oops"], True, False),
        ("PatientID", [3, 9, 5, 6, 7], False, True),
        ("acid", [3, 9, 5, 6, 7], False, False),
        ("id", [3, 9, 5, 6, 6], True, False),
        ("id", [3, 9, 5, 6, None], True, False),
        ("id", [3, 9, 5, 6, 7.5], True, False),
    ],
)
def test_identifiers(name, values, first, expected):
    frame = pd.DataFrame({name: values, "other": 0, "class": 0})
    frame = frame if first else frame[["other", name, "class"]]
    assert Table(frame).identifiers == ((name,) if expected else ())
    assert Table(frame, None).identifiers == Table(frame, identifiers=[]).identifiers == ()


def test_roles_and_labels():
    before = FRAME.copy()
    table = Table(FRAME, "ward")
    assert (len(table), table.attributes) == (5, ("dose", "range", "class"))
    assert table.index.tolist() == list("uvxyz")
    assert table.row_label(2) == "X4"
    assert Table(FRAME, None).row_label(2) == "row w"
    assert "Left out 1 row without a decision." in table.notes
    pd.testing.assert_frame_equal(FRAME, before)
    with pytest.raises(MinreductError, match="Did you mean 'class'"):
        Table(FRAME, "clas")


def test_labels_that_differ_in_case_are_named():
    (note,) = Table({"x": [1, 2, 2], "class": ["yes", "Yes", "no"]}).notes
    assert "yes / Yes" in note


def test_take_drops_unused_levels_but_keeps_kinds(cells):
    table = pickle.loads(pickle.dumps(Table(FRAME))).take([5, 2])
    assert cells(table)["ward"] == ["2", None]
    assert [len(column.levels) for column in table.columns] == [1, 1, 2]
    assert (table.row_label(0), table.index.tolist()) == ("X6", ["z", "w"])


@pytest.mark.parametrize("seed", range(5))
def test_appending_row_by_row_gives_the_whole_table(cells, seed):
    frame = FRAME.iloc[np.random.default_rng(seed).permutation(6)]
    whole = Table(frame, identifiers="id")
    table = whole.take([0])
    for row in range(1, 6):
        before = table.target.codes.tolist()
        table = table.append(frame.iloc[[row], ::-1])
        assert table.target.codes[:-1].tolist() == before
    assert cells(table) == cells(whole)
    assert table.index.equals(whole.index)
    assert table.columns[0].levels.tolist() == [1, 2.5, 4, 9]


def test_append_keeps_large_numbers_apart(cells):
    table = Table({"x": [0.5, 2.0**53]}, None).append({"x": [2**53 + 1]})
    assert cells(table)["x"] == [0.5, 2**53, 2**53 + 1]
    assert table.index.tolist() == [0, 1, 2]


def test_append_needs_no_identifier_and_counts_undecided_rows():
    table = Table(FRAME).append(FRAME.drop(columns="id").iloc[:2].assign(**{"class": ["p", "?"]}))
    assert (len(table), table.row_label(6)) == (7, "row u")
    assert "Left out 1 row without a decision." in table.notes


@pytest.mark.parametrize(
    ("rows", "message"),
    [
        (FRAME.drop(columns="dose"), "lack the column 'dose'"),
        (FRAME.assign(dose="much"), "'much' among numbers"),
        (FRAME.assign(dose=pd.Timestamp(0)), "same type"),
    ],
)
def test_append_refuses_rows_that_do_not_fit(rows, message):
    with pytest.raises(MinreductError, match=message):
        Table(FRAME).append(rows)


def test_twin_columns(cells):
    frame = pd.DataFrame({"t_min": [1, None], "n": 0, "t_max": [2, None], "class": 1})
    table = Table(frame, intervals=True)
    assert cells(table.append(frame))["t"] == [(1, 2), None] * 2
    assert Table(frame, intervals={"w": ("n", "class")}, decision=None).attributes[1] == "w"
    with pytest.raises(MinreductError, match="half an interval"):
        Table(frame.assign(t_max=5), intervals=True)
    with pytest.raises(MinreductError, match="x_min and x_max"):
        Table(FRAME, intervals=True)


def test_preparation_steps_chain(cells):
    table = Table(FRAME)
    low, high = "< 5", ">= 5"
    assert cells(table.bin(2))["dose"] == [low, high, None, low, low, low]
    assert [values[2:4] for values in cells(table.fill()).values()][:3] == [
        [4, 4],
        ["b", "b"],
        [(1, 2), (1, 2)],
    ]
    prepared = table.fill().widen(2)
    margin = 2 * FRAME["dose"].fillna(4).std()
    (dose,) = prepared.conform(pd.DataFrame({"dose": [None]}), ["dose"])
    assert dose.kind is Kind.INTERVAL
    assert dose.values()[0] == pytest.approx((4 - margin, 4 + margin))


@pytest.mark.parametrize(("step", "value"), [("bin", 1), ("widen", -1), ("fill", "mean")])
def test_bad_preparation_is_refused(step, value):
    with pytest.raises(MinreductError):
        getattr(Table(FRAME), step)(value)


@pytest.mark.parametrize("name", ["out.csv", "out.tsv"])
def test_written_table_reads_back(cells, tmp_path, name):
    odd = ["=1+1", "-", '"a", b;\tc', "two\nlines", "@x", "-1"]
    table = Table(FRAME.assign(**{"=odd": odd, "n": [-1e300, 0.1, -2, 1e-9, 3, 4]}), "class")
    table.write(tmp_path / name)
    back = read_table(tmp_path / name)
    assert (cells(back), back.identifiers) == (cells(table), ("id",))
    assert cells(Table(table.to_frame())) == cells(table)
    assert "'=1+1" in (tmp_path / name).read_text()
    assert [spreadsheet_safe(text) for text in ("+a", "-1.5", "a")] == ["'+a", "-1.5", "a"]


def test_the_input_is_never_overwritten(tmp_path):
    source = tmp_path / "in.csv"
    source.write_text("a,b\n1,2\n")
    (tmp_path / "link.csv").hardlink_to(source)
    for path in (source, tmp_path / "link.csv"):
        with pytest.raises(MinreductError, match="is the input file"):
            read_table(source).fill().write(path)
    assert source.read_text() == "a,b\n1,2\n"


def test_an_interval_array_reads_as_its_pairs_do():
    pairs = [(1, 2.5), None, (-1, 0), (1, 2.5)]
    frame = pd.DataFrame({"a": pd.arrays.IntervalArray.from_tuples(pairs), "d": [0, 1, 1, 0]})
    column = Table(frame).columns[0]
    assert (column.values().tolist(), len(column.levels)) == (pairs, 2)
