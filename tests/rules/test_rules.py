"""Every rule against the table that it came from, and predictions on new rows."""

from dataclasses import replace
from unittest.mock import Mock

import numpy as np
import pandas as pd
import pytest
from hypothesis import given

import minreduct as mr
from minreduct.rules import RulesInterrupted, certain
from minreduct.support.runtime import OutOfTime
from tests.cases import MODELS, frame_of, problem_of, random_case, seeds
from tests.rules.definitions import COMPARE, holds, measured, opponents


@pytest.mark.parametrize("kind", MODELS)
@pytest.mark.parametrize("rows", [None, 30])
@given(seeds)
def test_rules_agree_with_the_table(kind, rows, seed):
    case = replace(random_case(seed, kind, options=seed % 2, rows=rows), exclude=())
    problem = problem_of(case)
    names = problem.solve().attributes if seed % 3 else case.names[: seed % 4]
    rules = problem.rules(names)
    for rule in rules:
        conditions, conclusion = rule.conditions, rule.conclusion
        assert (rule.support, rule.confidence) == measured(case, rule)
        assert {one.attribute for one in conditions} <= set(names)
        assert case.classes is None or conclusion.value in case.classes
        for spare in conditions:
            rest = [one for one in conditions if one is not spare]
            assert opponents(case, rest, conclusion) > opponents(case, conditions, conclusion)
    answers = rules.explain(frame_of(case))
    for row in case.counted(names):
        assert answers.loc[row, "prediction"] == case.decision[row]
        assert answers.loc[row, "status"] == "certain"
    for row, numbers in answers["rules"].items():
        assert all(holds(case, one, row) for number in numbers for one in rules[number].conditions)


def rules_of(columns, model="classical", **options):
    return mr.Problem(pd.DataFrame(columns), model, **options).rules(list(columns)[:-1])


def test_no_rule_and_conflicts_are_said():
    rules = rules_of({"a": ["x", "z"], "b": ["u", "v"], "d": ["yes", "no"]})
    assert list(map(str, rules)) == ["if a = x then d = yes", "if a = z then d = no"]
    new = pd.DataFrame({"a": ["z", "new", None]}, index=[7, 8, 9])
    assert rules.predict(new).to_dict() == {7: "no", 8: None, 9: None}
    assert list(rules.explain(new)["status"]) == ["certain", "no rule", "no rule"]

    rules = rules_of({"a": list("xyyy"), "b": list("uuvw"), "d": list("ABCC")})
    answer = rules.explain(pd.DataFrame({"a": ["x"], "b": ["v"]})).iloc[0]
    assert (answer["prediction"], answer["status"]) == (None, "conflict")
    assert {rules[number].conclusion.value for number in answer["rules"]} == {"A", "C"}


def test_contradictory_rows_give_the_majority_rule():
    rules = rules_of({"a": list("xxxxy"), "d": list("AAABB")})
    assert rules.to_frame().to_numpy().tolist() == [
        ["a = y", "d = B", 1, 1, 1.0],
        ["a = x", "d = A", 1, 3, 0.75],
    ]
    assert rules.explain(pd.DataFrame({"a": ["x"]})).iloc[0].tolist() == ["A", "uncertain", (1,)]


def test_ranges_hold_for_values_that_the_table_lacks():
    rules = rules_of({"x": [1.0, 2.0, 5.0, 6.5, 9.0], "d": list("AABBA")}, "neighborhood")
    assert "if 5 <= x <= 6.5 then d = B" in map(str, rules)
    new = pd.DataFrame({"x": [-4, 3, 5.5, 100]})
    assert rules.predict(new).tolist() == ["A", None, "B", "A"]


def test_dominance_follows_directions_and_orders():
    model = mr.Dominance({"state": ["poor", "fair", "good", "new"]}, decreasing=["rank"])
    rules = rules_of({"state": ["poor", "good", "new"], "rank": [3, 2, 1]}, model)
    assert "if state >= good then rank <= 2" in map(str, rules)
    answers = rules.explain(pd.DataFrame({"state": ["new", "fair", "poor"]}))
    assert answers["prediction"].tolist() == [1, None, 3]
    assert answers["status"][1] == "ambiguous"


def test_new_rows_are_prepared_as_the_table_was():
    table = mr.Table(pd.DataFrame({"x": [0.0, 1.0, 9.0, 10.0], "d": list("AABB")})).bin(2)
    assert mr.Problem(table).rules().predict(pd.DataFrame({"x": [4, 6]})).tolist() == ["A", "B"]


