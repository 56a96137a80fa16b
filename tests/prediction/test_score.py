"""The compiled score against its definition."""

import numpy as np
import pandas as pd
import pytest

import minreduct as mr
from minreduct.prediction.placement import Sample
from minreduct.prediction.score import Score


def scored(frame, **options):
    table = mr.Table(frame, identifiers=())
    sample = Sample(table.columns, table.target.codes, **options)
    return Score(sample, [[place] for place in range(len(table.columns))])


def plain_gain(sample, columns):
    places, classes, rows = (
        sample.places[:, : len(sample)].astype(float),
        sample.classes,
        len(sample),
    )
    apart = sum(
        np.abs(places[one, :, None] - places[one]).clip(0, sample.caps[one]) for one in columns
    )
    horizon = max(0.8 * len(columns) ** 0.5, (len(columns) - 1) / 3)
    weights = ((1 - apart / horizon) * (1 - np.eye(rows))).clip(1e-4) ** 4
    members = np.eye(len(sample.sizes))[classes]
    stand_ins = 1 + members / (sample.sizes - 1).clip(1)
    forecast = shares = sample.sizes / rows
    gains = []
    for _ in range(5):
        narrower = weights**2 + 1e-18
        votes, squares = (weights @ members) * stand_ins, (narrower @ members) * stand_ins
        total = votes.sum(axis=1, keepdims=True)
        heard = (total**2 / squares.sum(axis=1, keepdims=True)).clip(max=rows)
        forecast = (heard * votes / total + 2 * forecast) / (heard + 2)
        for power in 1, 2, 4:
            odds = (forecast / shares) ** power
            gains.append(np.log(0.99 * odds[range(rows), classes] / (odds @ shares) + 0.01).sum())
        weights = narrower
    return max(gains)


@pytest.mark.parametrize("rows", [5, 16, 47, 150, 300])
def test_the_kernels_follow_the_definition(rows):
    rng = np.random.default_rng(rows)
    frame = pd.DataFrame(rng.lognormal(size=(rows, 9))).mask(np.eye(rows, 9, dtype=bool))
    frame[9] = np.resize(list("abc"), rows)
    frame["class"] = np.digitize(frame[0].fillna(0) + rng.random(rows), [1, 2, 6])
    score = scored(frame)
    subsets = [(0,), (9,), (0, 1), (0, 9), (2, 9), (1, 0, 9), (1, 0, 3), tuple(range(10))]
    expected = [plain_gain(score.sample, subset) for subset in subsets]
    assert score.gains(subsets) == pytest.approx(expected, abs=0.01)


def test_units_wild_cells_and_constant_columns_change_little():
    x = np.random.default_rng(0).random(300)
    wild = np.r_[1e12, x[1:]]
    frame = pd.DataFrame({"x": x, "huge": x * 1e307, "tiny": x * 1e-300, "wild": wild, "one": 1})
    score = scored(frame.assign(y=x > 0.5))
    alone, *others, nothing = score.gains([(0,), (1,), (2,), (3,), (0, 4), (4,)])
    assert others == pytest.approx([alone] * 4, rel=0.03)
    assert (nothing, score.value(alone)) == (0, pytest.approx(1, abs=0.05))


def test_ordered_labels_and_intervals_are_placed_as_numbers():
    ranks = np.random.default_rng(0).integers(4, size=40)
    grades = pd.Categorical.from_codes(ranks, ["poor", "fair", "good", "best"], ordered=True)
    spans = [(rank - 1, rank + 1) for rank in ranks]
    places = scored(
        pd.DataFrame({"a": ranks, "b": grades, "c": spans, "y": ranks > 1})
    ).sample.places
    assert places[1] == pytest.approx(places[0]) and places[2] == pytest.approx(places[0])


def test_a_sample_keeps_a_rare_class_and_says_so():
    sample = scored(
        pd.DataFrame({"x": range(5000), "y": np.arange(5000) < 20}), most_rows=200
    ).sample
    assert sorted(sample.sizes) == [20, 199]
    assert "219 of the 5,000 rows" in sample.notes[0]


def test_only_rows_that_chance_could_not_repeat_count_once():
    rng = np.random.default_rng(0)
    measured = pd.DataFrame(rng.random((50, 4))).assign(y=rng.integers(2, size=50))
    assert len(scored(pd.concat([measured] * 3)).sample) == 50
    assert len(scored(pd.DataFrame(rng.integers(2, size=(150, 5)))).sample) == 150
    varieties = pd.DataFrame(rng.integers(3, size=(10, 40))).assign(y=range(10))
    assert len(scored(pd.concat([varieties] * 5)).sample) == 50


def test_the_rarest_of_very_many_classes_are_pooled():
    sample = scored(pd.DataFrame({"x": range(600), "y": np.arange(600) // 3})).sample
    assert len(sample.sizes) == 128 and "taken as one" in sample.notes[0]
