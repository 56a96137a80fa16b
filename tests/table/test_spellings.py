"""Declared labels, units, dates, sets and unusual types, in short columns and in long ones."""

import datetime

import numpy as np
import pandas as pd
import polars as pl
import pyarrow as pa
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from minreduct.errors import MinreductError
from minreduct.table import MISSING, Kind, Table
from minreduct.table.parsing import bulk
from minreduct.table.parsing.cells import interval, members
from minreduct.table.parsing.numeric import as_float64, code_numbers

pytestmark = pytest.mark.filterwarnings("error")
DAY, LAST = pd.Timestamp("2024-03-01"), datetime.datetime(9999, 12, 31)


def column(values, **options):
    return Table(pd.DataFrame({"x": values}), None, **options).columns[0]


def read(values, **options):
    return column(values, **options).values().tolist()


@pytest.mark.parametrize(
    "labels",
    [
        ["3.1", "3.10"],
        ["1", "1.0", "01", "+1"],
        ["1e3", "1000"],
        ["0", "-0"],
        ["1", "NA"],
        ["2", "inf"],
    ],
)
def test_a_nominal_label_is_its_spelling(labels):
    assert read(labels, nominal="x") == labels
    for ordered in False, True:
        found = column(pd.Categorical(labels, labels, ordered))
        assert found.values().tolist() == list(found.to_array()) == labels
        assert found.codes_of(labels).tolist() == list(range(len(labels)))


def test_a_declared_star_is_a_label_unless_it_is_listed_as_missing():
    signs = pd.Categorical(["+", "*", "?"])
    assert read(signs) == ["+", "*", None]
    assert read(signs, missing=["*"]) == ["+", None, "?"]
    assert read(["+", "*"], nominal="x") == ["+", None]


def test_later_rows_find_the_same_labels(cells):
    table = Table({"x": pd.Categorical(["3.1", "3.10", "*", "2.0"])}, None)
    later = table.append({"x": ["3.10", "*", 3.1, 2.0, "2"]})
    assert cells(later)["x"][4:] == ["3.10", "*", "3.1", "2.0", "2"]
    assert table.columns[0].codes_of([2, "2", 3.1]).tolist() == [1, MISSING, 2]


@pytest.mark.parametrize(
    ("texts", "expected"),
    [
        (["5.1 cm", "5.10cm", "?", "NA", "-12 cm"], [5.1, 5.1, None, None, -12]),
        (["0,5 mg/dL", "12 mg/dL"], [0.5, 12]),
        (["20\xb0C", "-3\xb0C"], [20, -3]),
        (["5 m\xb2", "1,200.5 m\xb2"], [5, 1200.5]),
        (["2g", "1e3g"], [2, 1000]),
        (["5 cm", "5 mm"], None),
        (["5 cm", "5"], None),
        (["1b", "2b"], None),
        (["4th", "5th"], None),
        (["2024-03-01", "", "9999-12-31"], [DAY, None, LAST]),
        (["2024-03-01T00:00", "2024-03-01 00:00:00.000"], [DAY, DAY]),
        (["2024-03-01T02:00:00+02:00", "2024-03-01T00:00Z"], [DAY, DAY]),
        (["2024-02-30", "2024-03-01"], None),
        (["01/02/2024", "02/01/2024"], None),
    ],
)
def test_units_and_iso_dates(texts, expected):
    assert read(texts) == (expected or texts)


def test_what_keeps_measurements_from_being_numbers_is_named():
    assert "because of 7 mm" in Table({"x": ["5 cm", "6 cm", "7 mm"]}, None).notes[0]


@pytest.mark.parametrize(("odd", "label"), [("p0", "p0"), ("p0 ", "p0"), ("none", None)])
def test_a_long_column_of_words(odd, label):
    words = [f"p{n}" for n in range(50)]
    found = column([*words, odd, None], missing=["none"])
    assert (found.values().tolist(), len(found.levels)) == ([*words, label, None], 50)


def test_a_unit_holds_for_later_rows():
    table = Table({"x": ["5 cm", "7 cm"]}, None)
    assert table.append({"x": ["6 cm"]}).columns[0].codes_of(["7 cm", 6]).tolist() == [2, 1]
    with pytest.raises(MinreductError, match="in mm, where the table's are in cm"):
        table.append({"x": ["6 mm"]})


