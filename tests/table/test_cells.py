"""What cells mean, in frames of every type."""

import datetime
from decimal import Decimal

import numpy as np
import pandas as pd
import polars as pl
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from minreduct.errors import LimitError, MinreductError
from minreduct.table import MISSING, Kind, Table

pytestmark = pytest.mark.filterwarnings("error")
BIG = 2**53
DAY = pd.Timestamp("2024-03-01")


def column(values, **options):
    return Table(pd.DataFrame({"x": values}), None, **options).columns[0]


@pytest.mark.parametrize(
    ("values", "kind", "expected"),
    [
        (["1", "1.0", " 1 ", 1, "-0.0", 0], Kind.NUMBER, [1, 1, 1, 1, 0, 0]),
        (["1", "?", "*", "", " ", None, np.nan, "NA", "null"], Kind.NUMBER, [1] + [None] * 8),
        (["NA", "None", "?", " EU "], Kind.TEXT, ["NA", "None", None, "EU"]),
        (["2", 2.0, "2.0", "5more"], Kind.TEXT, ["2", "2", "2", "5more"]),
        (["e\u0301", "\xe9"], Kind.TEXT, ["\xe9", "\xe9"]),
        (["1_0", "10"], Kind.TEXT, ["1_0", "10"]),
        ([str(BIG), str(BIG + 1), "0.5", "?"], Kind.NUMBER, [BIG, BIG + 1, 0.5, None]),
        (np.array([2**64 - 1, 2**64 - 2], np.uint64), Kind.NUMBER, [2**64 - 1, 2**64 - 2]),
        (np.array([-128, 127], np.int8), Kind.NUMBER, [-128, 127]),
        (pd.array([BIG + 1, None, BIG], "Int64"), Kind.NUMBER, [BIG + 1, None, BIG]),
        (pd.array([True, None, False], "boolean"), Kind.NUMBER, [True, None, False]),
        (pd.array(["a", None], "string"), Kind.TEXT, ["a", None]),
        (pd.arrays.SparseArray([0, 2, 0]), Kind.NUMBER, [0, 2, 0]),
        ([Decimal("1.50"), 1.5], Kind.NUMBER, [1.5, 1.5]),
        (["0,5", "1.200,25"], Kind.NUMBER, [0.5, 1200.25]),
        (["1,200.5", "(3)", "4-", "\u22125", "\uff16"], Kind.NUMBER, [1200.5, -3, -4, -5, 6]),
        (["$5", "$1,200.50"], Kind.NUMBER, [5, 1200.5]),
        (["50%", "0.5"], Kind.TEXT, ["50%", "0.5"]),
        ([DAY, pd.NaT], Kind.NUMBER, [DAY, None]),
        ([DAY.tz_localize("UTC")], Kind.NUMBER, [DAY]),
        ([datetime.date(2024, 3, 1), None], Kind.NUMBER, [DAY, None]),
        ([pd.Timedelta("1h"), None], Kind.NUMBER, [pd.Timedelta("1h"), None]),
        (pd.period_range("2024-01", periods=1, freq="M"), Kind.TEXT, ["2024-01"]),
        ([(1, 2), [1, 2], "[1, 2]", pd.Interval(1, 2)], Kind.INTERVAL, [(1, 2)] * 4),
        (["[1; 2]", "3", "NA", (np.nan, np.nan)], Kind.INTERVAL, [(1, 2), (3, 3), None, None]),
        (pd.arrays.IntervalArray.from_tuples([(0, 1), None]), Kind.INTERVAL, [(0, 1), None]),
    ],
)
def test_cells_are_read(values, kind, expected):
    read = column(values)
    assert (read.kind, read.values().tolist()) == (kind, expected)
    assert len(read.levels) == len(set(expected) - {None})


@pytest.mark.parametrize(
    ("values", "message"),
    [
        ([*range(30), "l2"], "row 30, column 'x' has 'l2' among numbers"),
        ([1.5, -np.inf], "row 1, column 'x' has an infinite value"),
        (["1", "Inf"], "infinite"),
        (["[1, 2]", "[4, 3]"], r"row 1.*backwards, \[4, 3\]"),
        (["[1, 2]", "[1, 3]", "[1, 3"], "among intervals"),
        (["1,234", "5"], "decimals or thousands"),
    ],
)
def test_doubtful_cells_are_refused(values, message):
    with pytest.raises(MinreductError, match=message):
        column(values)


