"""Mean ranks and their tests, against figures that can be worked out by hand."""

import numpy as np
import pandas as pd
import pytest

import minreduct as mr


def study(figure="size", **methods):
    wide = pd.DataFrame(methods, dtype=float).rename_axis("table").reset_index()
    return wide.melt("table", var_name="method", value_name=figure)


def test_one_order_on_every_table():
    found = mr.rank(study(c=[9] * 8, a=range(8), b=[8] * 8))
    assert found.mean_ranks.to_dict() == {"a": 1, "b": 2, "c": 3}
    assert found.friedman == pytest.approx(np.exp(-16 / 2))  # 16, with two degrees of freedom
    # 3.314 is the 5% point of the range of three standard normals.
    assert found.critical_difference == pytest.approx(3.314 * np.sqrt(1 / 8), abs=1e-3)
    assert (found.pairs["nemenyi"] < 0.05).tolist() == [False, True, False]
    assert found.pairs["wilcoxon"].tolist() == pytest.approx([2 / 2**8] * 3)
    assert found.pairs["holm"].tolist() == pytest.approx([3 * 2 / 2**8] * 3)
    assert "the methods differ" in str(found) and "<table>" in found._repr_html_()


def test_more_accuracy_is_better_and_no_answer_is_last():
    found = mr.rank(
        study("accuracy", a=[0.9, None, 0.3, None], b=[0.8, 0.1, 0.1 + 0.2, None]), "accuracy"
    )
    assert found.ranks["a"].tolist() == [1, 2, 1.5] and found.friedman is None
    assert found.pairs.loc[0, ["wins", "ties", "losses"]].tolist() == [1, 1, 1]


def test_runs_are_averaged_and_ties_prove_nothing():
    runs = [study(a=[2, 2], b=[size, size], c=[2, 2]) for size in (1, 3)]
    found = mr.rank(pd.concat(runs))
    assert found.friedman == 1 and set(found.mean_ranks) == {2}
    assert found.pairs[["nemenyi", "wilcoxon", "holm"]].eq(1).all(axis=None)


@pytest.mark.parametrize(
    ("options", "message"),
    [({}, "two tables"), ({"by": "accuracy"}, "folds=5"), ({"alpha": 5}, "between 0 and 1")],
)
def test_refusals(options, message):
    with pytest.raises(mr.MinreductError, match=message):
        mr.rank(study(a=[1], b=[2]), **options)
