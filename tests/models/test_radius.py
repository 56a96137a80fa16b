"""The automatic radius, on rows enough for a first guess at how far to look."""

import numpy as np
import pandas as pd
import pytest
from scipy.spatial.distance import cdist

import minreduct as mr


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
