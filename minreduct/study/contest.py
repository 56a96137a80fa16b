"""All the methods of a comparison on one table: their answers, and how well those predict."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from inspect import signature
from typing import Any, NamedTuple

from minreduct.methods.comparison import Method, Row
from minreduct.problem import Problem
from minreduct.solvable import Solvable
from minreduct.study.folds import Fold, splits
from minreduct.study.recipe import Recipe
from minreduct.study.scores import SCORES, over_folds
from minreduct.study.tasks import Allowance, Failure, attempt
from minreduct.study.trials import choose_attributes
from minreduct.support.runtime import Run, checkpoint

HELD_OUT = (*SCORES, *(f"{name}_all" for name in SCORES))


class Entry(NamedTuple):
    name: str
    run: int
    method: Method


def entries(methods: dict[str, Method], repeats: int, seed: int) -> list[Entry]:
    """Only users' functions are repeated: the built-in methods always give the same answer."""
    found = [Entry("exact", 0, "exact")]
    for name, method in methods.items():
        if isinstance(method, str) or repeats == 1:
            found.append(Entry(name, 0, method))
            continue
        function: Callable[..., Any] = method
        seeded = "seed" in signature(function).parameters
        for run in range(repeats):
            own = partial(function, seed=seed + run) if seeded else function
            found.append(Entry(name, run, own))
    return found


@dataclass(frozen=True)
class Contest:
    entries: list[Entry]
    """The exact solver's comes first."""
    solver: str
    time_limit: float | None
    folds: int | None
    classifier: str
    seed: int

    def __call__(self, load: Callable[[], Recipe | Solvable]) -> list[Row]:
        source = load()
        problem = source.problem() if isinstance(source, Recipe) else source
        with Run.start(self.time_limit).active():
            predicts = self.folds and isinstance(problem, Problem) and problem.table.target
            half = self.time_limit / 2 if self.time_limit and predicts else None
            methods = {str(place): entry.method for place, entry in enumerate(self.entries)}
            frame = problem.compare(methods, solver=self.solver, time_limit=half)
            rows: list[Any] = frame.to_dict("records")
            if predicts:
                recipe = source if isinstance(source, Recipe) else Recipe.of(source)
                self._add_scores(rows, attempt(partial(self._folds, recipe, problem)))
        about: Row = {"columns": len(problem.attributes)}
        if isinstance(problem, Problem):
            about |= {"model": problem.model.name, "rows": len(problem.table)}
        return [
            about | row | {"method": entry.name, "run": entry.run}
            for entry, row in zip(self.entries, rows, strict=True)
        ]

    def _folds(self, recipe: Recipe, problem: Any) -> list[Fold]:
        parts = splits(problem._formulation.posed_table.target, self.folds or 0, self.seed)
        return [Fold(recipe, *split) for split in parts]

    def _add_scores(self, rows: list[Row], folds: list[Fold] | Failure) -> None:
        """A method is scored only if it answered in every fold, so that all meet the same rows."""
        for place, (entry, row) in enumerate(zip(self.entries, rows, strict=True)):
            if row["attributes"] is None:
                continue
            found: Any = folds
            if not isinstance(folds, Failure):
                found = attempt(partial(self._scores, entry.method, folds, len(rows) - place))
            if isinstance(found, Failure):
                row["note"] = f"{row['note']}; held-out scores {found.note}".removeprefix("; ")
            else:
                row |= found

    def _scores(self, method: Method, folds: list[Fold], entries_left: int) -> Row:
        options, own = {"method": method, "solver": self.solver}, []
        for place, fold in enumerate(folds):
            checkpoint()
            allowance = Allowance.among(entries_left * len(folds) - place, None, 1)
            chosen = choose_attributes(fold, allowance, None, options).attributes
            own.append(fold.score(chosen, self.classifier))
        everything = [fold.score(fold.everything, self.classifier) for fold in folds]
        means = {"": over_folds(own), "_all": over_folds(everything)}
        return {name + ending: means[ending][name] for ending in means for name in SCORES}
