"""Pseudo-labels from k-means."""

import numpy as np
import pandas as pd
import pytest
from sklearn.cluster import KMeans

import minreduct as mr
from minreduct.models import kmeans
from minreduct.support.runtime import OutOfTime

POINTS = np.random.default_rng(0).normal(size=(300, 2))


def labels_of(points, classes):
    table = mr.Table(pd.DataFrame(points).assign(d=np.arange(len(points)) % classes))
    clusters = kmeans.Clusters(table, [column.numbers() for column in table.columns])
    return clusters(np.ones(points.shape[1], bool)).tolist()


@pytest.mark.parametrize("work", [1 << 30, 5000])
@pytest.mark.parametrize("scale", [1, 2.0**1021, 2.0**-1000])
def test_clusters_are_those_of_scikit_learn_at_any_scale(work, scale, monkeypatch):
    monkeypatch.setattr(kmeans, "_WORK_AT_ONCE", work)
    expected = KMeans(7, n_init=1, random_state=0).fit(POINTS).labels_
    assert labels_of(POINTS * scale, 7) == expected.tolist()


@pytest.mark.parametrize("work", [1 << 30, 5000])
def test_it_can_be_stopped_between_any_two_centres(work, monkeypatch):
    left = iter(range(99))

    def checkpoint():
        if next(left, None) is None:
            raise OutOfTime

    monkeypatch.setattr(kmeans, "_WORK_AT_ONCE", work)
    monkeypatch.setattr(kmeans, "checkpoint", checkpoint)
    with pytest.raises(OutOfTime) as stop:
        labels_of(POINTS, 100)
    assert "_kmeans_plusplus" in [entry.name for entry in stop.traceback]
