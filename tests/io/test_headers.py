"""What the first rows of a file are: names, types, Orange's declarations, or data."""

import csv
import io

import pytest

from minreduct.errors import MinreductError
from tests.io.books import workbook

LABELS = "wet sand skip/wet clay plant/dry sand skip/dry clay plant/wet sand plant"


def text(rows, separator=","):
    return "".join(separator.join(row.split(" ")) + "\n" for row in rows.split("/"))


@pytest.mark.parametrize(
    "rows",
    [
        LABELS,
        f"{LABELS}/wet sand skip",
        "r m x/g m z/r l x/g l z/r m x",
        "p1 wet sand skip/p2 dry sand plant/p3 wet clay skip",
        "5.1 3.5 1.4 setosa/4.9 3 1.3 setosa/7 3.2 4.7 versicolor",
        "1.1 3.5 setosa/1.9 3 setosa/1.7 3.2 versicolor",
        "1946 60/1947 72/1948 55",
        "2024-01-01 3/2024-02-01 4",
        "0 1 0 1/1 1 0 0/0 0 1 1",
        "? wet 2 skip/1 dry 3 plant/2 wet 1 skip",
        "0.5 0.7 0.9/0.6 0.1 0.8/0.2 0.9 0.3",
        "46 148/54 182/48 173",
        "0 1166 2396/0 1656 2348/5 899 2403",
        "m 12-16-2005 2.2.2006/m 1-6-2006 26.2.2006/f 2-3-2006 2.8.2006",
    ],
)
@pytest.mark.parametrize("separator", [",", " ", None])
def test_a_first_row_of_data_is_kept(read, cells, rows, separator):
    grid = [row.split() for row in rows.split("/")]
    content = text(rows, separator) if separator else workbook(grid)
    table = read(content)
    assert len(table) == len(grid)
    assert cells(table) == cells(read(content, header=False))
    assert "header=True" in table.notes[-1]


@pytest.mark.parametrize(
    "rows",
    [
        f"water soil action/{LABELS}",
        f"wet soil action/{LABELS}",
        "a b c class/a b c x/b a c y/a b a x",
        "400.5 401 class/0.1 0.2 a/0.3 0.1 a",
        "name 1 2 3/al 1 2 3/bo 2 2 1/cy 3 1 3",
        "x wet sand/1 wet sand/2 dry sand",
        " 3 1 2/p 3 1 2/q 1 1 3",
        "name smoker/al smoker/bo never/cy smoker",
        "5 10 15/4 12 9/7 8 20",
        "site 5 10 20/p 4 12 19/q 7 8 22",
    ],
)
def test_names_that_resemble_data_are_names(read, rows):
    assert len(read(text(rows))) == rows.count("/")


@pytest.mark.parametrize(
    "content", ["yes\nno\nyes\n", "2.5\n3\n1.5\n", ",3.5,1\n,3.1,2\n2,3.6,1\n"]
)
def test_one_column_or_a_blank_first_cell_loses_no_row(read, content):
    assert len(read(content, decision=None)) == 3


def test_one_column_of_labels_may_hold_spaces(read, cells):
    states = ["Iowa", "New York", "Ohio", "North Dakota", "Utah"]
    assert cells(read("\n".join(["state", *states]), decision=None)) == {"state": states}


@pytest.mark.parametrize("row", ["p{0},q{0}", "p{0},q{0},{0}"])
def test_a_first_row_that_nothing_settles_is_noted(read, row):
    content = "\n".join(row.format(n) for n in range(1, 13))
    assert "--no-header" in read(content, decision=None).notes[0]
    assert not read(content, decision=None, header=True).notes


@pytest.mark.parametrize("content", ["| a | b |\n|---|:---:|\n| 1 | p |\n", "a b\n=== ===\n1 p\n"])
def test_a_line_drawn_under_the_names_is_no_row(read, cells, content):
    assert cells(read(content)) == {"a": [1], "b": ["p"]}


