"""What a report says, and that names stay text in it."""

import pandas as pd
import pytest
from hypothesis import given

import minreduct as mr
from minreduct.discernibility.conflicts import blockers
from tests.cases import CRITERIA, MODELS, problem_of, random_case, seeds


def report_of(columns, *settings, decision="d", **options):
    table = mr.Table(pd.DataFrame(columns), decision, identifiers=[])
    problem = mr.Problem(table, *settings, **options)
    return " ".join(str(problem.report(problem.solve())).split())


@pytest.mark.parametrize("kind", MODELS)
@given(seeds)
def test_blockers(kind, seed):
    case = random_case(seed, kind)

    def conflict(x, y):
        return case.contradict(x, y) and not case.apart(case.names, x, y)

    counts = [sum(conflict(x, y) or conflict(y, x) for y in case.rows) for x in case.rows]
    worst = {}
    for row in case.rows:
        cells = tuple(column[row] for column in case.columns.values())
        worst[cells] = max(worst.get(cells, 0), counts[row])
    found = blockers(problem_of(case)._formulation.system, 3)
    assert [count for _, count in found] == sorted(filter(None, worst.values()), reverse=True)[:3]
    assert all(counts[row] == count for row, count in found)


@pytest.mark.parametrize("kind", MODELS)
@given(seeds)
def test_every_problem_has_a_true_report(kind, seed):
    case = random_case(seed, kind, CRITERIA[seed % 4])
    problem = problem_of(case)
    best = problem.solve()
    report = problem.report(best, explain=True)
    data = report.to_dict()
    assert tuple(data["core"]) == case.core()
    assert data["quality"] == len(case.region(best.attributes)) / len(case.rows)
    assert tuple(one["attribute"] for one in data["reasons"]) == best.attributes
    assert ("No attribute is needed" in str(report)) == (best.size == 0)


def test_marks():
    text = report_of({"a": [0, 1], "b": [0, 0], "d": [0, 1]}, keep="b", costs={"a": 2.5})
    assert "2 of 2 attributes: cost 3.5, proved minimum a cost 2.5 core b cost 1 kept" in text


@pytest.mark.parametrize("kind", ["classical", "incomplete"])
@given(seeds)
def test_rows_that_no_key_parts_are_counted(kind, seed):
    case = random_case(seed, kind)
    alike = sum(
        any(x != y and not case.apart(case.names, x, y) for y in case.rows) for x in case.rows
    )
    text = report_of({name: case.columns[name] for name in case.names}, kind, decision=None)
    assert f"no strict key: {alike} of" in text if alike else "no strict key" not in text


def test_a_key_may_be_unique_but_not_by_its_gaps():
    assert "nearly unique" not in report_of({"a": range(20)}, decision=None)
    assert "classical model" in report_of({"a": [1, None]}, decision=None)
    assert "classical model" not in report_of({"a": [1, 1]}, decision=None)


def test_doubts_about_the_table():
    text = report_of({"a": ["yes", "yes.", *"nnn"], "d": ["call", "wait", None, None, None]})
    assert "'d' is mostly empty" in text and "count as different: yes / yes." in text


def test_a_stray_class_is_named():
    assert "slips: 'B!' (row 20)" in report_of({"a": [0] * 21, "d": [*"AB" * 10, "B!"]})
    assert "slips" not in report_of({"a": [0, 1, 2], "d": list("ABB")})
    assert "Every row has its own d" in report_of({"a": [0] * 10, "d": range(10)})


def test_a_small_region_leads():
    text = report_of({"a": ["x", "x", "y", "y", None], "d": list("AABBC")}, "incomplete")
    assert text.startswith("The positive region covers none of the 5 rows")
    assert "most others: row 4 (4 rows)" in text
    assert "because the positive region is empty. Try preserving 'pairs'" in text


def test_a_low_fuzzy_gamma_is_no_small_region():
    assert "region covers" not in report_of({"a": [0, 1, 10], "d": list("ABB")}, mr.Fuzzy())


def test_one_class_and_nearly_unique_columns():
    assert "every row has the same d" in report_of({"a": [1, 2], "d": [0, 0]})
    columns = {"amount": range(100, 140), "d": [0, 1] * 20}
    assert "amount is nearly unique (40 values in 40 rows)" in report_of(columns, "classical")
    assert "nearly unique" not in report_of(columns, mr.Neighborhood(0.01))


def test_what_time_does_not_allow_is_left_out():
    problem = mr.Problem("instances/iris.csv")
    report = problem.report(problem.solve(), time_limit=1e-9)
    assert "The core is not marked" in str(report)
    assert report.to_dict()["core"] is None


def test_names_stay_text():
    name = "<b>\x1b[31m\n"
    problem = mr.Problem(pd.DataFrame({name: ["<i>", "y"], "d": ["<u>", "B"]}))
    best = problem.solve()
    report = problem.report(best, explain=True)
    for thing in report, best, problem.sets(), problem.check(best), problem.rules(best):
        html = thing._repr_html_()
        assert r"&lt;b&gt;\x1b[31m\n" in html
        assert not any(raw in html for raw in ("<b>", "<i>", "<u>", "\x1b"))
        assert "\x1b" not in str(thing) + repr(thing)
