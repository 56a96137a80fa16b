"""Reducts from sets on demand, and each way in which that search hands over to another."""

import numpy as np
import pandas as pd
import pytest
from hypothesis import given

import minreduct as mr
from minreduct.cover import absorption
from minreduct.cover.enumeration import batches, on_demand
from minreduct.cover.enumeration.mmcs import Walker, first_node
from minreduct.discernibility import pair_oracle
from minreduct.support.bits import pack
from tests.cases import CRITERIA, problem_of, seeds
from tests.test_definitions import feasible_case


@pytest.fixture(autouse=True)
def short_stretches(monkeypatch):
    monkeypatch.setattr(batches, "LISTED_AT_ONCE", 0)
    monkeypatch.setattr(pair_oracle, "LISTED_AT_ONCE", 0)
    monkeypatch.setattr(on_demand, "_FIRST_STRETCH", 2)
    monkeypatch.setattr(on_demand, "_MOST_WORDS", 8)


def asking(problem, listing_effort=np.inf):
    problem._formulation.cover.source.listing_effort = listing_effort
    return problem


def noise(seed, rows, width, values=3):
    return pd.DataFrame(np.random.default_rng(seed).integers(values, size=(rows, width + 1)))


@pytest.mark.parametrize(
    ("kind", "preserve"),
    [("classical", criterion) for criterion in CRITERIA]
    + [("incomplete", "pairs"), ("dominance", "positive"), ("euclidean", "positive")],
)
@given(seeds)
def test_it_finds_what_the_definitions_give(kind, preserve, seed):
    case = feasible_case(seed, kind, preserve, width=7)
    problem, reducts = asking(problem_of(case)), sorted(case.reducts())
    assert sorted(problem.reducts()) == reducts
    assert problem.count_reducts() == len(reducts)
    assert sorted(problem.reducts(max_size=3)) == [r for r in reducts if len(r) <= 3]


@pytest.mark.parametrize("seed", range(3))
@pytest.mark.parametrize("then", ["the collection", "too many sets", "scarce reducts"])
def test_handing_over_midway_loses_and_repeats_nothing(monkeypatch, then, seed):
    def problem():
        return mr.Problem(noise(seed, 50, 15), "classical", keep=[2], exclude=[5])

    sets = problem().sets()
    largest = 7 if then == "scarce reducts" else 15
    expected = [r for r in asking(problem(), -1).reducts() if len(r) <= largest]
    settled = []
    advance = on_demand.OnDemand.advance

    def hands_over_after_three(search, listed, most_effort):
        if len(settled) < 3:
            settled.append(list(advance(search, listed, np.inf)))
            if len(settled) == 3 and then == "too many sets":
                monkeypatch.setattr(absorption, "MOST_SETS", 1)
            return settled[-1]
        assert then != "too many sets"
        return None

    monkeypatch.setattr(on_demand.OnDemand, "advance", hands_over_after_three)
    monkeypatch.setattr(batches, "sets_if_few", lambda cover, _: minimal_beside_kept(sets, cover))
    stream = asking(problem(), 1 if then == "the collection" else np.inf)
    assert sorted(stream.reducts(max_size=largest)) == sorted(expected)
    assert 0 < sum(count for batch in settled for count, _ in batch) < len(expected)


def minimal_beside_kept(collection, cover):
    masks = np.array([np.isin(np.arange(cover.width), names) for names in collection])
    return pack(masks[~masks[:, cover.kept].any(axis=1)])


@pytest.mark.parametrize(("steps", "room"), [(10**6, 1), (0, 1000)])
@given(seeds)
def test_no_cover_comes_before_a_subset_and_closed_nodes_are_what_was_searched(steps, room, seed):
    rng = np.random.default_rng(seed)
    sets = absorption.absorb(pack(rng.permuted(np.tile(np.arange(10) < 4, (12, 1)), axis=1)))
    walker, nodes = Walker(sets, 10, 10), first_node(np.ones(10, bool))
    everything = np.arange(1 << 10, dtype=np.uint64)
    covers = everything[(everything[:, None] & sets.T).all(axis=1)]
    times_closed = np.zeros(len(covers), int)
    while len(nodes):
        walked = walker.walk(steps, room, nodes)
        assert not np.array_equal(walked.open, nodes)
        again = walker.walk(10**6, 1000, walked.closed)
        assert sorted(again.covers[:, 0]) == sorted(walked.covers[:, 0])
        for chosen, allowed, needed in walked.closed[:, :, 0]:
            times_closed += (covers & ~allowed == chosen) & (covers & needed > 0)
        done, ahead = covers[times_closed > 0], covers[times_closed == 0]
        assert (ahead[:, None] & ~done).all()
        nodes = walked.open
    assert (times_closed == 1).all()


@pytest.mark.parametrize("model", ["classical", mr.Neighborhood(0.3)])
def test_the_first_of_countless_reducts_need_no_collection(model):
    problem = mr.Problem(noise(0, 300, 90, values=4), model)
    first = list(asking(problem).reducts(limit=30))
    assert len(set(first)) == 30
    assert all(problem.check(reduct).minimal for reduct in first[::6])


def test_an_oracle_that_judges_otherwise_has_no_auditor():
    class Lenient(pair_oracle.PairOracle):
        pass

    plain = mr.Problem(noise(0, 20, 4), "classical")._formulation.oracle
    assert plain.auditor is not None
    assert Lenient(plain.relation, plain.required, plain.weights).auditor is None