SHAPES = [
    "{}",
    "{}.5",
    "{},5",
    "-{}e2",
    "{} kg",
    "[{},99]",
    "[{}; 99,5]",
    "20{}-01-01",
    "9" * 16 + "{}",
]
ODD = [
    "",
    "?",
    "NA",
    "nan",
    " 7 ",
    "007",
    "1.200,5",
    "0x1F",
    "1_0",
    "inf",
    "1e300",
    "+3",
    "(3)",
    "x",
]


@settings(max_examples=150)
@given(st.sampled_from(SHAPES), st.lists(st.sampled_from(ODD + SHAPES), max_size=2), st.booleans())
def test_a_column_read_at_once_is_as_one_read_cell_by_cell(shape, odd, first):
    usual, odd = [shape.format(n) for n in range(10, 60)], [one.format(11) for one in odd]

    def outcome():
        try:
            found = column(odd + usual if first else usual + odd)
        except MinreductError as error:
            return str(error)
        return found.kind, found.values().tolist(), found.unit, found.padded

    at_once = outcome()
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(bulk, "measures", lambda *_: None)
        assert at_once == outcome()


@pytest.mark.parametrize("seed", range(3))
def test_long_columns_of_floats_are_ranked(seed):
    rng = np.random.default_rng(seed)
    values = rng.normal(size=3000) * 10.0 ** rng.integers(-300, 300, 3000)
    values[:200] = np.nextafter(values[200:400], 0)
    values[400 : 404 + seed] = [0.0, -0.0, values[0], 5e-324, np.nan, -np.nan][: 4 + seed]
    codes, levels = code_numbers(values)
    assert levels.tolist() == sorted(set(values[values == values]))
    np.testing.assert_array_equal(np.append(levels, np.nan)[codes], values)


def test_narrow_floats_are_the_decimals_that_they_print_as():
    rng = np.random.default_rng(0)
    values = (rng.normal(size=5000) * 10.0 ** rng.integers(-30, 30, 5000)).astype("f4")
    np.testing.assert_array_equal(as_float64(values), values.astype(str).astype(float))
    tenths = np.array([0.1, 0.3], "f4")
    for cells in (
        tenths,
        tenths.astype("f2"),
        pd.array(tenths),
        pd.Series(list(tenths), dtype=object),
    ):
        assert read(cells) == [0.1, 0.3]


@pytest.mark.parametrize(
    ("cells", "states"),
    [
        ([{"b", "a"}, frozenset("c"), set()], [{"a", "b"}, {"c"}, set()]),
        ([[0, 1], [2], [0, 1, 2.0]], [{"0", "1"}, {"2"}, {"0", "1", "2"}]),
        ([[0, 1], [1, 0]], [{"0", "1"}] * 2),
        ([[0, 2], [1, 1]], [{"0", "2"}, {"1"}]),
        ([["a, b", 'it"s'], ["x/y", "{z}"]], [{"a, b", 'it"s'}, {"x/y", "{z}"}]),
        (["{'a', 'b c'}", "plain"], [{"a", "b c"}, None]),
    ],
)
def test_sets_and_lists_keep_their_members(cells, states):
    found = column(cells)
    assert [members(found.text(code)) for code in found.codes] == states


def test_a_list_that_runs_backwards_is_named():
    assert "not intervals, because of [4, 3]" in Table({"x": [[1, 2], [4, 3]]}, None).notes[0]


def test_sets_have_no_order_and_lists_have():
    assert column([{1, 9}, {9, 1}, [9, 1, 1], [1, 1, 9]]).codes.tolist() == [0, 0, 1, 2]


@pytest.mark.parametrize(
    ("array", "expected"),
    [
        (pa.array([[1, 2], None]), [(1, 2), None]),
        (pa.array([["a"], [], None]), ["[a]", "[]", None]),
        (pa.array([{"a": 1}, None]), ["{'a': 1}", None]),
        (pa.array(["a", None], pa.string_view()), ["a", None]),
        (pa.array(["3.10", None, "3.1"]).dictionary_encode(), ["3.10", None, "3.1"]),
        (pa.array([2**53 + 1, None]), [2**53 + 1, None]),
        (pa.array([True, None]), [True, None]),
        (pa.array([LAST.date(), None]), [LAST, None]),
        (pa.array([datetime.time(1), None]), ["01:00:00", None]),
        (pa.array([None, None]), [None, None]),
        (pa.array([b"a", None]), ["a", None]),
    ],
)
def test_arrow_columns(array, expected):
    assert read(pd.arrays.ArrowExtensionArray(array)) == expected
    assert Table(pa.table({"x": array}), None).columns[0].values().tolist() == expected


