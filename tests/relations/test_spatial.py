"""The index's answers beside a table of all distances, on objects enough for several leaves."""

import numpy as np
import pandas as pd
import pytest

import minreduct as mr
from minreduct.relations import tolerance
from minreduct.relations.relation import NOBODY
from minreduct.relations.required_pairs import RequiredPairs
from minreduct.relations.spatial import pair_search, tiles, tree_walk

ROWS, WIDTH = 1300, 6
MODELS = {
    "few values": mr.Incomplete(),
    "many values": mr.Incomplete(),
    "few ranks": mr.Dominance(),
    "many ranks": mr.Dominance(),
    "intervals": mr.Interval(0.1),
    "euclidean": mr.Neighborhood(0.3, nominal=["a1"]),
    "manhattan": mr.Neighborhood(1 / 3, "manhattan"),
    "chebyshev": mr.Neighborhood(0.2, "chebyshev"),
}


@pytest.fixture(autouse=True)
def short_slices(monkeypatch):
    monkeypatch.setattr(tree_walk, "_SPANS_PER_SLICE", 1 << 22)
    monkeypatch.setattr(tiles, "_HITS_AT_ONCE", 2000)
    monkeypatch.setattr(tolerance, "_FIRST_LOOK", 100)
    monkeypatch.setattr(pair_search, "_WORTH_GROUPING", 0)
    monkeypatch.setattr(pair_search, "_FIRST_ATTRIBUTES", 1)


def relation_of(kind, rng):
    """Skewed, even and few-valued columns. Half have missing cells, and one is mostly missing."""
    most = 6 if kind.startswith("few") else 90
    cells = rng.random((ROWS, WIDTH)) ** [1, 1, 6, 1, 1, 1] * [most, 3, most, most, 4, most] // 1
    gone = rng.random(cells.shape) < [0, 0, 0, 0.1, 0.02, 0.7]
    frame = pd.DataFrame(cells).add_prefix("a")
    if kind == "intervals":
        for name in "a0", "a3":
            frame[name] = [(low, low + rng.integers(40)) for low in frame[name]]
    table = mr.Table(frame.mask(gone), None)
    return mr.Problem(table, MODELS[kind])._formulation.system.relation


def all_distances(relation):
    xs, ys = np.indices([len(relation.objects)] * 2).reshape(2, -1)
    return relation.distances(xs, ys).T.reshape(WIDTH, len(relation.objects), -1)


@pytest.fixture(params=MODELS, scope="module")
def case(request):
    rng = np.random.default_rng(list(MODELS).index(request.param))
    relation = relation_of(request.param, rng)
    distances = all_distances(relation)
    classes = rng.choice(4, len(relation.objects), p=[0.9, 0.06, 0.03, 0.01])
    marks = (np.uint64(1) << classes.astype(np.uint64))[:, None]
    return relation, marks, lambda chosen: distances[chosen].sum(axis=0) <= relation.threshold


CANDIDATES = np.array([[0] * 6, [0, 0, 0, 1, 0, 1], [1, 1, 0, 0, 1, 0], [1, 0, 1, 1, 1, 1]], bool)
EVERYTHING = np.ones(WIDTH, bool)


def pairs_left(case, chosen, sift):
    _, marks, near = case
    return near(chosen) & (marks != marks.T) & ~(near(EVERYTHING) & sift)


def test_neighbours_are_weighed_and_their_marks_gathered(case):
    relation, marks, near = case
    everyone = np.arange(len(marks))
    for chosen in CANDIDATES:
        union = np.bitwise_or.reduce(marks.T * near(chosen), axis=1)
        assert (relation.neighbour_union(chosen, marks)[:, 0] == union).all()
        for weights in everyone % 3, everyone * 0 + 1:
            assert (relation.near_weight(chosen, everyone, weights) == near(chosen) @ weights).all()
    conflicts = (near(EVERYTHING) & (marks.T > 1)) @ relation.objects.counts
    assert (relation.conflicts(RequiredPairs(marks, marks * 0 + 14)) == conflicts).all()


@pytest.mark.parametrize("sift", [False, True])
def test_a_partner_is_found_for_exactly_those_that_have_one(case, sift):
    relation, marks, _ = case
    required = RequiredPairs(marks, ~marks, sift)
    for chosen in *CANDIDATES, EVERYTHING:
        left = pairs_left(case, chosen, sift)
        xs, ys = relation.partners(chosen, required)
        assert ((xs != NOBODY) == (left.any(axis=0) | left.any(axis=1))).all()
        assert left[xs[xs != NOBODY], ys[xs != NOBODY]].all()
        xs, ys = relation.undiscerned_pairs(chosen, required)
        assert left[xs, ys].all()
        assert bool(len(xs)) == (left.any() and not chosen.all())


@pytest.mark.parametrize("pairs_each", [0, ROWS])
def test_gains_by_tiles_and_by_trees(case, pairs_each, monkeypatch):
    monkeypatch.setattr(tolerance, "_FEW_PAIRS_EACH", 8 * pairs_each)
    relation, marks, _ = case
    weights = np.arange(len(marks)) % 5
    for chosen in CANDIDATES[2:]:
        others = np.flatnonzero(~chosen)
        now, *then = (
            pairs_left(case, chosen | (np.arange(WIDTH) == one), True) for one in (-1, *others)
        )
        weight = [weights @ (left.any(axis=0) | left.any(axis=1)) for left in (now, *then)]
        settled, parted, *_ = relation.gains(chosen, RequiredPairs(marks, ~marks, True), weights)
        assert settled(others).tolist() == [weight[0] - after for after in weight[1:]]
        assert parted(others).tolist() == [now.sum() - left.sum() for left in then]


@pytest.mark.parametrize("model", [mr.Incomplete(), mr.Dominance()])
def test_pairs_of_a_wide_table_are_compared_by_their_zones(model):
    rng = np.random.default_rng(0)
    cells = np.where(rng.random((40, 300)) < 0.1, np.nan, rng.integers(31, size=(40, 300)))
    relation = mr.Problem(mr.Table(pd.DataFrame(cells), None), model)._formulation.system.relation
    xs, ys = rng.integers(40, size=(2, 200))
    above, below = cells[xs] > cells[ys], cells[xs] < cells[ys]
    assert relation._zone_rows is not None
    assert (relation.distances(xs, ys) == above | below & relation.symmetric).all()


def test_a_table_with_every_column_screened_out_has_no_sets():
    noise = pd.DataFrame(np.random.default_rng(0).normal(size=(100, 5)))
    assert len(mr.Problem(noise.assign(d=np.arange(100) % 2)).sets()) == 0
