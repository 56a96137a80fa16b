"""Redundancy, groups, costs of 0 and set-valued cells, against the naive definitions."""

import random
from dataclasses import replace

import numpy as np
import pandas as pd
import pytest
from hypothesis import given

import minreduct as mr
from tests.cases import CRITERIA, MODELS, problem_of, random_case, seeds
from tests.naive import subsets

SETS = ["overlap", "equal"]
BY_ATTRIBUTE = [kind for kind in [*MODELS, *SETS] if kind not in ("euclidean", "manhattan")]


def panel(seed, kind, redundancy=1, grouped=False):
    rng = random.Random(seed)
    case = random_case(seed, kind, rng.choice(CRITERIA), rows=rng.randint(2, 9), width=7 - seed % 3)
    if grouped:
        columns = rng.sample(list(case.columns), 5)
        case = replace(case, groups={"g": columns[:2], "h": columns[2 : rng.randint(3, 5)]})
    names = rng.sample(case.names, len(case.names))
    case = replace(
        case,
        redundancy=redundancy,
        keep=tuple(names[: rng.choice([0, 0, 1])]),
        exclude=tuple(names[1 : rng.choice([1, 2])]),
        costs={name: rng.choice([0, 0, 0.1, 0.2, 1, 3]) for name in names[rng.choice([0, 9]) :]},
    )
    return case if case.answers() else replace(case, exclude=())


def agrees(case):
    problem = problem_of(case)
    assert problem.attributes == case.names
    optima = [reduct for reduct in case.reducts() if reduct in case.optima()]
    for solver in "native", "cbc", "cpsat":
        best = problem.solve(solver=solver)
        assert best.attributes in optima and best.columns == case.columns_of(best.attributes)
        assert best.optimal and best.cost == best.lower_bound == case.cost(best.attributes)
    for method in "significance", "frequency", "johnson":
        found = problem.solve(method)
        assert found.attributes in case.reducts()
        assert found.lower_bound <= best.cost and (not found.optimal or found.cost == best.cost)
    assert problem.core() == case.core() and list(problem.sets()) == case.sets()
    assert sorted(problem.reducts()) == sorted(case.reducts())
    assert sorted(problem.reducts(minimum=True)) == sorted(optima)
    assert problem.count_reducts(minimum=True) == len(optima)
    for subset in subsets(case.names)[::3]:
        verdict = problem.check(subset)
        assert verdict.sufficient == case.sufficient(subset)
        if not verdict.sufficient:
            assert verdict.witness in case.required_pairs()
            assert case.times_apart(subset, *verdict.witness) < case.redundancy
    return problem, best


@pytest.mark.parametrize("kind", BY_ATTRIBUTE)
@given(seeds)
def test_redundancy(kind, seed):
    case = panel(seed, kind, redundancy=2 + seed % 2, grouped=seed % 5 < 2)
    problem, best = agrees(case)
    times = [case.times_apart(case.names, *pair) for pair in case.required_pairs()]
    scarce = sum(count < case.redundancy for count in times) // (1 if case.ordered else 2)
    notes = " ".join(problem.report(best).to_dict()["notes"])
    assert (f"but for {scarce} pair" if scarce else "for every pair") in notes


@pytest.mark.parametrize("kind", [*MODELS, *SETS])
@given(seeds)
def test_groups_and_costs_of_nothing(kind, seed):
    agrees(panel(seed, kind, grouped=seed % 3 > 0))


@pytest.mark.parametrize("kind", ["classical", "dominance", "interval", "euclidean", "overlap"])
@given(seeds)
def test_groups_and_costs_of_nothing_below_full_quality(kind, seed):
    case = replace(panel(seed, kind, grouped=True), preserve="positive", quality=0.7, exclude=())
    problem, _ = agrees(case)
    whole = len(case.region(case.names))
    for size, value in problem.frontier()["value"].items():
        held = [
            one for one in subsets(case.names) if len(one) == size and set(case.keep) <= set(one)
        ]
        assert value == pytest.approx(max(map(len, map(case.region, held))) / whole if whole else 1)


