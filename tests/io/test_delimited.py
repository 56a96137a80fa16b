"""Delimited text, as people and programs save it."""

import bz2
import gzip
import io
import lzma
import os
import random

import pytest

from minreduct.errors import LimitError, MinreductError
from minreduct.io import files
from minreduct.io.files import read_table
from minreduct.io.formats import delimited

PLAIN = "dose,größe,class\n0.5,very tall,a\n1200.5,short,b\n?,short,a\n"
CELLS = {
    "dose": [0.5, 1200.5, None],
    "größe": ["very tall", "short", "short"],
    "class": list("aba"),
}
SEMICOLONS = PLAIN.replace(",", ";")


@pytest.mark.parametrize(
    "content",
    [
        *(PLAIN.replace(",", mark) for mark in (";", "\t", "|", " , ")),
        *(PLAIN.replace("\n", end) for end in ("\r\n", "\r", "\n\n", ",\n", ",,\n,,,,\n")),
        *(PLAIN.encode(encoding) for encoding in ("utf-8-sig", "utf-16", "cp1252")),
        *(module.compress(PLAIN.encode()) for module in (gzip, bz2, lzma)),
        PLAIN.replace("very tall", '"very tall"').replace(",", "   "),
        PLAIN.replace("1200.5", '"1,200.5"'),
        SEMICOLONS.replace("0.5;v", "0,5;v").replace("1200.5", "1.200,5"),
        "sep=;\n" + SEMICOLONS,
        "Survey of May\n\n" + PLAIN,
        "Survey;;\n;;\n" + SEMICOLONS,
        "# exported, unchecked\n" + PLAIN,
        "".join(f",{line}\n" for line in PLAIN.splitlines()),
    ],
)
def test_every_way_of_saving_gives_the_same_table(read, cells, content):
    assert cells(read(content)) == CELLS


def test_long_files_take_the_same_reading(read, cells):
    header, body = PLAIN.split("\n", 1)
    assert cells(read(f"{header}\n{body * 2000}")) == {k: v * 2000 for k, v in CELLS.items()}


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ("a,b,c\n1,2,3\n\n1,2\n1,2,3\n", "3 columns, but line 4 has 2 cells"),
        ('a,b\n"x\ny",2\n1,2,3\n1,2\n', "line 4 has 3 cells"),
        ('a,b,c\n1,2,3\n1,"2,3\n1,2,3\n', "line 3 is not closed"),
        ('a,b\n1,2\n1,"2\n1,2\n', "line 3 is not closed"),
        ("a,b\n1,x\n1,2,3,4\n2,y\n", "line 3 has 4 cells"),
        ("a,b\n1,x\na,b\n2,y\n", "header is repeated in line 3"),
        ("a,b,c\nmg,kg,x\n1,2,x\n2,3,y\n3,4,y\n", r"line 2 there are words \(mg, kg\)"),
        ("a,a,b\n1,2,3\n", "2 columns are named 'a'"),
        ('a,b\n"1,234",x\n', "line 2.*decimals or thousands"),
        ("a,b\n", "no rows"),
        ("\n \n", "empty"),
        (b"\x89PNG\r\n\x1a\n\0\0\0", "text"),
        (gzip.compress(PLAIN.encode())[:-9], "Can't read"),
    ],
)
def test_faults_are_named(read, content, message):
    with pytest.raises(MinreductError, match=message):
        read(content)


def test_a_guessed_encoding_is_named(read):
    late = "a,b\n" + "x,y\n" * 60_000 + "größe,süß\n"
    for content in PLAIN.encode("cp1252"), late.encode("cp1252"):
        assert "encoding" in read(content).notes[0]
    assert read(late.encode("cp1252")).columns[0].text(1) == "größe"
    assert read(PLAIN).notes == read(PLAIN.encode("cp1252"), encoding="cp1252").notes == ()


@pytest.mark.parametrize("row", ["x,1", '"x\ny",1', ' "x,y", 1', ",\nx,1", "x,1,"])
def test_lines_are_counted_through_a_file_of_several_slices(read, row):
    rows = f"{'w' * 1000},2\n" * 2200
    table = read(f"a,b\n{rows}{row}\n{rows}")
    assert (len(table), table.row_label(4400)) == (4401, f"line {4402 + row.count(chr(10))}")


@pytest.mark.parametrize("separator", [",", " ", "\t"])
def test_arrow_splits_a_file_as_csv_does(read, cells, monkeypatch, separator):
    def outcome(content):
        try:
            table = read(content, decision=None, separator=separator)
        except MinreductError as error:
            return str(error)
        return cells(table), [table.row_label(row) for row in range(len(table))]

    rng, contents = random.Random(0), []
    odd = ['"', '""', ' "', "\n", "\r", "\r\n", " ", "\t", "\xa0", "\x0c", "\x1a", separator]
    for _ in range(int(os.environ.get("FUZZ_ROUNDS", "100"))):
        rows = [rng.choices(["1", "x", '"y,z"', '"q""r"', ""], k=2) for _ in range(4)]
        body = rng.choice(["\n", "\r\n", "\r"]).join(map(separator.join, rows))
        for place in rng.choices(range(len(body) + 1), k=rng.randrange(3)):
            body = body[:place] + rng.choice(odd) + body[place:]
        contents.append(f"one{separator}two\n{body}")
    at_once = list(map(outcome, contents))
    monkeypatch.setattr(delimited._Text, "at_once", lambda *_: None)
    for content, found in zip(contents, at_once, strict=True):
        assert found == outcome(content), content


def test_overrides(read, cells):
    with pytest.raises(MinreductError, match="no rows"):
        read(PLAIN, skip=9)
    assert cells(read("1,2\n3,4\n", header=False)) == {"c1": [1, 3], "c2": [2, 4]}
    assert "header=False" in read("1,2\n3,4\n").notes[0]
    assert cells(read("x,y,z\n" + PLAIN, skip=1)) == CELLS
    assert cells(read(PLAIN.replace(",", ":"), separator=":")) == CELLS
    assert cells(read(PLAIN.encode("cp850"), encoding="cp850")) == CELLS
    assert cells(read("a;b\n1.234;x\n", decimal=","))["a"] == [1234]


@pytest.mark.parametrize("header", ['"","x","class"', '"x","class"'])
def test_row_labels_of_r(read, header):
    table = read(header + "".join(f'\n"00{n}",NA,"a"' for n in range(5)))
    assert (table.attributes, table.index[1]) == (("x",), "001")


def test_uci_files_have_no_header(tmp_path):
    path = tmp_path / "small.data"
    path.write_text("x  1.5 a\ny 12.5 b\n")
    table = read_table(path)
    assert (len(table), table.name, table.source) == (2, "small.data", path.resolve())
    assert table.row_label(1) == "line 2"


def test_standard_input(monkeypatch, cells):
    monkeypatch.setattr("sys.stdin", io.TextIOWrapper(io.BytesIO(PLAIN.encode())))
    assert cells(read_table("-")) == CELLS


def test_absent_file(tmp_path):
    with pytest.raises(MinreductError, match=r"Can't read .*absent\.csv"):
        read_table(tmp_path / "absent.csv")


def test_limits(read, monkeypatch):
    with pytest.raises(LimitError, match="rows"):
        read(b"1\n" * 5_000_100)
    monkeypatch.setattr(files, "MAX_BYTES", 10_000)
    with pytest.raises(LimitError):
        read(gzip.compress(b"1,2\n" * 10_000))
