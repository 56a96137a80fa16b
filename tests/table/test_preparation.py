import math
from collections import Counter

import numpy as np
import pandas as pd
import pytest
from sklearn.preprocessing import KBinsDiscretizer

import minreduct as mr
from minreduct.cli.options.preparing import Preparation

UNSUPERVISED = ["uniform", "quantile", "kmeans"]


def numbers_of(column):
    return column.levels[column.codes].tolist()


def one_column(values, classes=None):
    classes = np.arange(len(values)) % 2 if classes is None else classes
    return mr.Table(pd.DataFrame({"x": values, "d": classes}), identifiers=[])


@pytest.mark.parametrize("strategy", UNSUPERVISED)
def test_bins_are_scikit_learns_and_carry_over_to_new_rows(strategy):
    values = np.random.default_rng(0).normal(size=(60, 3))
    binner = KBinsDiscretizer(
        4, encode="ordinal", strategy=strategy, quantile_method="averaged_inverted_cdf"
    )
    expected = binner.fit(values[:40]).transform(values)
    whole = mr.Table(values)
    binned = whole.take(range(40)).bin(4, strategy)
    longer = binned.append(values[40:])
    assert [*map(numbers_of, (*longer.columns, longer.target))] == expected.T.tolist()
    for rows in (values[40:], whole.take(range(40, 60))):
        assert numbers_of(binned.conform(rows, [1])[0]) == expected[40:, 1].tolist()
    assert numbers_of(binned.conform(binned, [1])[0]) == expected[:40, 1].tolist()


@pytest.mark.parametrize("strategy", UNSUPERVISED)
@pytest.mark.parametrize(
    "values",
    [
        [0] * 18 + [3, 9],
        [9] * 18 + [3, 0],
        [0, 1] * 10,
        [1e-9, 2e-9, 3e-9, 4e-9],
        [5e-324, 1e-323, 0, 0],
        [-1.7e308, 0.0, 1.7e308, 1e308],
        [2**62, 2**62 + 1] * 2,
    ],
)
def test_a_column_that_varies_keeps_two_bins(strategy, values):
    (column,) = one_column(values).bin(3, strategy).columns
    bins = numbers_of(column)
    assert bins[np.argmin(values)] < bins[np.argmax(values)]


def test_widening_near_the_float_limit_stays_finite():
    (column,) = one_column([-1.7e308, 0.0, 1.7e308]).widen(0.5).columns
    assert np.isfinite(column.levels).all()
    assert column.values()[1] == pytest.approx((-0.85e308, 0.85e308))


def test_bins_show_as_ranges(tmp_path):
    table = one_column([0, 1, 4, 5, 9, None]).bin(3)
    ranges = ["< 3", "< 3", "[3, 6)", "[3, 6)", ">= 6"]
    assert table.to_frame()["x"].tolist()[:5] == ranges
    assert table.to_frame()["x"].cat.ordered
    table.write(tmp_path / "out.csv")
    assert mr.read_table(tmp_path / "out.csv").columns[0].values().tolist() == [*ranges, None]
    assert table.columns[0].codes_of(["[3,6)", 2]).tolist() == [1, 2]


def test_a_shown_range_holds_its_values():
    values = 1 + np.random.default_rng(0).random(50) * 1e-7
    (column,) = one_column(values).bin(5, "quantile").columns
    for value, number in zip(values, numbers_of(column), strict=True):
        ends = column.ranges[number]
        assert float(ends.low or "-inf") <= value < float(ends.high or "inf")


def entropy(classes):
    return -sum(n / len(classes) * math.log2(n / len(classes)) for n in Counter(classes).values())


