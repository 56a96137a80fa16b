"""Workbooks, Parquet and MATLAB files, and the formats that are only named."""

import datetime
import gzip
import io
import pickle
import sqlite3

import numpy as np
import openpyxl
import pandas as pd
import pytest
from scipy.io import savemat
from scipy.sparse import csc_matrix

from minreduct.errors import LimitError, MinreductError
from minreduct.table import Table
from tests.io.books import open_document, saved, workbook, zipped

SMALL = [["a", "class"], [1, "p"], [2, "q"]]
SMALL_CELLS = {"a": [1, 2], "class": ["p", "q"]}


def test_open_document_with_merged_cells(read, cells):
    def cell(text, more=""):
        start = f'<table:table-cell office:value-type="string" {more}>'
        return f"{start}<text:p>{text}</text:p></table:table-cell>"

    rows = [
        cell("a") + cell("class"),
        cell("x") + cell("p", 'table:number-rows-spanned="2"'),
        cell("y") + "<table:covered-table-cell/>",
    ]
    content = open_document("".join(f"<table:table-row>{row}</table:table-row>" for row in rows))
    assert cells(read(content)) == {"a": ["x", "y"], "class": ["p", "p"]}


def test_a_table_that_starts_away_from_the_corner(read, cells):
    table = read(workbook([[], [], *([None, None, *row] for row in SMALL)], merge="C4:C5"))
    assert (cells(table), table.row_label(0)) == (SMALL_CELLS | {"a": [1, 1]}, "line 4")


def test_only_the_values_of_the_sheet_that_is_read_count_towards_the_limit(read, cells):
    book = openpyxl.Workbook()
    for row in SMALL:
        book.active.append(row)
    book.active["XFD1048576"].number_format = "0.00"
    large = book.create_sheet("large")
    large["A1"] = large["XFD1000000"] = 1
    assert cells(read(saved(book))) == SMALL_CELLS
    with pytest.raises(LimitError):
        read(saved(book), sheet="large")


@pytest.mark.parametrize("absent", [None, "?", "NA", " "])
def test_a_missing_cell_leaves_typed_cells_as_they_are(read, cells, absent):
    day, hour = datetime.datetime(2024, 3, 1), datetime.timedelta(hours=1)
    rows = [[day, True, hour], [absent] * 3, ["9999-12-31", False, hour * 2]]
    table = read(workbook([["day", "ok", "took", "class"], *([*row, "p"] for row in rows)]))
    assert [column.levels.dtype.kind for column in table.columns] == ["M", "b", "m"]
    assert cells(table)["day"] == [day, None, datetime.datetime(9999, 12, 31)]


def test_parquet_is_read_as_its_frame(read, cells):
    frame = pd.DataFrame(
        {
            "big": pd.array([2**53 + 1, None, 2**53], "Int64"),
            "size": pd.Categorical(["l", None, "s"], ["s", "m", "l"], ordered=True),
            "version": pd.Categorical(["3.1", "3.10", "*"]),
            "narrow": np.array([0.1, np.nan, 2], "f4"),
            "day": pd.to_datetime(["2024-01-01", None, "2025-01-01"], utc=True),
            "range": pd.arrays.IntervalArray.from_tuples([(0, 1), (1, 2.5), (0, 1)]),
            "states": [["a"], ["a", "b"], None],
            "ok": [True, None, False],
            "class": list("pqp"),
        },
        index=list("xyz"),
    )
    table = read(frame.to_parquet())
    assert cells(table) == cells(Table(frame))
    assert (table.columns[1].order, table.row_label(1)) == (("s", "m", "l"), "row y")
    with pytest.raises(MinreductError, match="can't be read as Parquet"):
        read(frame.to_parquet()[:-20])


def matlab(variables, **options):
    savemat(file := io.BytesIO(), variables, **options)
    return file.getvalue()


X, Y = np.array([[1.5, 2], [3, np.nan], [0, 1]]), np.array([1, 2, 1])


