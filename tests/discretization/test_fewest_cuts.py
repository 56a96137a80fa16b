"""The fewest thresholds, against the definition."""

import json
from itertools import combinations, count

import numpy as np
import pandas as pd
import pytest

import minreduct as mr
from minreduct.cli.app import run
from minreduct.discretization import fewest_cuts


def random_frame(seed, rows):
    rng = np.random.default_rng(seed)
    frame = pd.DataFrame(rng.integers(0, 2 + rows // 4, (rows, 3)), columns=list("xyz")) / 2
    if seed % 2:
        frame["label"] = rng.choice(list("abc"), rows)
    if seed % 4 > 1:
        frame = frame.mask(rng.random(frame.shape) < 0.25)
    return frame.assign(d=rng.integers(0, 2 + seed % 3, rows))


def parted_by(frame, cuts):
    """For each cut, the pairs that need a threshold and that this one parts."""
    pairs = np.array(list(combinations(range(len(frame)), 2)))
    first, second = (frame.iloc[rows].reset_index(drop=True) for rows in pairs.T)
    needed = first.d != second.d
    if "label" in frame:
        needed &= first.label.isna() | second.label.isna() | (first.label == second.label)
    sides = {(name, cut): (first[name] - cut) * (second[name] - cut) < 0 for name, cut in cuts}
    return {cut: set(np.flatnonzero(needed & parts)) for cut, parts in sides.items()}


def all_cuts(frame):
    return [(name, value + 0.01) for name in "xyz" for value in np.unique(frame[name].dropna())]


def solved(frame, method):
    found = mr.minimum_cuts(mr.Table(frame, identifiers=[]), method)
    cuts = [(name, cut) for name, own in found.cuts.items() for cut in own]
    return found, parted_by(frame, cuts)


@pytest.mark.parametrize("seed", range(24))
def test_the_minimum_is_that_of_brute_force(seed):
    frame = random_frame(seed, 12)
    sets = list(parted_by(frame, all_cuts(frame)).values())
    needed = set().union(*sets)
    least = next(
        size
        for size in count()
        for some in combinations(sets, size)
        if set().union(*some) == needed
    )
    found, parted = solved(frame, "exact")
    assert (found.size, found.lower_bound, found.optimal) == (least, least, True)
    assert set().union(*parted.values()) == needed


@pytest.mark.parametrize("seed", range(12))
def test_the_greedy_method_is_nguyens_and_is_pruned(seed):
    frame = random_frame(seed, 70)
    sets = list(parted_by(frame, all_cuts(frame)).values())
    needed, taken = set().union(*sets), []
    while left := needed.difference(*taken):
        taken.append(max(sets, key=lambda one: len(one & left)))
    for one in taken[::-1]:
        if set().union(*(other for other in taken if other is not one)) == needed:
            taken.remove(one)
    assert sorted(map(sorted, solved(frame, "greedy")[1].values())) == sorted(map(sorted, taken))


def test_iris_needs_six_and_its_binned_table_keeps_the_classes_apart():
    found = mr.minimum_cuts("instances/iris.csv")
    assert (found.size, found.optimal) == (6, True)
    assert mr.Problem(found.table, "classical").quality() == 1
    later = found.table.conform(pd.read_csv("instances/iris.csv"))
    assert all(
        (a.values() == b.values()).all() for a, b in zip(later, found.table.columns, strict=True)
    )


def test_many_thresholds_on_few_columns_are_proved_as_a_bare_collection_proves_them():
    frame = random_frame(0, 90).assign(z=0.5)
    sets = {}
    for cut, pairs in parted_by(frame, all_cuts(frame)).items():
        for pair in pairs:
            sets.setdefault(pair, set()).add(str(cut))
    found, parted = solved(frame, "exact")
    assert found.optimal and 12 < found.size == mr.Collection(sets.values()).solve().size
    assert set().union(*parted.values()) == set(sets)


def test_an_unfinished_search_claims_no_proof(monkeypatch):
    monkeypatch.setattr(fewest_cuts, "MOST_CANDIDATES", 10)
    found = mr.minimum_cuts("instances/iris.csv")
    assert not found.optimal and "greedy answer" in str(found)


def test_ctrl_c_leaves_the_best_so_far(monkeypatch):
    def interrupted(*_):
        raise KeyboardInterrupt

    monkeypatch.setattr(fewest_cuts, "minimise", interrupted)
    with pytest.raises(mr.Interrupted) as stop:
        mr.minimum_cuts("instances/iris.csv")
    assert stop.value.best.size >= 6


def test_nothing_to_part_needs_no_threshold():
    for x, d in ([1.5, 1.5], [0, 1]), ([1.5, 2.5], [0, 0]):
        found = mr.minimum_cuts({"x": x, "d": d})
        assert (found.cuts, found.optimal) == ({}, True)


@pytest.mark.parametrize(
    ("table", "message"),
    [
        ({"a": ["p", "q"], "d": [0, 1]}, "no numeric column"),
        ({"a": [(1, 2), (2, 3)], "d": [0, 1]}, "holds intervals"),
        (mr.Table({"a": [1, 2]}, None), "need a decision"),
    ],
)
def test_a_table_that_cannot_be_cut_is_refused(table, message):
    with pytest.raises(mr.MinreductError, match=message):
        mr.minimum_cuts(table)


def test_the_command(tmp_path, capsys):
    source, output = tmp_path / "in.csv", tmp_path / "out.csv"
    source.write_text("leak,day,d\np,2020-01-01,a\nq,2020-01-05,b\n")
    assert run(["cuts", str(source), "--exclude=leak", "--json", f"--output={output}"]) == 0
    assert json.loads(capsys.readouterr().out)["cuts"] == {"day": ["2020-01-03"]}
    assert output.read_text() == "day,d\n<= 2020-01-03,a\n> 2020-01-03,b\n"
