"""Pictures show the figures that they were given."""

from pathlib import Path

import matplotlib.pyplot as plt
import pandas as pd
import pytest

import minreduct as mr

INSTANCES = Path(__file__).parents[1] / "instances"
ODD = mr.Collection([["$a^$", "_b"], ["_b", "c"], ["c", "d"]])


@pytest.fixture(autouse=True)
def offscreen():
    plt.switch_backend("agg")
    yield
    plt.close("all")


def test_lengths_of_one_table_and_of_many():
    frame = mr.Problem(INSTANCES / "clinic.csv").compare()
    widths = [bar.get_width() for bar in mr.plot.lengths(frame).patches]
    assert widths[::2] == frame["size"].tolist()
    assert widths[1::2] == frame["unpruned_size"].tolist()
    ax = mr.plot.lengths(mr.compare([INSTANCES / "cars.csv", "absent.csv", ODD]))
    assert [label.get_text() for label in ax.get_yticklabels()] == ["cars", "table 3"]
    assert [line[0, 0] for line in ax.collections[0].get_segments()] == [2, 2]


def test_a_bound_on_cost_is_not_drawn_among_sizes():
    priced = mr.Collection([["a", "b"]], costs={"a": 3, "b": 4})
    assert not mr.plot.lengths(priced.compare()).collections


def test_sweeps_share_one_baseline():
    frame = mr.sweep(INSTANCES / "iris.csv", values=[0.1, 0.02], folds=2)
    _, given = plt.subplots()
    ax = mr.plot.sweep({"one": frame, "two": frame}, "knn", given)
    curves = [line.get_ydata().tolist() for line in ax.lines if len(line.get_ydata())]
    ordered = frame.sort_index()
    assert ax is given
    assert curves == [ordered[column].tolist() for column in ("knn", "knn_all", "knn")]


def test_bounds_meet():
    best = mr.Problem(INSTANCES / "wine.csv").solve()
    upper, lower = (line.get_ydata() for line in mr.plot.bounds(best).lines)
    assert upper[-1] == lower[-1] == best.size and lower[0] < upper[0]


def test_attributes_across_the_minima():
    ax = mr.plot.attributes(ODD)
    assert [bar.get_width() for bar in ax.patches] == pytest.approx([2 / 3, 2 / 3, 1 / 3, 1 / 3])
    assert "the first 2" in mr.plot.attributes(ODD, limit=2).get_xlabel()


def legend(ax):
    return [text.get_text() for text in ax.get_legend().get_texts()]


def test_legends_name_the_reduct_only_if_there_is_one():
    for draw in mr.plot.matrix, mr.plot.graph:
        assert "reduct" in " ".join(legend(draw(ODD, ["c"])))
        assert "reduct" not in " ".join(legend(draw(ODD)))


def test_bars_join_the_methods_within_the_critical_difference():
    rows = [(table, name, size) for table in range(8) for size, name in enumerate(["$a", "b", "c"])]
    ax = mr.plot.ranks(mr.rank(pd.DataFrame(rows, columns=["table", "method", "size"])))
    bars = [list(line.get_xdata()) for line in ax.lines if line.get_linewidth() > 3]
    assert bars == [[1, 2], [2, 3]] and ax.texts[0].get_text() == r"\$a (1.00)"


def test_a_frontier_shows_its_bounds_and_members():
    columns = {
        "attributes": [("a",), ("b", "c")], "value": [0.4, 0.7], "bound": [0.4, 0.9],
        "cost": [1, 2], "optimal": [True, False], "enough": [False, True],
    }  # fmt: skip
    ax = mr.plot.frontier(pd.DataFrame(columns, [1, 2]))
    assert legend(ax) == ["proved best", "best found", "proved bound", "enough: 2"]
    assert [list(line.get_ydata()) for line in ax.lines[1:4]] == [[0.4], [0.7], [0.4, 0.9]]
    assert [list(line.get_ydata()) for line in ax.figure.axes[1].lines] == [[0], [1, 2]]


def test_matrix_and_graph():
    cells = mr.plot.matrix(ODD).images[0].get_array()
    assert ((cells < 1).any(axis=2) == ODD.to_frame().to_numpy()).all()
    edges, nodes = mr.plot.graph(ODD, ["c"]).collections
    assert (len(edges.get_segments()), len(nodes.get_offsets())) == (3, 4)


@pytest.mark.parametrize("sets", [ODD, mr.Collection([], ["a"])])
def test_odd_names_and_empty_answers_can_be_saved(sets, tmp_path):
    best, plot = sets.solve(), mr.plot
    pictures = plot.matrix(sets, best), plot.graph(sets, best), plot.attributes(sets)
    for ax in (*pictures, plot.bounds(best), plot.lengths(sets.compare())):
        plot.save(ax, tmp_path / "picture.svg")
        assert "</svg>" in (tmp_path / "picture.svg").read_text()
    with pytest.raises(mr.MinreductError, match=r"\.png"):
        plot.save(plot.bounds(best), tmp_path / "picture.txt")