@given(seeds)
def test_groups_and_costs_of_nothing_where_more_attributes_can_hurt(seed):
    case = replace(panel(seed, "manhattan", grouped=True), preserve="positive", exclude=())
    case = replace(case, model=replace(case.model, cooccurrence=True))
    best = problem_of(case).solve()
    assert best.optimal and best.attributes in case.optima()


@pytest.mark.parametrize("redundancy", [2, 18, 23, 300])
def test_a_redundancy_that_a_byte_cannot_share_out(redundancy):
    cells = np.array([[0] * 25, [1] * 24 + [0], [0] * 24 + [1]])
    best = mr.Problem(mr.Table(cells, None), redundancy=redundancy).solve(
        solver="cpsat", time_limit=20
    )
    assert best.optimal and best.size == min(redundancy, 24) + 1


def test_redundancy_on_more_rows_than_a_block():
    cells = np.random.default_rng(0).integers(3, size=(200, 30))
    chosen = list(mr.Problem(mr.Table(cells, None), redundancy=3).solve("significance"))
    times = (cells[:, None, chosen] != cells[None, :, chosen]).sum(axis=2)
    assert times[np.triu_indices(200, 1)].min() == 3


FRAME = pd.DataFrame({"glu": [0, 0, 1], "age": [0, 1, 2], "chol": [0, 1, 1], "d": [0, 1, 2]})
BLOOD = {"blood": ["chol", "glu"]}


def test_a_group_stands_where_its_first_column_stood_and_has_one_price():
    problem = mr.Problem(FRAME, groups=BLOOD, costs={"blood": 0.5})
    best = problem.solve()
    assert (problem.attributes, best.columns, best.cost) == (("blood", "age"), ("glu", "chol"), 0.5)
    assert problem.rules(best).predict(FRAME).tolist() == [0, 1, 2]
    assert "(0, 0) / (0, 1)" in str(problem.report(best, explain=True))
    problem.add(pd.DataFrame({"glu": [1], "age": [3], "chol": [1], "d": [0]}))
    assert problem.core() == ("age",)


def test_costs_mean_what_they_print_as_and_an_excluded_one_means_nothing():
    tied = {"glu": np.float32(0.1), "chol": np.float32(0.2), "age": np.float32(0.3)}
    assert mr.Problem(FRAME, costs=tied).count_reducts(minimum=True) == 2
    assert mr.Problem(FRAME, costs={"age": 1e18}, exclude="age").solve().cost == 2
    assert mr.Collection([{"a", "b"}, {"b", "c"}], costs={"a": 0, "c": 0}).solve().cost == 0


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"groups": {"a": ["glu"], "b": ["glu", "age"]}}, "'glu' is in both 'a' and 'b'"),
        ({"groups": {"a": ["gluc"]}}, "Did you mean 'glu'"),
        ({"groups": {"a": []}}, "is empty"),
        ({"groups": {"age": ["glu"]}}, "both a group and a column"),
        ({"groups": ["glu"]}, "groups must map"),
        ({"groups": BLOOD, "keep": ["glu"]}, "comes with the group 'blood'"),
        ({"redundancy": 0}, "from 1 up"),
        ({"redundancy": 1.5}, "whole number"),
        ({"redundancy": 2, "quality": 0.9}, "quality below 1"),
        ({"redundancy": 2, "model": "neighborhood"}, "chebyshev"),
        ({"redundancy": 2, "exclude": ["age"]}, "too few others tell"),
    ],
)
def test_refusals(options, message):
    with pytest.raises(mr.MinreductError, match=message):
        mr.Problem(FRAME, **options).solve()


def test_scarce_pairs_are_counted_where_every_object_has_many_classes():
    frame = pd.DataFrame(np.random.default_rng(0).integers(0, 12, (20_000, 3)), columns=[*"abd"])
    problem = mr.Problem(frame, "classical", preserve="pairs", redundancy=2)

    def alike(*columns):
        return int((frame.groupby([*columns]).size() ** 2).sum())

    def conflicting(*columns):
        return (alike(*columns) - alike(*columns, "d")) // 2

    scarce = conflicting("a") + conflicting("b") - 2 * conflicting("a", "b")
    notes = problem.report(problem.solve()).to_dict()["notes"]
    assert f"but for {scarce:,} pairs" in " ".join(notes)
