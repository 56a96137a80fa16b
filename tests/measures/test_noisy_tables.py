"""Approximate reducts beyond the reach of brute force: shapes, threads, limits and messages."""

import pickle
from concurrent.futures import Future
from itertools import combinations

import numpy as np
import pandas as pd
import pytest

import minreduct as mr
from minreduct.cover.branch_and_bound import cluster
from minreduct.cover.partial import minimum, search
from minreduct.cover.partial.sizes import LeastLosses
from minreduct.measures.block_measure import BlockMeasure
from minreduct.methods.best_subsets import best_subsets
from minreduct.support.runtime import CLOCK, OutOfTime, Run


def random_frame(rows, width, levels, seed=0):
    rng = np.random.default_rng(seed)
    frame = pd.DataFrame(rng.integers(levels, size=(rows, width))).add_prefix("a")
    return frame.assign(d=rng.integers(3, size=rows))


def region(frame, names):
    return int((frame.groupby(list(names))["d"].transform("nunique") == 1).sum())


@pytest.mark.parametrize(("rows", "width", "levels"), [(40, 70, 30), (2000, 6, 400), (600, 9, 7)])
def test_the_best_two_of_many_attributes_values_or_rows(rows, width, levels):
    frame = random_frame(rows, width, levels)
    formulation = mr.Problem(mr.Table(frame, identifiers=[]), "classical")._formulation
    codes = frame.to_numpy()

    def pure_rows(first, second):
        blocks = np.unique(codes[:, first] * levels + codes[:, second], return_inverse=True)[1]
        cells = np.unique(blocks * 3 + codes[:, -1]) // 3
        return int((np.bincount(cells)[blocks] == 1).sum())

    best = max(pure_rows(*pair) for pair in combinations(range(width), 2))
    row = best_subsets(formulation, formulation.criterion, 2)[-1]
    assert row.optimal
    assert region(frame, formulation.terms.named(row.chosen)) == best


@pytest.mark.parametrize("preserve", ["majority", "entropy", "pairs"])
@pytest.mark.parametrize(("rows", "width", "levels"), [(900, 70, 2), (1500, 20, 4)])
def test_the_best_two_where_blocks_are_large(preserve, rows, width, levels):
    frame = random_frame(rows, width, levels)
    formulation = mr.Problem(pd.concat([frame, frame[:99]]), "classical", preserve)._formulation
    measure = formulation.criterion.measured(formulation.system, formulation.pair_oracle.required)
    cover, attributes = formulation.cover, np.arange(width)
    losses = np.array([measure.losses(attributes == one, attributes) for one in attributes])
    limit = np.sort(losses[np.triu_indices(width, 1)])[20] + 1e-6
    rounds = search.Search(cover, measure, limit).rounds(search.Aim(2, limit, every=True))
    found = [np.flatnonzero(one.chosen).tolist() for batch in rounds for one in batch]
    assert sorted(found) == np.argwhere(np.triu(losses <= limit, 1)).tolist()


