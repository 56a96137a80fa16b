"""Every model, criterion, option, solver and heuristic against the naive definitions."""

import random
from dataclasses import replace

import pytest
from hypothesis import assume, given

import minreduct as mr
from tests.cases import CRITERIA, MODELS, frame_of, problem_of, random_case, seeds
from tests.naive import subsets

every_model = pytest.mark.parametrize("kind", MODELS)
every_criterion = pytest.mark.parametrize("preserve", CRITERIA)


def feasible_case(seed, kind, preserve, **shape):
    case = random_case(seed, kind, preserve, options=seed % 3 > 0, **shape)
    return case if case.answers() else replace(case, exclude=())


@every_model
@every_criterion
@given(seeds)
def test_sets_core_and_reducts(kind, preserve, seed):
    case = feasible_case(seed, kind, preserve)
    problem = problem_of(case)
    assert problem.core() == case.core()
    assert list(problem.sets()) == case.sets()
    assert problem.sets().core() == case.core()
    assert sorted(problem.reducts()) == sorted(problem.sets().reducts()) == sorted(case.reducts())
    assert sorted(problem.reducts(max_size=2)) == sorted(r for r in case.reducts() if len(r) <= 2)
    assert sorted(problem.reducts(minimum=True)) == sorted(case.optima())
    assert problem.count_reducts() == len(case.reducts())
    assert problem.count_reducts(minimum=True) == len(case.optima())


@every_model
@every_criterion
@given(seeds)
def test_solvers_and_heuristics(kind, preserve, seed):
    case = feasible_case(seed, kind, preserve, width=7, rows=6 + seed % 12)
    problem = problem_of(case)
    for solver in "auto", "native", "cbc", "cpsat":
        best = problem.solve(solver=solver)
        assert best.attributes in case.optima()
        assert best.optimal
        assert best.cost == best.lower_bound == case.cost(best.attributes)
    for method in "significance", "frequency", "johnson":
        found = problem.solve(method)
        assert found.attributes in case.reducts()
        assert found.lower_bound <= best.cost
        assert not found.optimal or found.cost == best.cost
        unpruned = problem.solve(method, prune=False)
        assert case.sufficient(unpruned.attributes)
        assert unpruned.size == found.unpruned_size


@every_model
@every_criterion
@given(seeds)
def test_check_and_reasons(kind, preserve, seed):
    case = feasible_case(seed, kind, preserve, width=4)
    problem, required = problem_of(case), case.required_pairs()
    for subset in subsets(case.names):
        verdict = problem.check(subset)
        assert verdict.sufficient == case.sufficient(subset)
        assert verdict.quality == len(case.region(subset)) / len(case.rows)
        spare = [a for a in subset if case.sufficient(tuple(b for b in subset if b != a))]
        assert list(verdict.redundant) == [name for name in spare if name not in case.keep]
        assert verdict.minimal == (verdict.sufficient and not verdict.redundant)
        if not verdict.sufficient:
            assert verdict.witness in required
            assert not case.apart(subset, *verdict.witness)
            continue
        assert verdict.witness is None
        for name, pair in problem.reasons(subset).items():
            assert (pair is None) == (name in spare)
            if pair:
                assert pair in required and case.apart(subset, *pair)
                assert not case.apart(tuple(other for other in subset if other != name), *pair)


@every_model
@given(seeds)
def test_an_exclusion_that_breaks_the_criterion_names_two_rows(kind, seed):
    case = random_case(seed, kind, "granularity", rows=10, width=3)
    assume(case.core())
    with pytest.raises(mr.MinreductError, match=r"nothing else tells row \d+ from row \d+"):
        problem_of(replace(case, exclude=case.core()[:1])).solve()