def test_one_unit_among_dashes_is_refused(read):
    with pytest.raises(MinreductError, match=r"line 2 there are words \(cm\)"):
        read(text("a b c/cm - -/1 x p/2 y q/3 y q"))


def test_a_first_row_of_intervals_is_data(read):
    assert len(read('"[1, 2]","[2, 3]",p\n"[0, 2]","[2, 4]",q\n')) == 2


def test_a_doubtful_first_row_is_refused_until_it_is_settled(read):
    content = text(f"damp sand skip/{LABELS}")
    with pytest.raises(MinreductError, match=r"--no-header.*--header"):
        read(content)
    assert (len(read(content, header=False)), len(read(content, header=True))) == (6, 5)


def test_a_header_repeated_among_labels_is_refused(read):
    with pytest.raises(MinreductError, match="repeated in line 7"):
        read(text(f"water soil action/{LABELS}/water soil action/{LABELS}"))


@pytest.mark.parametrize(
    "types",
    [
        "String Float(2) String",
        "<chr> <dbl> <fct>",
        "category float64 object",
        "VARCHAR(9) INT TEXT",
        "Utf8 Int64 Utf8",
        "nominal numeric class",
        "string real mystery",
    ],
)
def test_a_line_of_types_is_no_row(read, cells, types):
    content = text(f"v dose class/{types}/3.1 1 p/3.10 2 q")
    table = read(content)
    assert cells(table) == {"v": ["3.1", "3.10"], "dose": [1, 2], "class": ["p", "q"]}
    assert "Line 2" in table.notes[0]
    assert len(read(content, format="csv")) == 3


def test_a_line_of_roles_names_the_decision(read):
    table = read(text("a b/String String/decision condition/p x/q y", "\t"))
    assert (len(table), table.decision) == (2, "a")


def test_a_table_about_types_keeps_its_rows(read):
    assert len(read(text("from to/int float/int string/string float"))) == 3


ROWS = [["Al", "yes", "3", "3.1"], ["Bo", "no", "~", "3.10"], ["Cy", "no", "NA", "."]]


@pytest.mark.parametrize(
    "header",
    [
        [["name", "play", "age", "zone"], ["s", "yes no", "c", "d"], ["meta", "class", "", ""]],
        [["name", "play", "age", "zone"], ["string", "d", "", "discrete"], ["", "c", "unit=y", ""]],
        [["mS#name", "cD#play", "age", "D#zone"]],
        [["i#name", "Dc#play", "C#age", "D#zone"]],
    ],
)
@pytest.mark.parametrize("separator", ["\t", ",", ";", None])
def test_orange_headers_in_every_kind_of_file(read, cells, header, separator):
    csv.writer(file := io.StringIO(), delimiter=separator or ",").writerows(header + ROWS)
    table = read(file.getvalue() if separator else workbook(header + ROWS))
    assert cells(table) == {
        "age": [3, None, None],
        "zone": ["3.1", "3.10", None],
        "play": ["yes", "no", "no"],
    }


@pytest.mark.parametrize(
    ("content", "decision"),
    [
        ("a,b\n\nd,d\n\nclass,\n\np,x\n\nq,y\n", "a"),
        ("a\tb\n\t\nclass\t\np\tx\nq\ty\n", "a"),
        ("a\tb\nd\td\n\np\tx\nq\ty\n", "b"),
    ],
)
def test_one_of_oranges_lines_may_be_blank(read, content, decision):
    assert (len(read(content)), read(content).decision) == (2, decision)


def test_orange_pads_short_rows_and_keeps_listed_labels(read, cells):
    table = read("c\ta\tb\nd\tNA EU\td\nclass\np\tNA\tnan\nq\tEU\nq\n")
    assert cells(table) == {"a": ["NA", "EU", None], "b": [None] * 3, "c": ["p", "q", "q"]}


@pytest.mark.parametrize("header", ["C# skill,S#,class", "C#4,D#4,class"])
def test_a_hash_in_a_name_is_not_always_oranges(read, header):
    assert read(f"{header}\n1,2,p\n").attributes == tuple(header.split(",")[:2])