def test_a_near_key_forgives_a_few_rows():
    frame = pd.DataFrame({"day": np.arange(300) // 10, "slot": np.arange(300) % 10, "note": 0})
    frame.loc[299] = [29, 8, 1]
    table = mr.Table(frame, None)
    assert mr.Problem(table, "classical").solve().size == 3
    problem = mr.Problem(table, "classical", quality=0.99)
    assert problem.solve().attributes == ("day", "slot")
    assert list(problem.check(["day", "slot"]).exceptions) == [298, 299]


@pytest.mark.parametrize("model", ["classical", mr.Neighborhood(0.2, "chebyshev")])
def test_constant_and_repeated_columns_cost_nothing(model):
    frame = random_frame(200, 8, 4)
    padded = pd.concat(
        [frame.iloc[:, :-1].add_suffix("_again"), frame.assign(c=1).c, frame], axis=1
    )
    plain, problem = (mr.Problem(one, model, quality=0.9) for one in (frame, padded))
    cover, size = problem._formulation.cover, plain.solve().size
    assert len(search.Search(cover, cover.oracle.allowance.measure, 0).attributes) == 8
    assert problem.solve().size == size
    assert problem.count_reducts(minimum=True) == plain.count_reducts(minimum=True) * 2**size


def test_a_repeated_column_adds_to_a_summed_distance():
    frame = pd.DataFrame({"a": [0, 0.1, 1, 1], "b": [0, 0.1, 1, 1], "d": [0, 1, 1, 1]})
    model = mr.Neighborhood(0.15, "manhattan")
    assert mr.Problem(frame, model, quality=0.75).solve().attributes == ("a", "b")


class PicklingClient:
    """Does at once what a Dask client would have a worker do."""

    tasks = 0

    def nthreads(self):
        return {"worker": 1}

    def submit(self, function, *args, pure):
        args = [one.result() if isinstance(one, Future) else one for one in args]
        function, args = pickle.loads(pickle.dumps((function, args)))
        future, self.tasks = Future(), self.tasks + 1
        future.set_result(function(*args))
        future.release = lambda: None
        return future


@pytest.mark.parametrize("model", ["classical", mr.Neighborhood(0.3)])
def test_threads_and_clusters_give_the_same_answer(model, monkeypatch):
    monkeypatch.setattr(search, "_LEAST_STEPS", 100_000)
    monkeypatch.setattr(search, "_LEAST_VERDICTS", 2)
    monkeypatch.setattr(minimum, "_WORTH_SHORTENING", 3_000_000)
    monkeypatch.setattr(cluster, "_WORTH_SENDING", 0)
    problem, client = mr.Problem(random_frame(300, 18, 4), model, quality=0.93), PicklingClient()
    answers = [problem.solve(n_jobs=1), problem.solve(n_jobs=3), problem.solve(executor=client)]
    assert all(best.optimal for best in answers)
    assert len({best.attributes for best in answers}) == 1
    assert client.tasks > 4


def test_when_time_runs_short_asking_for_less_gives_no_more(monkeypatch):
    """Only the last three attributes together say anything, so no greedy choice finds them."""
    frame = random_frame(300, 24, 2)
    frame["d"] = frame.a21 ^ frame.a22 ^ frame.a23
    clock = iter([1000, 400])

    def no_time(*_):
        raise OutOfTime

    monkeypatch.setattr(minimum, "seconds_left", lambda: next(clock))
    monkeypatch.setattr(search.Search, "rounds", no_time)
    best = mr.Problem(frame, "classical", quality=0.9).solve()
    assert best.attributes == ("a21", "a22", "a23")
    assert not best.optimal


def test_at_the_time_limit_every_size_has_an_answer_and_a_bound(monkeypatch):
    frame = random_frame(300, 12, 3)
    formulation = mr.Problem(frame, "classical")._formulation
    proved = best_subsets(formulation, formulation.criterion, 6)

    def no_time(*_):
        raise OutOfTime

    monkeypatch.setattr("minreduct.cover.partial.sizes.LeastLosses._extended", no_time)
    with Run.start(60).active():
        rows = best_subsets(formulation, formulation.criterion, 6)
    assert [row.chosen.sum() for row in rows] == [1, 2, 3, 4, 5, 6]
    for row, best in zip(rows, proved, strict=True):
        assert row.value == region(frame, formulation.terms.named(row.chosen)) / region(
            frame, frame.columns[:-1]
        )
        assert row.value <= best.value <= row.bound
        assert not row.optimal


def test_the_report_shows_that_a_rare_class_paid():
    frame = pd.DataFrame(
        {"a": [0] * 37 + [1, 1, 1], "b": [0] * 39 + [1], "d": ["x"] * 39 + ["rare"]}
    )
    problem = mr.Problem(frame, "classical", quality=0.9, costs={"b": 2})
    notes = problem.report(problem.solve()).to_dict()["notes"]
    assert (
        "Given up: 3 of 40 rows. Kept in each class: rare 0% (0 of 1), x 94% (37 of 39)." in notes
    )


def test_majority_is_not_a_matter_of_pairs_when_classes_tie():
    frame = pd.DataFrame({"a": [0, 0, 1, 1, 2, 2], "d": [*"xyyzzx"]})
    assert mr.Problem(frame, "classical", "majority").solve().attributes == ("a",)
    assert mr.Problem(frame[:4], "classical", "majority").solve().attributes == ()


def test_entropy_compares_counts_and_not_floats():
    counts = [100_000, 100_001, 100_001, 100_002]
    frame = pd.DataFrame(
        {"a": np.repeat([0, 0, 1, 1], counts), "d": np.repeat([0, 1, 0, 1], counts)}
    )
    assert mr.Problem(frame, "classical", "entropy").solve().attributes == ("a",)


@pytest.mark.parametrize(
    ("options", "message"),
    [
        (lambda: {"model": "neighborhood", "preserve": "entropy"}, "Use the classical model"),
        (lambda: {"model": "fuzzy", "preserve": "pairs"}, "must be 'positive'"),
        (lambda: {"preserve": mr.VariablePrecision(0.8), "quality": 0.9}, "no quality below 1"),
        (lambda: {"preserve": mr.VariablePrecision(0.5)}, "above 0.5"),
        (lambda: {"preserve": "majority", "classes": [0]}, "must be 'positive'"),
        (lambda: {"model": mr.Fuzzy(0)}, "above 0"),
        (lambda: {"model": mr.Fuzzy(tnorm="product")}, "lukasiewicz"),
        (lambda: {"model": "fuzzy", "redundancy": 2}, "redundancy"),
    ],
)
def test_what_has_no_meaning_is_refused_with_the_fix(options, message):
    with pytest.raises(mr.MinreductError, match=message):
        mr.Problem(random_frame(10, 3, 3), **options()).solve()


def test_a_frontier_by_generalized_decisions_tells_many_classes_apart():
    frame = random_frame(300, 3, 3).assign(d=np.random.default_rng(1).integers(100, size=300))
    frame = pd.concat([frame.assign(z=0), frame[5:].assign(z=1)], ignore_index=True)
    table = mr.Table(frame, "d", identifiers=[])

    def settled(names):
        """Rows whose block holds only one set of possible classes."""
        seen = frame.groupby([*table.attributes]).d.transform(lambda d: str(sorted(set(d))))
        return (seen.groupby([frame[name] for name in names]).transform("nunique") == 1).mean()

    found = mr.Problem(table, "classical").frontier(measure="generalized")
    best = [max(map(settled, combinations(table.attributes, size))) for size in (1, 2, 3, 4)]
    assert found["value"].tolist() == pytest.approx(best)


def test_a_named_measure_follows_the_classes():
    problem = mr.Problem(random_frame(80, 6, 4), "classical", classes=[0], quality=0.9)
    pd.testing.assert_frame_equal(problem.frontier(measure="positive"), problem.frontier())
    with pytest.raises(mr.MinreductError, match="With classes"):
        problem.frontier(measure="entropy")


def test_slow_verdicts_do_not_keep_a_frontier_past_its_limit(monkeypatch):
    problem, now, loss = mr.Problem(random_frame(300, 12, 3), "classical"), [0.0], BlockMeasure.loss

    def slow(measure, chosen):
        value = loss(measure, chosen)
        now[0] += 0.3
        return value

    def too_slow(*_):
        now[0] = 60
        raise OutOfTime

    monkeypatch.setattr(CLOCK, "now", lambda: now[0])
    monkeypatch.setattr(BlockMeasure, "loss", slow)
    monkeypatch.setattr(LeastLosses, "_extended", too_slow)
    found = problem.frontier(time_limit=60)
    assert now[0] < 61
    assert list(found.index) == [1, 2]
    assert found.attrs["cut_short"]


def test_a_stop_leaves_no_size_worse_than_a_smaller_one(monkeypatch):
    frame = random_frame(300, 12, 2)
    frame["d"] = frame.a10 ^ frame.a11 ^ (np.arange(300) < 9)
    extended, calls = LeastLosses._extended, iter(range(4))

    def only_at_first(*args):
        if next(calls, None) is None:
            raise OutOfTime
        return extended(*args)

    monkeypatch.setattr(LeastLosses, "_extended", only_at_first)
    values = mr.Problem(frame, "classical", "entropy").frontier(4)["value"]
    assert values[2] > 0.5
    assert values.is_monotonic_increasing
