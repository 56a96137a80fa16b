"""Formats that declare their columns, workbooks, and damaged copies of them all."""

import io
import os
import random
import zipfile

import openpyxl
import pandas as pd
import pytest

from minreduct.errors import LimitError, MinreductError
from tests.io.books import workbook

ARFF = """% a comment
@RELATION walks
@attribute 'the sky' {'cold, wet', "it's dry"}
@attribute\tn integer
@attribute day date "yyyy-MM-dd"
@attribute plan {2,1}
@data
'cold, wet', 2.5, 2024-01-02, 1,
'it\\'s dry',?,?,2 % another
{0 "it's dry", 2 '2024-01-03'}
"""
KEEL = """@relation r
@attribute a integer[1, 10]
@attribute class{yes, no}
@attribute b real [0.0, 1.0]
@attribute c {x y, z}
@inputs a, c
@outputs class
@data
1, yes, 0.5, x y
<null>, no, 0.5, z
"""
RSES = """TABLE "two days"
ATTRIBUTES 3
 'the sky' symbolic
 heat numeric 1
 play symbolic
OBJECTS 2
 'very wet' 1.5 0
 MISSING,2,1
"""
ISF = """**ATTRIBUTES
- name: (nominal)
+ rent: (continuous)
+ noise: [low, mid, high]
+ class: [bad, good]
+ zone: [1, 2]
decision: class

**PREFERENCES
rent: cost
noise: cost
class: gain
zone: none

**EXAMPLES
f1\t500.0\tlow\tgood\t1
f2 ? high bad 2

**END
"""
ORANGE = "name\tclass\tage\tzone\nstring\tyes no\tc\td\nmeta\tclass\nAl\tyes\t3\t1\nBo\tno\t~\t2\n"
RSESLIB = """\\beginheader
# a comment
missing_value - unknown
name	text
play	decision, nominal
sky	nom {"*", "3.10"}
heat	c, num
spare	skip
\\endheader

Al,yes,*,1.5,x
Bo,no,unknown,-,y
Cy,no,3.10,2,z
"""
LERS = """! a comment
< x a d
  a >
[ name sky play heat ]
Al wet yes 1.5 ! another
Bo -
  no *
Cy 1..2 no ?
"""
CSV = 'Title;;\nid;"a;b";range;class\nx;0,5;[1, 2];p\ny;NA;"[2; 3]";q\n'


SHEET = [
    ["Survey"],
    [],
    [None, "code", 2024, "class"],
    [None, "007", 1.5, "p"],
    [None, "NA", "2", "q"],
    [None, "x", None, None],
]


def test_arff(read, cells):
    table = read(ARFF)
    assert cells(table) == {
        "the sky": ["cold, wet", "it's dry", "it's dry"],
        "n": [2.5, None, 0],
        "day": [pd.Timestamp("2024-01-02"), None, pd.Timestamp("2024-01-03")],
        "plan": [1, 2, 2],
    }
    assert (table.target.nominal, table.columns[1].nominal) == (True, False)
    assert table.row_label(0) == "line 8"


def test_keel(read, cells):
    table = read(KEEL)
    assert cells(table) == {"a": [1, None], "c": ["x y", "z"], "class": ["yes", "no"]}
    assert table.notes == ("Left out, as the file declares: b.",)


def test_rses(read, cells):
    assert cells(read(RSES)) == {"the sky": ["very wet", None], "heat": [1.5, 2], "play": [0, 1]}


@pytest.mark.parametrize(
    "row", ["x,1,p%c", "x,1,p,{5}", "x 1 p {0.5} % it's", "x, 1 p", "{1 1}, {5}", "{1 1}{2}%"]
)
def test_arff_rows_as_weka_reads_them(read, cells, row):
    header = "@attribute a {x,'5%'}%c\n@attribute b real\n@attribute c {p,q}\n@data\n"
    table = read(f"{header}{row}\n'5%',2,q\n")
    assert cells(table) == {"a": ["x", "5%"], "b": [1, 2], "c": ["p", "q"]}
    assert any("weights" in note for note in table.notes) == ("{" in row)


@pytest.mark.parametrize("labels", ["1.1,1.10", "+,*", "1,NA", "a,'?'", "1,1.0,01"])
def test_a_declared_label_is_read_as_it_is_spelt(read, cells, labels):
    rows = "".join(f"{label},p\n" for label in [*labels.split(","), "?"])
    table = read(f"@attribute a {{{labels}}}\n@attribute c {{p}}\n@data\n{rows}")
    assert cells(table)["a"] == [*labels.replace("'", "").split(","), None]


def test_arff_dates_follow_their_pattern_and_a_bare_label_may_hold_a_percent_sign(read, cells):
    header = "@attribute day date 'dd/MM/yyyy'\n@attribute c {0-5%,more}\n@data\n"
    assert cells(read(f"{header}01/02/2020,0-5% % a comment\n?,more\n")) == {
        "day": [pd.Timestamp("2020-02-01"), None],
        "c": ["0-5%", "more"],
    }


def test_a_number_may_stand_for_a_declared_label(read, cells):
    table = read("@attribute a {1,2}\n@attribute c {0.50}\n@data\n1.0,0.5\n1,0.50\n")
    assert cells(table) == {"a": [1, 1], "c": ["0.50", "0.50"]}


def test_rses_has_its_marks_in_any_case(read, cells):
    assert cells(read(RSES.replace("MISSING", "null")))["the sky"] == ["very wet", None]


@pytest.mark.parametrize("change", [("", ""), (",", " "), ("x\nBo", "x\n# c\nBo"), ("\n", "\r\n")])
def test_rseslib(read, cells, change):
    assert cells(read(RSESLIB.replace(*change))) == {
        "sky": ["*", None, "3.10"],
        "heat": [1.5, None, 2],
        "play": ["yes", "no", "no"],
    }