def test_bins_read_as_ranges_and_neighbours_merge():
    frame = pd.DataFrame(
        {"x": [*range(100), None], "d": list("A" * 25 + "B" * 50 + "A" * 25 + "C")}
    )
    table = mr.Table(frame, identifiers=[]).bin(4)
    rules = mr.Problem(table, "classical").rules()
    assert list(map(str, rules)) == [
        "if 24.75 <= x < 74.25 then d = B",
        "if x < 24.75 then d = A",
        "if x >= 74.25 then d = A",
        "if x = ? then d = C",
    ]
    assert rules.predict(frame).tolist() == frame["d"].tolist()


def test_a_missing_cell_alone_may_decide():
    frame = pd.DataFrame({"x": [1.5, 2.5, 9.5, None], "d": list("AAAB")})
    rules = mr.Problem(mr.Table(frame).bin(2), "classical").rules()
    assert list(map(str, rules)) == ["if x is known then d = A", "if x = ? then d = B"]
    assert rules.predict(frame).tolist() == list("AAAB")


def test_a_binned_decision_reads_as_a_range():
    frame = pd.DataFrame({"a": list("uuvv"), "price": [0.0, 1.0, 9.0, 10.0]})
    rules = mr.Problem(mr.Table(frame).bin(2)).rules()
    assert list(map(str, rules)) == ["if a = u then price < 5", "if a = v then price >= 5"]


def noisy(rows, gaps):
    rng = np.random.default_rng(0)
    frame = pd.DataFrame(rng.random((rows, 3))).assign(code=rng.integers(9, size=rows))
    classes = (frame[0] > 0.5) ^ (rng.random(rows) < 0.2)
    return frame.mask(rng.random(frame.shape) < gaps).assign(d=classes.astype(int))


@pytest.mark.parametrize("gaps", [0, 0.002])
@pytest.mark.parametrize("model", ["neighborhood", "dominance"])
def test_a_table_of_many_leaves_and_levels(model, gaps):
    frame = noisy(5000, gaps)
    problem = mr.Problem(frame, mr.Neighborhood(1e-7) if model == "neighborhood" else model)
    rules, cells = problem.rules(problem.attributes), {n: c.to_numpy() for n, c in frame.items()}

    def holding(one):
        return COMPARE[one.operator](cells[one.attribute], one.value)

    for rule in rules:
        rows = np.all([np.ones(len(frame)), *map(holding, rule.conditions)], axis=0)
        support = (rows & holding(rule.conclusion)).sum()
        assert (rule.support, rule.confidence) == (support, support / rows.sum())
    positive = problem.approximations().positive
    assert (
        len(positive) and rules.predict(frame)[positive].tolist() == frame["d"][positive].tolist()
    )


@pytest.mark.parametrize("stop", [OutOfTime(), KeyboardInterrupt()])
def test_the_rules_so_far_are_kept(stop, monkeypatch):
    problem = mr.Problem(noisy(8000, 0), "neighborhood")
    whole = problem.rules(problem.attributes)
    monkeypatch.setattr(certain, "checkpoint", Mock(side_effect=[None, stop]))
    try:
        rules = problem.rules(problem.attributes)
    except RulesInterrupted as interruption:
        rules = interruption.rules
    assert whole.complete and not rules.complete and 0 < len(rules) < len(whole)
    assert "Cut short" in repr(rules) and "Cut short" not in repr(whole)


def test_refusals():
    with pytest.raises(mr.MinreductError, match="need a decision"):
        mr.Problem(mr.Table(pd.DataFrame({"a": [1, 2]}), None)).rules()
    with pytest.raises(mr.MinreductError, match="lack the column 'a'"):
        rules_of({"a": [1, 2], "d": [1, 2]}).predict(pd.DataFrame({"b": [1]}))


@pytest.mark.parametrize("model", ["classical", "incomplete", "dominance", "neighborhood"])
@pytest.mark.parametrize(
    "cells",
    [
        [False, False, True],
        [2**70, 2**70, 2**70 + 2**30],
        pd.to_datetime(["2020-01-01", "2020-01-01", "2021-06-01"]),
        pd.Categorical(["low", "low", "high"], ["low", "mid", "high"], ordered=True),
    ],
)
def test_every_type_of_cell(model, cells):
    columns = {"x": cells, "d": [1, 1, 2]}
    assert rules_of(columns, model).predict(pd.DataFrame(columns)[::-1]).tolist() == [2, 1, 1]