def test_options_settle_doubts():
    assert column([*range(30), "l2"], nominal="x").kind is Kind.TEXT
    assert column([*range(30), "l2"], missing=["l2"]).has_missing
    assert column(["1,234"], decimal=".").values().tolist() == [1234]
    assert column(["1,234"], decimal=",").values().tolist() == [1.234]
    assert column(["007", "7"], nominal="x").values().tolist() == ["007", "7"]
    assert column([-999, 1], missing=[-999]).values().tolist() == [None, 1]
    assert column(["*", "a", ""], missing=[]).values().tolist() == ["*", "a", None]


@settings(derandomize=True, deadline=None, max_examples=60)
@given(
    st.lists(st.integers(-5, 5), min_size=1)
    | st.lists(st.integers(-(2**63), 2**63 - 1), min_size=1)
    | st.lists(st.floats(allow_infinity=False), min_size=1),
    st.sampled_from([1, 1000]),
    st.booleans(),
)
def test_numbers_keep_their_values_and_ascend(values, repeats, as_text):
    read = column(
        ([repr(value) for value in values] if as_text else values) * repeats + ["0"][:as_text]
    )
    expected = [None if value != value else value for value in values]
    assert read.values().tolist()[: len(values)] == expected
    assert read.levels.tolist() == sorted(set(read.values()) - {None})


def test_categoricals_declare_labels_or_an_order():
    ordered = column(pd.Categorical(["hi", "lo"], ["lo", "mid", "hi"], ordered=True))
    assert (ordered.order, ordered.nominal, len(ordered.levels)) == (("lo", "mid", "hi"), False, 2)
    assert column(pd.Categorical([3, 1])).nominal
    assert column(pd.Categorical(["2"], ["2", "more"], ordered=True)).order == ("2", "more")
    assert column(pd.cut([1, 7], [0, 5, np.inf])).order == ("(0.0, 5.0]", "(5.0, inf]")


def test_labels_are_found_as_a_user_types_them():
    assert column(["2", "5more"]).codes_of([2, "2.0", "5more", "x"]).tolist() == [0, 0, 1, MISSING]
    assert column([1.5, 2]).codes_of(["2", 1.5, "x"]).tolist() == [1, 0, MISSING]
    assert column([False, True]).codes_of(["true", False]).tolist() == [1, 0]
    assert column([DAY]).codes_of(["2024-03-01", "x"]).tolist() == [0, MISSING]
    assert column([(1, 2)]).codes_of(["[1, 2]"]).tolist() == [0]


def test_times_are_measured_in_seconds_whatever_their_unit():
    for unit in ("s", "ns"):
        assert column(np.array(["1970-01-02"], f"M8[{unit}]")).numbers().tolist() == [86_400]


def test_polars_frames(cells):
    frame = pl.DataFrame(
        {
            "n": [BIG + 1, None],
            "t": ["a", None],
            "b": [True, None],
            "day": [DAY.date(), None],
            "range": [[1, 2], None],
            "grade": pl.Series(["hi", "lo"], dtype=pl.Enum(["lo", "hi"])),
        }
    )
    table = Table(frame)
    assert [values[0] for values in cells(table).values()] == [
        BIG + 1,
        "a",
        True,
        DAY,
        (1, 2),
        "hi",
    ]
    assert all(column.has_missing for column in table.columns)
    assert table.target.order == ("lo", "hi")


def test_arrays_keep_positions_as_names_and_are_not_aliased(cells):
    array = np.array([[0, 1], [1, 0]], dtype=np.int32)
    table = Table(array)
    array[:] = 9
    assert cells(table) == {0: [0, 1], 1: [1, 0]}
    assert cells(Table(np.array([["a", "?"], ["b", "1"]]), 0)) == {1: [None, 1], 0: ["a", "b"]}


@pytest.mark.parametrize("shape", [(5_000_001, 2), (2, 100_010)])
def test_limits(shape):
    with pytest.raises(LimitError):
        Table(np.broadcast_to(0, shape))


@pytest.mark.parametrize("data", ["a.csv", np.zeros(3), [[1, 2], [3]], pd.DataFrame(), {"a": [1]}])
def test_what_is_no_table_is_refused(data):
    with pytest.raises(MinreductError):
        Table(data)