@every_model
@given(seeds)
def test_approximations_and_inseparable_rows(kind, seed):
    case = random_case(seed, kind)
    problem, subset = problem_of(case), case.names[: 1 + seed % 6]
    found, seen = problem.approximations(subset), case.generalized(subset)
    assert set(found.positive) == case.region(subset) == set(case.rows) - set(found.boundary)
    assert len(found.lower) == (len(set(case.decision)) - case.ordered) * (1 + case.ordered)
    for key in found.lower:
        if not case.ordered:
            fits = [[label == key for label in labels] for labels in seen]
        else:
            sign = 1 if key[0] == ">=" else -1
            fits = [[sign * label >= sign * key[1] for label in labels] for labels in seen]
        assert list(found.lower[key]) == [x for x in case.rows if all(fits[x])]
        assert list(found.upper[key]) == [x for x in case.rows if any(fits[x])]

    keyless = mr.Table(frame_of(case).drop(columns="d"), None, identifiers=[])
    twins = mr.Problem(keyless, case.model).inseparable()["other"]
    alike = {(x, y) for x in case.rows for y in case.rows if not case.apart(case.names, x, y)}
    alike = {pair for x, y in alike if x != y for pair in ((x, y), (y, x))}
    assert set(twins.items()) <= alike and set(twins.index) == {x for x, _ in alike}

    stuck = problem.inseparable()
    assert set(stuck.index) == set(case.rows) - case.region(case.names)
    for x, y in stuck["other"].items():
        pair = (x, y) if case.contradict(x, y) else (y, x)
        assert case.contradict(*pair) and not case.apart(case.names, *pair)


@pytest.mark.parametrize(
    "kind", [kind for kind in MODELS if kind not in ("euclidean", "manhattan")]
)
@every_criterion
@given(seeds)
def test_matrix(kind, preserve, seed):
    case = random_case(seed, kind, preserve)
    matrix, required = problem_of(case).matrix(), case.required_pairs()
    for x in case.rows:
        for y in case.rows:
            told = tuple(name for name in case.names if case.apart((name,), x, y))
            assert matrix.iat[x, y] == (told if (x, y) in required else ())


@every_model
@every_criterion
@given(seeds)
def test_add_equals_recomputing(kind, preserve, seed):
    case = random_case(seed, kind, preserve, options=seed % 2, rows=14)
    case = replace(case, classes=case.classes and case.decision[:1])
    frame, rng = frame_of(case), random.Random(seed)
    end = rng.randint(1, 8)
    problem = problem_of(case, frame[:end])
    while True:
        columns = {name: cells[:end] for name, cells in case.columns.items()}
        now = replace(case, columns=columns, decision=case.decision[:end])
        if not now.answers():
            with pytest.raises(mr.MinreductError, match="No reduct is possible"):
                problem.core()
        else:
            assert problem.core() == now.core()
            assert list(problem.sets()) == now.sets()
            assert problem.solve().attributes in now.optima()
        if end >= len(frame):
            break
        start, end = end, end + rng.randint(1, 3)
        problem.add(frame[start:end])


@pytest.mark.parametrize("metric", ["euclidean", "manhattan", "chebyshev"])
@pytest.mark.parametrize("variant", ["labels", "cooccurrence", "threshold", "both"])
@given(seeds)
def test_refined_neighborhoods(metric, variant, seed):
    plain = random_case(seed, metric, options=seed % 2, width=4)
    labels = random.Random(seed).choices([0, 1], k=len(plain.rows))
    model = replace(
        plain.model,
        pseudo_labels=labels if variant in ("labels", "both") else None,
        cooccurrence={"labels": False, "threshold": 0.4}.get(variant, True),
    )
    case = replace(plain, model=model)
    problem = problem_of(case)
    for subset in subsets(case.names):
        verdict = problem.check(subset)
        assert verdict.sufficient == case.sufficient(subset)
        assert set(problem.approximations(subset).positive) == case.region(subset)
        assert case.region(subset) >= plain.region(subset)
        assert verdict.quality >= problem_of(plain).quality(subset)
        if not verdict.sufficient:
            x, y = verdict.witness
            assert y in case.neighbours(subset)[x] and case.contradict(x, y)
    if not case.answers():
        with pytest.raises(mr.MinreductError, match="No reduct is possible"):
            problem.solve()
        return
    best = problem.solve()
    assert best.optimal and best.attributes in case.optima()
    for method in ("significance", "frequency") if not case.exclude else ():
        assert problem.check(problem.solve(method)).minimal
    with pytest.raises(mr.MinreductError, match="no collection"):
        problem.sets()
