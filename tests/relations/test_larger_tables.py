"""Tables with hundreds of rows or attributes, where trees, blocks and wide words come into play."""

from itertools import combinations

import numpy as np
import pandas as pd
import pytest

import minreduct as mr
from instances.planted import planted_table
from minreduct.relations import indiscernibility, tolerance
from tests.cases import CRITERIA, MODELS, problem_of, random_case
from tests.naive import Naive, subsets


@pytest.fixture
def small_steps(monkeypatch):
    """Take the paths that are meant for many thousands of rows."""
    monkeypatch.setattr(tolerance, "_FIRST_LOOK", 8)
    monkeypatch.setattr(indiscernibility, "_FIRST_LOOK", 1)


def larger_case(seed, kind, preserve):
    """The decision follows a column but for a few rows, so the region is neither all nor none."""
    case = random_case(seed, kind, preserve, rows=130, width=5)
    codes = pd.factorize(pd.Series(case.columns["a0"], dtype=object), sort=True)[0]
    case.decision = [int(code + (row % 41 == 0)) // 2 for row, code in enumerate(codes + 1)]
    return case


@pytest.mark.usefixtures("small_steps")
@pytest.mark.parametrize("kind", MODELS)
@pytest.mark.parametrize("preserve", CRITERIA)
def test_searching_a_tree_finds_what_trying_all_pairs_does(kind, preserve):
    case = larger_case(MODELS.index(kind) + 10 * CRITERIA.index(preserve), kind, preserve)
    problem, required = problem_of(case), case.required_pairs()
    sufficient = [s for s in subsets(case.names) if all(case.apart(s, *pair) for pair in required)]
    assert [s for s in subsets(case.names) if problem.check(s).sufficient] == sufficient
    assert problem.solve().size == len(sufficient[0])
    assert set(problem.approximations().positive) == case.region(case.names)
    assert problem.sets().solve().size == len(sufficient[0])


def naive_significance(case):
    """Identical rows count once, except for gamma."""
    cells = list(zip(*case.columns.values(), strict=True))
    left = {(cells.index(cells[x]), cells.index(cells[y])) for x, y in case.required_pairs()}
    by_gamma = isinstance(case.model, mr.Neighborhood) and case.preserve == "positive"
    taken = ()
    while left:

        def after(name, taken=taken, left=left):
            subset = tuple(other for other in case.names if other in (*taken, name))
            pairs = {pair for pair in left if not case.apart(subset, *pair)}
            unsettled = -len(case.region(subset)) if by_gamma else len(set().union(*pairs))
            power = {"euclidean": 2, "manhattan": 1}.get(getattr(case.model, "metric", None))
            stuck = power and len(pairs) == len(left)
            added = sum(case.gap(name, *pair) ** power for pair in left) if stuck else 0
            return unsettled, len(pairs), -round(added, 9), subset, pairs

        *_, taken, left = min(
            (after(name) for name in case.names if name not in taken), key=lambda found: found[:3]
        )
    return taken


def naive_frequency(case):
    def granularity(name):
        return sum(map(len, case.neighbours((name,))))

    summed = getattr(case.model, "metric", "chebyshev") != "chebyshev"
    left, taken = case.required_pairs(), ()
    for name in sorted(case.names, key=granularity):
        if any(case.gap(name, *pair) if summed else case.apart((name,), *pair) for pair in left):
            taken = tuple(other for other in case.names if other in (*taken, name))
            left = [pair for pair in left if not case.apart(taken, *pair)]
    return taken


@pytest.mark.parametrize("kind", MODELS)
@pytest.mark.parametrize("preserve", CRITERIA)
def test_heuristics_take_the_steps_of_their_definitions(kind, preserve):
    for seed, rows in (1, 12), (2, 12), (3, 20), (4, 45):
        case = random_case(seed, kind, preserve, rows=rows, width=7)
        problem = problem_of(case)
        assert problem.solve("significance", prune=False).attributes == naive_significance(case)
        assert problem.solve("frequency", prune=False).attributes == naive_frequency(case)


@pytest.mark.parametrize("pairs_each", [0, 100])
def test_where_no_attribute_parts_a_pair_the_most_distance_is_added(pairs_each, monkeypatch):
    monkeypatch.setattr(tolerance, "_FEW_PAIRS_EACH", pairs_each)
    frame = pd.DataFrame([[0] * 9, [0.2] * 6 + [0.8, 0.9, 1]])
    problem = mr.Problem(frame, mr.Neighborhood(1, scale=False))
    assert problem.solve("significance", prune=False).attributes == (6, 7)


@pytest.mark.parametrize("model", ["classical", "incomplete", mr.Neighborhood(0.45)])
def test_more_attributes_than_a_word_holds(model):
    rng = np.random.default_rng(5)
    cells = rng.integers(4, size=(13, 90)).astype(object)
    cells[rng.random(cells.shape) < 0.05] = None
    columns = {f"a{place}": column.tolist() for place, column in enumerate(cells.T)}
    model = model if not isinstance(model, str) else getattr(mr, model.capitalize())()
    case = Naive(columns, [row % 2 for row in range(13)], model, "pairs")
    required = case.required_pairs()
    for size in range(1, 4):
        optima = [
            s for s in combinations(columns, size) if all(case._apart(s, *p) for p in required)
        ]
        if optima:
            break
    assert sorted(problem_of(case).reducts(minimum=True)) == sorted(optima)
    for solver in "native", "cpsat":
        assert problem_of(case).solve(solver=solver).attributes in optima


@pytest.mark.parametrize("attributes", [30, 7000])
def test_a_planted_minimum_is_found_where_greedy_search_is_trapped(attributes):
    frame, planted = planted_table(200, attributes, 4, trap=True)
    problem = mr.Problem(frame, "classical")
    best = problem.solve()
    assert (best.size, best.optimal) == (len(planted), True)
    assert problem.solve("significance").size == len(planted) + 1


def test_hundreds_of_classes():
    rows = np.arange(400)
    frame = pd.DataFrame({"high": rows // 20, "noise": rows * 7 % 3, "low": rows % 20 // 2})
    frame["class"] = rows // 2
    for model in "classical", "interval":
        for preserve in "positive", "generalized", "pairs":
            assert mr.Problem(frame, model, preserve).solve().attributes == ("high", "low")
    ranked = mr.Problem(frame.assign(rank=frame["class"])[["noise", "rank", "class"]], "dominance")
    assert ranked.solve().attributes == ("rank",)
    assert len(ranked.approximations().lower[">=", 150]) == 100


def test_the_collection_of_many_blocks_of_rows():
    rng = np.random.default_rng(0)
    cells, classes = rng.integers(3, size=(700, 14)), rng.integers(2, size=700)
    differ = (cells[classes == 0, None] != cells[classes == 1]) @ (1 << np.arange(14))
    found = set(differ.ravel().tolist()) - {0}
    least = {one for one in found if not any(other & one == other != one for other in found)}
    sets = mr.Problem(np.column_stack([cells, classes]), "classical", "pairs").sets()
    assert {sum(1 << place for place in members) for members in sets} == least


@pytest.mark.parametrize("model", ["incomplete", "neighborhood"])
@pytest.mark.parametrize("width", [20, 300])
def test_a_row_is_contradicted_by_a_neighbour_that_has_its_class_too(model, width):
    """The twins lack no class that the third row has, yet it must still see theirs."""
    frame = pd.DataFrame(np.zeros((4, width)))
    frame.iloc[2, 0], frame.iloc[3] = np.nan, 1
    problem = mr.Problem(frame.assign(d=[0, 1, 0, 1]), model)
    assert problem.quality() == 0.25
