"""How cells become sets of states. The relation itself is checked with the panels."""

import pandas as pd
import pytest

import minreduct as mr


def apart(cells, model):
    """The pairs of rows that one column tells apart."""
    matrix = mr.Problem(mr.Table(pd.DataFrame({"a": cells}), None), model).matrix()
    return [(x, y) for x in range(len(cells)) for y in range(x) if matrix.iat[x, y]]


@pytest.mark.parametrize(
    ("cells", "separator"),
    [
        (["a / c", "b", "c/b", None], "/"),
        (["ac", "b", "cb", "?"], ""),
        (["a, c", "b", "c,b", ","], ","),
        ([{"a", "c"}, {"b"}, ["c", "b"], set()], "/"),
        ([[1, 3], [2, 2], [2, 3], None], "/"),
        ([13, 2, 32, None], ""),
    ],
)
def test_spellings(cells, separator):
    assert apart(cells, mr.SetValued(separator)) == [(1, 0)]


def test_the_order_of_alleles_means_nothing():
    assert apart(["0/1", "1/0", "1/1"], mr.SetValued(alike="equal")) == [(2, 0), (2, 1)]


def test_states_that_were_read_as_numbers_are_not_lost(read):
    text = "a,d\n01,x\n1,y\n0,z\n"
    with pytest.raises(mr.MinreductError, match="nominal"):
        mr.Problem(read(text), mr.SetValued("")).solve()
    assert mr.Problem(read(text, nominal="a"), mr.SetValued("")).quality() == 0


@pytest.mark.parametrize(
    ("cells", "hint"),
    [
        (["red/black", "red", "black"], "SetValued('/') (--set-separator '/')"),
        (["0/1", "1/0", "1/1"], "--alike equal"),
        ([{"a", "b"}, {"a"}, {"b"}], "SetValued()"),
        (["N/A", "km/h", "mph"], None),
    ],
)
def test_auto_names_the_option(cells, hint):
    why = mr.Problem(pd.DataFrame({"a": cells, "d": [0, 1, 1]})).why
    assert hint in why if hint else "SetValued" not in why
