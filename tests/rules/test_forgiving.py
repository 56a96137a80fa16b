"""Rules with exceptions: against the table that they came from, and on planted concepts."""

from dataclasses import replace

import numpy as np
import pandas as pd
import pytest
from hypothesis import given

import minreduct as mr
from tests.cases import MODELS, frame_of, problem_of, random_case, seeds
from tests.rules.definitions import matching, measured

CONCEPTS = {
    "threshold": (lambda x: x[0] > 0.6, 2),
    "rare class": (lambda x: x[0] > 0.93, 2),
    "band": (lambda x: abs(x[0] - 0.5) < 0.2, 3),
    "both": (lambda x: (x[0] > 0.4) & (x[1] > 0.3), 3),
    "exclusive or": (lambda x: (x[0] > 0.5) ^ (x[1] > 0.5), 4),
}


def planted(concept, wrong, rows=1000, levels=None):
    rng = np.random.default_rng(1)
    cells = rng.integers(levels, size=(5, rows)) if levels else rng.random((5, rows))
    classes = np.where(concept(cells) ^ (rng.random(rows) < wrong), "yes", "no")
    return pd.DataFrame(cells.T).add_prefix("x").assign(d=classes)


@pytest.mark.parametrize("kind", MODELS)
@given(seeds)
def test_rules_meet_the_demands(kind, seed):
    case = replace(random_case(seed, kind, options=seed % 2, rows=40), exclude=())
    confidence, support = (0.4, 0.7, 0.9, 1)[seed % 4], (1, 2, 5)[seed % 3]
    rules = problem_of(case).rules(case.names, confidence, support)
    for rule in rules:
        assert (rule.support, rule.confidence) == measured(case, rule)
        assert rule.support >= support and rule.confidence >= confidence
        assert case.classes is None or rule.conclusion.value in case.classes
    for row, answer in rules.explain(frame_of(case)).iterrows():
        firing = [rule for rule in rules if row in matching(case, rule.conditions)]
        assert all(rules[number] in firing for number in answer["rules"])
        if kind != "dominance" and firing:
            most = max(rule.confidence for rule in firing)
            named = {rule.conclusion.value for rule in firing if rule.confidence == most}
            assert answer["prediction"] == (named.pop() if len(named) == 1 else None)


@pytest.mark.parametrize("name", CONCEPTS)
@pytest.mark.parametrize(
    ("model", "demands"), [("auto", ()), ("auto", (0.9, 20)), ("neighborhood", (0.9, 20))]
)
def test_wrong_labels_do_not_shatter_a_concept(name, model, demands):
    concept, count = CONCEPTS[name]
    rules = mr.Problem(planted(concept, 0.03), model).rules(None, *demands)
    assert len(rules) == count
    clean = planted(concept, 0, rows=3000)
    assert (rules.predict(clean) == clean["d"]).mean() > 0.97


@pytest.mark.parametrize("model", ["auto", "neighborhood"])
def test_a_threshold_lies_between_the_classes(model):
    frame = pd.DataFrame({"glucose": [*range(70, 121), *range(133, 184)] * 2})
    frame["d"] = np.where(frame["glucose"] > 126, "ill", "well")
    frame.loc[[5, 70, 130], "d"] = ["ill", "well", "ill"]
    rules = mr.Problem(frame, model).rules(min_confidence=0.9, min_support=20)
    assert sorted(map(str, rules)) == [
        "if glucose <= 126.5 then d = well",
        "if glucose > 126.5 then d = ill",
    ]
    assert {rule.conditions[0].value for rule in rules} == {126.5}
    new = pd.DataFrame({"glucose": [-1, 126.5, 126.6, None]})
    assert rules.predict(new).tolist() == ["well", "well", "ill", None]


def test_symbols_are_forgiven_only_if_labels_are_wrong():
    def concept(x):
        return (x[0] == 1) & (x[1] != 2)

    def words(frame):
        return frame.astype(str).map("v{}".format)

    clean, noisy = (words(planted(concept, wrong, levels=4)) for wrong in (0, 0.03))
    assert mr.Problem(clean).rules().predict(clean).tolist() == clean["d"].tolist()
    forgiving, certain = mr.Problem(noisy).rules(), mr.Problem(noisy).rules(min_confidence=1)
    assert len(forgiving) <= 7 and forgiving.predict(clean).tolist() == clean["d"].tolist()
    assert "allow exceptions" in str(forgiving)
    assert len(certain) > 30 and {rule.confidence for rule in certain} == {1}


def test_whole_numbers_get_thresholds_under_auto():
    rules = mr.Problem(planted(lambda x: x[0] > 5, 0.1, levels=10)).rules()
    assert list(map(str, rules)) == ["if x0 <= 5.5 then d = no", "if x0 > 5.5 then d = yes"]


def test_an_exactly_balanced_parity_is_found():
    cells = np.indices((2, 2, 2)).reshape(3, -1).repeat(10, axis=1)
    frame = pd.DataFrame(cells.T).assign(d=cells.sum(axis=0) % 2)
    rules = mr.Problem(frame, "classical").rules(min_confidence=0.9)
    assert [(rule.support, rule.confidence) for rule in rules] == [(10, 1)] * 8


def test_a_confidence_that_only_chance_could_reach_gives_no_rule():
    problem = mr.Problem(planted(CONCEPTS["threshold"][0], 0.3, rows=20_000), "neighborhood")
    rules = problem.rules(problem.attributes, min_confidence=0.9)
    assert len(rules) == 0 and "Ask for less" in str(rules)
    assert rules.predict(pd.DataFrame({"x0": [0.5]})).tolist() == [None]


def test_a_column_that_was_screened_out_may_be_named():
    problem = mr.Problem(planted(CONCEPTS["threshold"][0], 0.03))
    assert "x3" not in problem.attributes
    assert problem.rules(["x0", "x3"]).attributes == ("x0",)


@pytest.mark.parametrize(
    "demands",
    [
        {"min_confidence": 90},
        {"min_confidence": 0},
        {"min_confidence": float("nan")},
        {"min_support": 0},
        {"min_support": 0.1},
    ],
)
def test_bad_demands_are_named(demands):
    with pytest.raises(mr.MinreductError, match=next(iter(demands))):
        mr.Problem(pd.DataFrame({"a": [1, 2], "d": [1, 2]})).rules(**demands)


def test_a_rare_class_gets_a_rule_where_it_is_the_majority():
    rng = np.random.default_rng(0)
    debt = rng.normal(size=8000)
    frame = pd.DataFrame({"debt": debt, "d": debt + rng.logistic(0, 0.37, 8000) > 2.3})
    rules = mr.Problem(frame).rules()
    assert rules.predict(pd.DataFrame({"debt": [0, 3]})).tolist() == [False, True]


@pytest.mark.parametrize("wrong", [0, 0.02])
def test_an_intricate_table_keeps_certain_rules_only_while_it_is_clean(wrong):
    cells = np.indices([4] * 6).reshape(6, -1).T
    classes = (cells[:, 0] > 0) * (1 + (cells[:, 1] + cells[:, 2] > 3) + cells[:, 3:].all(axis=1))
    flips = np.random.default_rng(0).random(len(cells)) < wrong
    frame = pd.DataFrame(cells).astype(str).add_prefix("v").radd("x")
    rules = mr.Problem(frame.assign(d=(classes + flips) % 4)).rules()
    assert all(rule.confidence == 1 for rule in rules) == (not wrong)