@pytest.mark.parametrize("dtype", [pl.Int128, pl.UInt128])
def test_whole_numbers_of_128_bits(cells, dtype):
    large = [2**100, 2**100 + 1]
    assert cells(Table(pl.DataFrame([pl.Series("x", large, dtype)]), None)) == {"x": large}


@pytest.mark.parametrize("dtype", [">f8", ">f4", ">i4", ">u8", ">M8[s]", ">U9"])
@pytest.mark.parametrize("rows", [3, 1500])
def test_big_endian_arrays(cells, dtype, rows):
    array = (np.arange(2 * rows).reshape(rows, 2) * 999).astype(dtype)
    expected = cells(Table(array.astype(array.dtype.newbyteorder())))
    assert cells(Table(array)) == cells(Table(pd.DataFrame(array))) == expected


def test_the_year_9999_beside_nanoseconds(cells):
    table = Table({"x": np.array([DAY], "M8[ns]")}, None).append({"x": [LAST.date()]})
    assert cells(table)["x"] == table.to_frame()["x"].tolist() == [DAY, LAST]
    found = table.columns[0]
    assert (found.text(1), found.codes_of(["9999-12-31"]).tolist()) == ("9999-12-31", [1])
    assert found.numbers()[1] == 253_402_214_400


@pytest.mark.parametrize("more", [0, 30])
def test_lone_surrogates_and_nulls_stay_distinct(tmp_path, more):
    texts = ["a\ud800", "a\udc80", "a\0b", "a\0c", *(f"t{n}" for n in range(more))]
    for cells in texts, texts[2:]:
        table = Table(pd.DataFrame({"x": pd.Series(cells, dtype=object)}), None)
        table.write(tmp_path / "out.csv")
        assert table.columns[0].kind is Kind.TEXT
        assert table.to_frame()["x"].nunique() == len(cells)


def test_a_lone_surrogate_in_a_name_or_an_array():
    frame = pd.DataFrame([[1]], columns=pd.Index(["a\ud800"], dtype=object))
    assert Table(frame, None).to_frame().columns.tolist() == [r"a\ud800"]
    assert Table(np.array([["a\ud800"]]), None).columns[0].text(0) == r"a\ud800"


def test_a_lost_leading_zero_is_known():
    assert (column(["01", "1"]).padded, column(["10", "0"]).padded) == (True, False)


@pytest.mark.parametrize("other", [None, 0.5])
def test_lists_keep_large_whole_numbers_apart(cells, other):
    values = [2**60, 2**60 + 1, other]
    assert cells(Table({"x": values}, None)) == {"x": values}
    assert cells(Table([[one] for one in values], None)) == {0: values}


@pytest.mark.parametrize("dtype", [object, "S3"])
def test_bytes_are_text(cells, dtype):
    table = Table({"x": np.array([b"wet", b"?", b"dry"], dtype)}, None)
    assert cells(table) == {"x": ["wet", None, "dry"]}


def test_nat_is_missing_among_dates(cells):
    table = Table(pa.record_batch({"x": ["2020-01-01", "NaT"]}), None)
    assert cells(table) == {"x": [pd.Timestamp("2020-01-01"), None]}


@pytest.mark.parametrize("shape", ["[{}.5, {}]", "[{}.5,{}]", "[{},5; {}]", "[{},5, {}]"])
@pytest.mark.parametrize(
    "odd", [None, "", "7", "[1 , 2]", "[1;2]", "(1, 2)", "[1, 2", "[, ]", "[]"]
)
@pytest.mark.parametrize("kind", [pa.string(), pa.large_string()])
def test_intervals_in_bulk_are_those_of_single_cells(shape, odd, kind):
    texts = [*(shape.format(n, n + 2) for n in range(45)), odd, shape.format(0, 1)]
    decimal = "," if ",5" in shape else "."
    chunks = pa.chunked_array([pa.array(["x", *texts[:9]], kind)[1:], [], texts[9:]], kind)
    if found := bulk.measures(chunks, (), decimal):
        expected = [interval(one, decimal) if one else (np.nan,) * 2 for one in texts]
        np.testing.assert_array_equal(found[0], expected)
    assert found or odd
