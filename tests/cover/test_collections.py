"""Bare collections: each solver, and enumeration, on shapes that small tables never reach."""

import random
from itertools import combinations

import numpy as np
import pytest
from hypothesis import given

import minreduct as mr
from minreduct.cover.absorption import absorb
from minreduct.cover.presolve import presolve
from minreduct.support.bits import pack, unpack
from tests.cases import seeds
from tests.naive import minimal, subsets

SOLVERS = ["auto", "native", "cbc", "cpsat"]


def random_sets(seed, width=11):
    """The members are spread over 200 names, so that a set takes several words."""
    rng = random.Random(seed)
    names = sorted(rng.sample(range(rng.choice([width, 200])), width))
    largest = rng.choice([2, 3, 7])
    sets = [rng.sample(names, rng.randint(2, largest)) for _ in range(rng.randint(1, 40))]
    costs = {name: rng.choice([1, 1.5, 4, 9.75]) for name in names} if seed % 2 else {}
    covers = [s for s in subsets(names) if all(set(s) & set(members) for members in sets)]
    collection = mr.Collection(sets, range(names[-1] + 1), costs=costs)
    return collection, covers, lambda cover: sum(costs.get(name, 1) for name in cover)


@pytest.mark.parametrize("solver", SOLVERS)
@given(seeds)
def test_each_solver_finds_the_cheapest_cover(solver, seed):
    collection, covers, cost = random_sets(seed)
    best = collection.solve(solver=solver)
    assert best.attributes in covers
    assert best.optimal and best.cost == best.lower_bound == min(map(cost, covers))


@given(seeds)
def test_enumeration_loses_no_tie(seed):
    collection, covers, cost = random_sets(seed, width=9)
    least = min(map(cost, covers))
    assert sorted(collection.reducts()) == sorted(minimal(covers))
    assert sorted(collection.reducts(True)) == sorted(c for c in covers if cost(c) == least)
    counts = collection.reducts(True).attribute_counts()
    assert all(counts[a] == sum(a in c for c in covers if cost(c) == least) for a in counts.index)


@given(seeds)
def test_absorption_keeps_exactly_the_minimal_sets(seed):
    rng = np.random.default_rng(seed)
    width = rng.choice([14, 70])
    masks = rng.random((1500, width)) < (0.5 if width == 14 else 0.93)
    sets = {frozenset(np.flatnonzero(mask)) for mask in masks}
    kept = [frozenset(np.flatnonzero(mask)) for mask in unpack(absorb(pack(masks)), width)]
    assert len(kept) == len(set(kept))
    assert set(kept) == {one for one in sets if not any(other < one for other in sets)}


def test_presolve_takes_the_core_drops_the_dominated_and_splits_the_rest():
    sets = [{0}, {1, 2}, *combinations([3, 4, 5], 2), *combinations([6, 7, 8], 2)]
    taken, parts = presolve(
        mr.Collection(sets)._formulation.words, np.array([1, 5, 2, 1, 1, 1, 1, 1, 1])
    )
    assert np.flatnonzero(taken).tolist() == [0, 2]
    assert [part.attributes.tolist() for part in parts] == [[3, 4, 5], [6, 7, 8]]


def ring(length):
    return [{place, (place + 1) % length, (place + 3) % length} for place in range(length)]


def test_auto_takes_the_zero_one_route_on_sparse_sets_and_search_on_dense():
    sparse = mr.Collection(ring(82)).solve()
    assert sparse.optimal and sparse.solver in ("cbc", "cpsat")
    dense = mr.Collection(combinations(range(9), 4)).solve()
    assert (dense.size, dense.optimal, dense.solver) == (6, True, "native")


def test_many_reducts_come_once_each_and_in_the_same_order_on_any_threads():
    collection = mr.Collection([range(at, at + 4) for at in range(0, 32, 4)])
    alone = list(collection.reducts(n_jobs=1))
    assert len(set(alone)) == len(alone) == collection.count_reducts() == 4**8
    assert list(collection.reducts(n_jobs=3)) == alone


@pytest.mark.parametrize(
    ("limits", "count", "cut_short"),
    [
        ({}, 8, None),
        ({"limit": 8}, 8, None),
        ({"limit": 7}, 7, "limit"),
        ({"limit": 0}, 0, "limit"),
        ({"max_size": 2}, 0, "max_size"),
    ],
)
def test_a_stream_says_when_it_was_cut_short(limits, count, cut_short):
    collection = mr.Collection([{1, 2}, {3, 4}, {5, 6}])
    stream = collection.reducts(**limits)
    assert (len(list(stream)), stream.cut_short) == (count, cut_short)
    assert collection.reducts(**limits).count() == count


def test_a_time_limit_cuts_an_endless_stream_short():
    endless = mr.Collection([range(at, at + 4) for at in range(0, 120, 4)])
    stream = endless.reducts(time_limit=0.2)
    assert 0 < stream.count() < 4**30
    assert stream.cut_short == "time_limit"
    with pytest.raises(mr.LimitError, match="cut the count short"):
        endless.count_reducts(time_limit=0.1)


@pytest.mark.parametrize("solver", SOLVERS)
def test_costs_of_very_different_sizes_are_still_exact(solver):
    costs = {"a": 1e6, "b": 1e6 + 0.001, "c": 1e6 + 0.002, "d": 1e6 + 0.003, "e": 1e6 - 0.001}
    best = mr.Collection(combinations("abcde", 3), costs=costs).solve(solver=solver)
    assert (best.attributes, best.cost, best.optimal) == (("a", "b", "e"), 3e6, True)


def test_decimal_costs_tie_as_they_are_written():
    collection = mr.Collection([{"a", "c"}, {"b", "c"}], costs={"a": 0.1, "b": 0.2, "c": 0.3})
    assert sorted(collection.reducts(minimum=True)) == [("a", "b"), ("c",)]


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ({"sets": [{"a"}, set()]}, "Set 2 is empty"),
        ({"sets": [{"a"}], "costs": {"a": -1}}, "from 0 up"),
        ({"sets": [{"a"}], "costs": {"a": float("nan")}}, "from 0 up"),
        ({"sets": [{"apple"}], "keep": "aple"}, "Did you mean 'apple'"),
        ({"sets": [{"a", "b"}], "keep": "a", "exclude": "a"}, "both kept and excluded"),
        ({"sets": [{"a", "b"}], "exclude": ["a", "b"]}, "nothing else meets the set {a, b}"),
    ],
)
def test_impossible_requests_name_their_cause(arguments, message):
    with pytest.raises(mr.MinreductError, match=message):
        mr.Collection(**arguments).solve()
