"""A model is one file, even outside the package."""

from dataclasses import dataclass

import numpy as np
import pandas as pd

import minreduct as mr
from minreduct.models import Model
from minreduct.models.model import Comparison
from minreduct.relations.indiscernibility import Indiscernibility
from minreduct.relations.spatial.boxes import Axis, Geometry
from minreduct.relations.tolerance import Tolerance


@dataclass(frozen=True)
class Symbols(Model):
    """Has the classical relation, and says nothing else."""

    def relation(self, table, objects):
        return Indiscernibility(objects)


@dataclass(frozen=True)
class Margin(Model):
    """Numbers are alike within a margin."""

    margin: float = 1

    finer = "a smaller margin"

    def settings(self):
        return {"margin": self.margin}

    def comparison(self, column):
        return Comparison("distance")

    def relation(self, table, objects):
        points = [column.numbers() for column in table.columns]
        axes = [[Axis.ranked(numbers, numbers + self.margin)] for numbers in points]
        return Tolerance(objects, Geometry.of(objects, axes))


FRAME = pd.DataFrame({"a": [0, 0, 9, 9], "b": [1, 2, 3, 4], "d": ["x", "x", "y", "y"]})


def test_a_model_of_symbols_gets_rules_of_equality():
    problem = mr.Problem(FRAME, Symbols(), exclude="a")
    assert problem.solve().attributes == ("b",)
    assert "if b = 1 then d = x" in map(str, problem.rules())


def test_a_model_of_distances_is_solved_listed_and_reported():
    problem = mr.Problem(FRAME, Margin())
    best = problem.solve()
    assert (best.attributes, best.optimal, best.model) == (("a",), True, "margin")
    assert list(problem.sets()) == [("a",)] and list(mr.Problem(FRAME, Margin(0)).sets()) == [
        ("a", "b")
    ]
    assert "margin, margin 1" in str(problem.report(best))
    new = pd.DataFrame({"a": np.array([-5, 50])})
    assert problem.rules(best).predict(new).tolist() == ["x", "y"]


def test_the_report_gives_the_models_own_advice():
    problem = mr.Problem(FRAME, Margin(99))
    assert "a smaller margin" in " ".join(problem.report(problem.solve()).to_dict()["notes"])