def test_rseslib_rows_may_end_in_a_full_stop(read, cells):
    table = read("\\beginheader\na numeric\nb decision nominal\n\\endheader\n1.5,p.\n2,q.\n")
    assert cells(table) == {"a": [1.5, 2], "b": ["p", "q"]}


def test_lers(read, cells):
    assert cells(read(LERS)) == {
        "sky": ["wet", None, "1..2"],
        "heat": [1.5, None, None],
        "play": ["yes", "no", "no"],
    }


def test_isf(read):
    table = read(ISF)
    rent, noise, zone = table.columns
    assert (rent.preference, rent.values().tolist()) == ("cost", [500, None])
    assert (noise.order, noise.preference) == (("low", "mid", "high"), "cost")
    assert (zone.nominal, zone.preference) == (True, None)
    assert (table.decision, table.target.order) == ("class", ("bad", "good"))


def test_orange(read, cells):
    table = read(ORANGE)
    assert cells(table) == {"age": [3, None], "zone": [1, 2], "class": ["yes", "no"]}
    assert [column.nominal for column in table.columns] == [False, True]


def test_rows_of_single_letters_are_no_orange_header(read):
    assert len(read("x\ty\nc\td\nm\tc\nw\tc\n")) == 3


def test_workbook(read, cells):
    data = workbook([["a", "b"], [1, 2]], SHEET, merge="D5:D6")
    assert cells(read(data)) == {"a": [1], "b": [2]}
    assert "also has" in read(data).notes[0]
    table = read(data, sheet="Sheet2")
    assert cells(table) == {
        "code": ["007", "NA", "x"],
        "2024": [1.5, 2, None],
        "class": list("pqq"),
    }
    assert table.row_label(0) == "line 4"
    with pytest.raises(MinreductError, match="no sheet 'Data'"):
        read(data, sheet="Data")


@pytest.mark.parametrize(
    ("content", "message"),
    [
        (ARFF.replace("2.5", "much"), "line 8, column 'n' has 'much'"),
        (ARFF.replace("?,?,2", "?,?,3"), "line 9, column 'plan' has '3'"),
        (ARFF.replace("?,?,2", "?,2"), "line 9 has 3 cells"),
        (ARFF.replace("{0", "{4"), "line 10"),
        (ARFF.replace("integer", "relational"), "line 4"),
        (KEEL.replace("@outputs class", "@outputs clas"), "Did you mean 'class'"),
        (RSES.replace("OBJECTS 2", "OBJECTS 3"), "OBJECTS 3 but has 2 rows"),
        (ISF.replace("? high", "? loud"), "line 17, column 'noise' has 'loud'"),
        (ISF.replace("rent: cost", "rnt: cost"), "Did you mean 'rent'"),
        (RSESLIB.replace("c, num", "c, big"), "line 7"),
        (RSESLIB.replace(",x\n", "\n"), "line 11 has 4 cells"),
        (LERS.replace(" 1.5", ""), "line 5 has 3 cells"),
        (LERS.replace("< x", "<"), "3 roles"),
        (ORANGE + "Cy\tno\t1\t2\t3\n", "line 6 has 5 cells"),
    ],
)
def test_faults_are_named(read, content, message):
    with pytest.raises(MinreductError, match=message):
        read(content)


def test_small_files_that_unfold_to_huge_tables_are_refused(read):
    header = "".join(f"@attribute a{n} real\n" for n in range(10_000))
    with pytest.raises(LimitError):
        read(f"@relation r\n{header}@data\n" + "{}\n" * 10_000)
    book = openpyxl.Workbook()
    book.active["A1"] = book.active["XFD1000000"] = 1
    book.save(file := io.BytesIO())
    with pytest.raises(LimitError):
        read(file.getvalue())


SPLINTERS = [*b"\"',;\t \n\r{}[]()%#?*@:\\-+.09e\0\xff"]
ROUNDS = int(os.environ.get("FUZZ_ROUNDS", "150"))


def damaged(data, rng):
    data = bytearray(data)
    for _ in range(rng.randint(1, 4)):
        start, other = rng.randrange(len(data) + 1), rng.randrange(len(data) + 1)
        patch = rng.choice([b"", bytes([rng.choice(SPLINTERS)]), data[other : other + 20]])
        data[start : start + rng.choice([0, 0, 1, 1, 8, 60])] = patch
    return bytes(data)


def damaged_sheet(data, rng):
    source, file = zipfile.ZipFile(io.BytesIO(data)), io.BytesIO()
    with zipfile.ZipFile(file, "w") as copy:
        for name in source.namelist():
            part = source.read(name)
            copy.writestr(name, damaged(part, rng) if "sheet2" in name else part)
    return file.getvalue()


@pytest.mark.parametrize(
    ("sample", "damage"),
    [
        *((text.encode(), damaged) for text in (ARFF, KEEL, RSES, ISF, ORANGE, CSV, RSESLIB, LERS)),
        (workbook(SHEET), damaged),
        (workbook(SHEET), damaged_sheet),
    ],
    ids=["arff", "keel", "rses", "isf", "orange", "csv", "rseslib", "lers", "zip", "sheet"],
)
def test_damaged_files_give_a_sound_table_or_a_message(read, sample, damage):
    rng = random.Random(0)
    for _ in range(ROUNDS):
        try:
            table = read(damage(sample, rng))
        except MinreductError:
            continue
        assert len(table.to_frame()) == len(table) > 0
        assert all(table.notes)
        for column in table.columns:
            assert set(column.codes.tolist()) - {-1} == set(range(len(column.levels)))