@pytest.mark.parametrize(
    "content",
    [
        matlab({"wine": np.column_stack([X, Y])}),
        matlab({"wine": np.column_stack([X, Y])}, format="4"),
        matlab({"X": X, "Y": Y[:, None]}, do_compression=True),
        matlab({"X": X, "Y": np.eye(2)[Y - 1]}),
        matlab({"X": X.T, "targets": np.eye(2)[Y - 1].T}),
        matlab({"Y": Y, "X": csc_matrix(X), "n": 3}),
        matlab({"fea": X.T, "gnd": Y}),
        matlab({"set": {"X": X, "y": Y.astype(str).astype(object)}}),
        matlab({"X": X, "Y": Y, "folds": np.eye(3), "weights": Y * 2}),
    ],
    ids=[
        "matrix",
        "version 4",
        "X and Y",
        "one-hot",
        "one-hot by columns",
        "sparse",
        "by columns",
        "struct",
        "others",
    ],
)
def test_matlab(read, cells, content):
    assert list(cells(read(content)).values()) == [[1.5, 3, 0], [2, None, 1], [1, 2, 1]]


def test_a_matlab_matrix_of_one_column(read, cells):
    assert cells(read(matlab({"X": X[:, :1], "Y": Y}))) == {"c1": [1.5, 3, 0], "Y": [1, 2, 1]}


def test_formulas_without_stored_results_are_noted(read):
    table = read(workbook([["a", "twice", "class"], [1, "=A2*2", "p"], [2, "=A3*2", "q"]]))
    assert any("no value in twice" in note for note in table.notes)


def test_matlab_files_that_leave_a_doubt(read):
    with pytest.raises(MinreductError, match="Y holds several decisions"):
        read(matlab({"X": X, "Y": np.ones((3, 2))}))
    with pytest.raises(MinreductError, match="several matrices: A, B"):
        read(content := matlab({"A": X, "B": np.eye(4)}))
    assert len(read(content, sheet="B")) == 4
    with pytest.raises(MinreductError, match="3 rows, but 4 classes"):
        read(matlab({"X": X, "Y": np.arange(4)}))
    with pytest.raises(MinreductError, match="no matrix"):
        read(matlab({"n": 3}))


def written(method):
    getattr(pd.DataFrame({"a": [1, 2], "b": [3, 4]}), method)(file := io.BytesIO())
    return file.getvalue()


def database():
    connection = sqlite3.connect(":memory:")
    connection.execute("CREATE TABLE t (a)")
    return connection.serialize()


@pytest.mark.parametrize(
    ("content", "message"),
    [
        (database(), "SQLite.*read_sql"),
        (b"12345678DUCK@\0\0\0", "DuckDB"),
        (b"$FL2@(#) SPSS DATA FILE", "SPSS.*read_spss"),
        (written("to_stata"), "Stata.*read_stata"),
        (written("to_feather"), "Feather"),
        (written("to_json"), "JSON"),
        (b'[\n {\n  "a": 1\n }\n]', "JSON"),
        (pd.DataFrame({"a": [1]}).to_html().encode(), "HTML"),
        (pickle.dumps([1]), "pickle"),
        (gzip.compress(b"X\n\0\0\0\x03\0"), "R data"),
        (b"MATLAB 7.3 MAT-file" + b" " * 200, "-v7"),
        (b">one sample\r\nACGT-N\r\n>two\r\nACGTTN\r\n", "FASTA"),
        (b"@read\nACGT\n+\n!!!!\n", "FASTQ"),
        (gzip.compress(b"##fileformat=VCFv4.2\n#CHROM\tPOS\n"), "VCF.*--transpose"),
        (zipped({"table.csv": "a,b\n1,2\n"}), "zip archive of table.csv"),
    ],
    ids=lambda one: one if isinstance(one, str) else "",
)
def test_other_formats_are_named_with_the_way_to_load_them(read, content, message):
    with pytest.raises(MinreductError, match=message):
        read(content)
