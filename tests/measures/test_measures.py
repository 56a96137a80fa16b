"""Every measure, model and solver, and the frontier, against brute force."""

from dataclasses import replace
from itertools import combinations

import numpy as np
import pytest
from hypothesis import Phase, given, settings

from minreduct.cover.partial import minimum, search, sizes
from minreduct.cover.subtrees import Rounds
from minreduct.methods.best_subsets import best_subsets
from minreduct.support.bits import mask_of
from tests.cases import seeds
from tests.measures.naive_measures import BY_BLOCKS, FUZZY, KINDS, measured_case, problem_of
from tests.naive import subsets

every_kind = pytest.mark.parametrize(("kind", "preserve"), KINDS)
with_a_measure = pytest.mark.parametrize(
    ("kind", "preserve"), [one for one in KINDS if one[1] != "beta"]
)
few = settings(max_examples=max(settings().max_examples // 4, 3), phases=[Phase.generate])


@every_kind
@few
@given(seeds)
def test_solvers_and_heuristics(kind, preserve, seed):
    case = measured_case(seed, kind, preserve, width=6)
    problem, optima = problem_of(case), case.optima()
    for solver in "native", ("cbc", "cpsat")[seed // 6 % 2]:
        best = problem.solve(solver=solver)
        assert best.attributes in optima
        assert best.optimal
    for method in "significance", "frequency", "johnson":
        assert problem.solve(method).attributes in case.reducts()


@every_kind
@few
@given(seeds)
def test_sets_core_reducts_and_checks(kind, preserve, seed):
    case = measured_case(seed, kind, preserve, width=1 + seed // 6 % 5)
    problem = problem_of(case)
    assert problem.core() == case.core()
    assert list(problem.sets()) == case.sets()
    assert sorted(problem.reducts()) == sorted(case.reducts())
    assert sorted(problem.reducts(max_size=2)) == sorted(r for r in case.reducts() if len(r) <= 2)
    assert sorted(problem.reducts(minimum=True)) == sorted(case.optima())
    for subset in subsets(case.names):
        verdict = problem.check(subset)
        assert verdict.sufficient == case.sufficient(subset)
        assert (verdict.witness is None) == verdict.sufficient
        if case.fuzzy:
            assert verdict.quality == pytest.approx(np.mean(case.memberships(subset)))
    reduct = case.reducts()[0]
    assert all(pair or name in case.keep for name, pair in problem.reasons(reduct).items())


@with_a_measure
@few
@given(seeds)
def test_the_best_of_each_size(kind, preserve, seed):
    case = measured_case(seed, kind, preserve)
    formulation = problem_of(case)._formulation
    rows = best_subsets(formulation, formulation.criterion, 5)
    whole, first = case.measure(case.names), max(1, len(case.keep))
    assert len(rows) == min(5, len(case.allowed)) + 1 - first or rows[-1].value == 1
    for size, row in enumerate(rows, first):
        rivals = [one for one in combinations(case.allowed, size) if set(case.keep) <= set(one)]
        names, best = formulation.terms.named(row.chosen), max(map(case.measure, rivals))
        assert names in rivals
        assert case.measure(names) == pytest.approx(best)
        assert row.value == row.bound == pytest.approx(best / whole if whole > 1e-9 else 1)
        assert row.optimal
        assert row.sufficient == case.sufficient(names)


@with_a_measure
@settings(max_examples=max(settings().max_examples // 12, 1), phases=[Phase.generate])
@given(seeds)
def test_a_search_in_tiny_rounds_with_few_rivals_finds_every_subset(kind, preserve, seed):
    """Longer tables, so that rivals are lacking and must be learned, and the walk often pauses."""
    case = measured_case(seed, kind, preserve, rows=4, width=8)
    rng = np.random.default_rng(seed)
    columns = {
        name: [cells[row] for row in rng.integers(4, size=200)]
        for name, cells in case.columns.items()
    }
    decision = [case.decision[row] for row in rng.integers(4, size=200)]
    formulation = problem_of(
        replace(case, columns=columns, decision=decision, exclude=())
    )._formulation
    cover, system = formulation.cover, formulation.system
    measure = formulation.criterion.measured(system, formulation.pair_oracle.required)
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(search, "_LEAST_STEPS", 1)
        patch.setattr(search, "_LEAST_VERDICTS", 0)
        patch.setattr(Rounds, "deal", lambda _, nodes: ([nodes[::2], nodes[1::2]], 1))
        patch.setattr("minreduct.measures.nearest._MOST_PAIRS", 0)
        patch.setattr("minreduct.measures.nearest._SMALLEST_TILE", 10)
        patch.setattr("minreduct.measures.rivals._CHEAP_BYTES", 0)
        walker = search.Search(
            replace(cover, costs=np.ones_like(cover.costs)), measure, 0, twins=True
        )
        masks = [
            cover.kept | mask_of(list(one), cover.width)
            for one in combinations(walker.attributes, 3)
        ]
        losses = {mask.tobytes(): measure.loss(mask) for mask in masks}
        limit = np.median([*losses.values(), 0]) + 1e-6
        found = [one for batch in walker.rounds(search.Aim(3, limit, every=True)) for one in batch]
    for mask in masks:
        smaller = [
            measure.loss(mask & ~mask_of(one, cover.width))
            for one in np.flatnonzero(mask & cover.free)
        ]
        if losses[mask.tobytes()] <= limit < min(smaller):
            assert sum(np.array_equal(one.chosen, mask) for one in found) == 1
    assert all(one.loss <= limit for one in found)


@pytest.mark.parametrize(
    ("kind", "preserve"), [KINDS[0], KINDS[1], KINDS[13], *BY_BLOCKS[:2], *FUZZY]
)
@few
@given(seeds)
def test_local_searches_and_lower_limits_change_no_value(kind, preserve, seed):
    case = measured_case(seed, kind, preserve, width=6)
    problem = problem_of(case)
    formulation = problem._formulation
    values = [row.value for row in best_subsets(formulation, formulation.criterion, 6)]
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(minimum, "_WORTH_SHORTENING", 1)
        patch.setattr(minimum, "_AFFORDABLE", 0)
        patch.setattr(sizes, "_SLOW_PROOF", -1)
        patch.setattr(sizes, "_SHARE", 1)
        assert problem.solve().attributes in case.optima()
        again = best_subsets(formulation, formulation.criterion, 6)
    assert [row.value for row in again] == pytest.approx(values)
    assert all(row.optimal for row in again)


@every_kind
@few
@given(seeds)
def test_exceptions(kind, preserve, seed):
    case = measured_case(seed, kind, preserve, width=4)
    subset = case.names[: seed // 6 % 4]
    lost = set(problem_of(case).check(subset).exceptions)

    def changed(of):
        return {x for x in case.rows if of(subset)[x] != of(case.names)[x]}

    if case.fuzzy:
        counted = {x for x in case.rows if case.decision[x] in (case.classes or case.decision)}
        assert lost == counted & changed(lambda some: np.round(case.memberships(some), 9))
    elif preserve == "positive":
        assert lost == case.counted(case.names) - case.counted(subset)
    elif preserve == "beta":
        assert lost == changed(case.beta_classes)
    elif preserve == "majority":
        assert len(case.rows) - len(lost) == case.measure(subset)
        blocks = case.blocks(subset)
        kept = {(id(blocks[x]), case.decision[x]) for x in case.rows if x not in lost}
        assert len(kept) == len(set(map(id, blocks)))
    elif preserve == "entropy":
        assert bool(lost) == (case.measure(subset) < case.measure(case.names) - 1e-9)
    else:
        assert lost == {x for pair in case.left_together(subset) for x in pair}


@pytest.mark.parametrize(("kind", "preserve"), [KINDS[0], *BY_BLOCKS[:2], *FUZZY])
@few
@given(seeds)
def test_significance_takes_the_best_gain_first(kind, preserve, seed):
    case = replace(
        measured_case(seed * 6, kind, preserve, width=5),
        quality=0.99 if preserve == "positive" else 1,
    )
    taken = problem_of(case).solve("significance", prune=False).attributes
    best = max(case.measure((name,)) for name in case.names)
    assert not taken or any(case.measure((name,)) == pytest.approx(best) for name in taken)