def fayyad_irani(rows):
    """The values just below the cuts, from the paper's definition."""
    classes, n = [label for _, label in rows], len(rows)
    places = [at for at in range(1, n) if rows[at - 1][0] != rows[at][0]]
    if not places:
        return []
    left = {at: at * entropy(classes[:at]) + (n - at) * entropy(classes[at:]) for at in places}
    at = min(places, key=lambda at: round(left[at], 8))
    whole, *sides = (
        len(set(part)) * entropy(part) for part in (classes, classes[:at], classes[at:])
    )
    delta = math.log2(3 ** len(set(classes)) - 2) - whole + sum(sides)
    if n * entropy(classes) - left[at] <= math.log2(n - 1) + delta:
        return []
    return [*fayyad_irani(rows[:at]), rows[at - 1][0], *fayyad_irani(rows[at:])]


@pytest.mark.parametrize("seed", range(25))
def test_mdl_cuts_follow_the_paper(seed):
    rng = np.random.default_rng(seed)
    values = rng.integers(0, 30, 90).astype(float)
    classes = ((values + rng.normal(0, seed / 5, 90)) // 8 % (2 + seed % 3)).astype(int)
    values[:seed] = np.nan
    cuts = fayyad_irani(sorted(zip(values[seed:], classes[seed:], strict=True)))
    (column,) = one_column(values, classes).bin(strategy="mdl").columns
    assert numbers_of(column)[seed:] == np.searchsorted(cuts, values[seed:]).tolist()
    assert column.values()[:seed].tolist() == [None] * seed


@pytest.mark.parametrize(
    ("low", "high", "shown"),
    [
        (126, 127, "126.5"),
        (0.1, 0.2, "0.15"),
        (1.0, 1.0 + 2**-52, "1"),
        (2**62, 2**62 + 1, str(2**62)),
        (pd.Timestamp("2020-01-01"), pd.Timestamp("2020-01-04"), "2020-01-02"),
        (pd.Timestamp("2020-01-01 09:00"), pd.Timestamp("2020-01-01 10:00"), "2020-01-01 09:30:00"),
        (pd.Timedelta("1D"), pd.Timedelta("3D"), "2 days"),
    ],
)
def test_a_cut_parts_its_neighbours_and_is_short(low, high, shown):
    table = one_column([low] * 5 + [high] * 5, list("aaaaabbbbb")).bin(strategy="mdl")
    (later,) = table.conform(pd.DataFrame({"x": [high, low]}))
    assert later.values().tolist() == [f"> {shown}", f"<= {shown}"]


PRICES = pd.DataFrame(
    {
        "size": [1, 2, 3, 7, 8, 9],
        "day": pd.date_range("2020-01-01", periods=6),
        "kind": list("aabbcc"),
        "price": [10.0, 11, 12, 28, 29, 30],
    }
)


def binned_names(table):
    return [column.name for column in (*table.columns, table.target) if column.ranges]


def test_only_named_columns_are_cut():
    table = mr.Table(PRICES)
    assert binned_names(table.bin(2)) == ["size", "price"]
    assert binned_names(table.bin(2, columns=["day"])) == ["day"]
    both = table.bin(2, columns="price").bin(strategy="mdl")
    assert both.to_frame().iloc[0].tolist() == ["<= 5", "<= 2020-01-03", "a", "< 20"]
    by_options = Preparation(bins=["price=2"], binning="mdl").prepare(table)
    assert by_options.to_frame().equals(both.to_frame())
    mixed = Preparation(bins=["4", "price=2"]).prepare(table)
    assert (len(mixed.columns[0].ranges), len(mixed.target.ranges)) == (4, 2)


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"n": 2, "columns": ["kind"]}, "holds no measurements"),
        ({"n": 2, "columns": ["prize"]}, "Did you mean 'price'"),
        ({"n": 2, "strategy": "mdl"}, "finds the number of bins"),
        ({"strategy": "mdl", "columns": ["price"]}, "cannot cut the decision"),
        ({}, "number of bins"),
    ],
)
def test_bad_binning_names_the_fix(options, message):
    with pytest.raises(mr.MinreductError, match=message):
        mr.Table(PRICES).bin(**options)


def test_mdl_needs_a_decision():
    with pytest.raises(mr.MinreductError, match="needs a decision"):
        mr.Table(PRICES, None).bin(strategy="mdl")
