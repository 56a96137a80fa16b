"""The automatic radius, on rows enough for a first guess at how far to look."""

import numpy as np
import pandas as pd
import pytest
from scipy.spatial.distance import cdist

import minreduct as mr
from minreduct.relations.spatial import products


@pytest.mark.parametrize(
    ("width", "metric"),
    [(2, "euclidean"), (5, "euclidean"), (4, "manhattan"), (7, "chebyshev"), (20, "euclidean")],
)
def test_it_is_half_the_tenth_percentile_of_the_distances_to_a_rival(width, metric):
    rng = np.random.default_rng(width)
    points, classes = rng.random((2100, width)), rng.integers(2, size=2100)
    points[:2] = [[0], [1]]
    distances = cdist(points, points, metric.replace("manhattan", "cityblock"))
    nearest = np.where(classes[:, None] != classes, distances, np.inf).min(axis=1)
    table = mr.Table(pd.DataFrame(points).assign(d=classes))
    radius = mr.Neighborhood("auto", metric).fitted(table).radius
    assert radius == pytest.approx(np.clip(np.percentile(nearest, 10) / 2, 0.01, 0.15), abs=1e-12)


@pytest.mark.parametrize("gone", [0, 0.01])
def test_matrix_products_change_neither_the_radius_nor_the_region(gone, monkeypatch):
    rng = np.random.default_rng(1)
    frame = pd.DataFrame(rng.lognormal(size=(2100, 50)))
    frame[0] = frame[0].mask(rng.random(2100) < gone)
    table = mr.Table(frame.assign(d=rng.integers(3, size=2100)))

    def answers():
        radius = mr.Neighborhood("auto").fitted(table).radius
        return radius, mr.Problem(table, mr.Neighborhood(2 * radius)).approximations().positive

    expected, calls, factors = answers(), [], products._factors
    monkeypatch.setattr(products, "_FEWEST_OBJECTS", 0)
    monkeypatch.setattr(products, "_factors", lambda *given: calls.append(1) or factors(*given))
    radius, region = answers()
    assert (radius, list(region)) == (expected[0], list(expected[1]))
    assert len(calls) >= 2
    assert 0.8 < len(region) / 2100 < 0.95


@pytest.mark.parametrize("seed", range(3))
def test_with_matrix_products_repeated_rows_count_each_time(seed, monkeypatch):
    """Some repeats have another class, and so a rival at no distance."""
    monkeypatch.setattr(products, "_FEWEST_OBJECTS", 0)
    calls, factors = [], products._factors
    monkeypatch.setattr(products, "_factors", lambda *given: calls.append(1) or factors(*given))
    rng = np.random.default_rng(seed)
    rows = np.append(np.arange(2100), rng.integers(300, size=600))
    points, classes = rng.lognormal(size=(2100, 50))[rows], rng.integers(3, size=2100)[rows]
    classes[-20:] = 0
    points = (points - points.min(axis=0)) / np.ptp(points, axis=0)
    nearest = np.where(classes[:, None] != classes, cdist(points, points), np.inf).min(axis=1)
    radius = mr.Neighborhood("auto").fitted(mr.Table(pd.DataFrame(points).assign(d=classes))).radius
    assert radius == pytest.approx(np.percentile(nearest, 10) / 2, abs=1e-12)
    assert calls


def test_matrix_products_never_overstate_a_distance():
    """Near twins far from the centre lose the most to rounding."""
    rng = np.random.default_rng(2)
    points = rng.normal(size=(300, 60)) * 10.0 ** rng.integers(-3, 2, size=(300, 1))
    points = np.concatenate([points, points + rng.normal(size=points.shape) / 100])
    problem = mr.Problem(
        pd.DataFrame(points).assign(d=np.arange(600) // 300), mr.Neighborhood(scale=False), "pairs"
    )
    oracle = problem._formulation.pair_oracle
    geometry, exact = oracle.relation.geometry, cdist(points[:300], points[300:], "sqeuclidean")
    least, ys = products.least_distances(geometry, np.arange(60), oracle.required, np.arange(600))
    assert (ys == (np.arange(600) + 300) % 600).mean() > 0.4
    assert (ys // 300 != np.arange(600) // 300).all()
    exact = np.concatenate([exact.min(axis=1), exact.min(axis=0)])
    assert (least <= exact).all()
    assert (least > 0.9 * exact).any()
