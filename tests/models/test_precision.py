"""Small differences survive beside large numbers, on any platform's floats."""

import pandas as pd
import pytest

import minreduct as mr


def gamma(cells, model):
    """With a class for each row, 1 means that all are told apart."""
    frame = pd.DataFrame({"a": cells, "d": [f"c{row}" for row in range(len(cells))]})
    return mr.Problem(mr.Table(frame, identifiers=[]), model).quality()


@pytest.mark.parametrize("metric", ["euclidean", "manhattan", "chebyshev"])
@pytest.mark.parametrize(
    "cells",
    [
        [0, 2**60, 2**60 + 1],
        [-(2**63) + 1, 2**63 - 2, 2**63 - 1],
        [0.5, 10**30, 10**30 + 1],
        [-1e308, 1e308, 0.0],
        pd.to_datetime(
            ["1700-01-01 00:00:00", "2200-01-01 00:00:00", "2200-01-01 00:00:01"]
        ).as_unit("ns"),
    ],
)
def test_long_numbers_stay_apart(cells, metric):
    cells = pd.Series(cells, dtype=object) if isinstance(cells, list) else cells
    assert gamma(cells, mr.Neighborhood(0.9, metric, scale=False)) == 1
    assert gamma(cells, mr.Neighborhood(1, metric, scale=False)) == (1 if cells[2] == 0 else 1 / 3)


def test_a_radius_is_not_rounded_up_to_the_next_float():
    assert gamma([0.5, 2.0**53, 2.0**53 + 2], mr.Neighborhood(1.5, "chebyshev", scale=False)) == 1


def test_a_range_may_pass_the_float_limit():
    assert gamma([-1.7e308, 0.5, 1.7e308], mr.Neighborhood(0.4)) == 1
    assert gamma([(-1.7e308, 1.7e308), (0, 1.7e308)], mr.Interval(0.6)) == 1


@pytest.mark.parametrize(("alpha", "expected"), [(0.5, 1 / 3), (0.501, 1)])
def test_short_intervals_far_from_zero(alpha, expected):
    far = 2.0**52
    assert gamma([(0, 1), (far, far + 3), (far + 1, far + 4)], mr.Interval(alpha)) == expected
