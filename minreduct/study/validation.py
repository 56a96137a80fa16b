"""Does a reduct predict, is it stable, and could it be chance?"""

from collections import Counter
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from functools import partial
from numbers import Integral
from typing import Any

import numpy as np
import pandas as pd

from minreduct.errors import MinreductError
from minreduct.results.reduct import Reduct
from minreduct.study.folds import CLASSIFIERS, TITLES, Fold, splits
from minreduct.study.recipe import Recipe, search_options
from minreduct.study.summaries import span
from minreduct.study.tasks import Failure, Progress, run_all
from minreduct.support.bits import Indices
from minreduct.support.display import Block, Grid, Headline, Page, first_rows, joined
from minreduct.support.names import Name, as_tuple, one_of

_MOST_SHOWN = 15


@dataclass(frozen=True, eq=False, repr=False)
class Validation:
    accuracy: pd.DataFrame
    """Mean held-out accuracy: a row for each classifier; `reduct`, `all` and `majority`."""
    reducts: tuple[Reduct, ...]
    """One from each fold's training rows."""
    minimum: Reduct
    """The exact solver's answer on the whole table."""
    shuffled: tuple[Reduct, ...]
    """The same with the decision shuffled, under the same model and criterion."""

    @property
    def chosen(self) -> "pd.Series[int]":
        """In how many folds each attribute was chosen, the commonest first."""
        counts: Counter[Name] = Counter(name for reduct in self.reducts for name in reduct)
        index = pd.Index(list(counts), name="attribute", tupleize_cols=False)
        series = pd.Series(list(counts.values()), index, int, "folds")
        return series.sort_values(ascending=False, kind="stable")

    @property
    def may_be_chance(self) -> bool | None:
        """Whether some shuffle needs no more. None where the bounds leave that open."""
        if any(one.cost <= self.minimum.lower_bound for one in self.shuffled):
            return True
        if self.shuffled and all(one.lower_bound > self.minimum.cost for one in self.shuffled):
            return False
        return None

    def to_dict(self) -> dict[str, Any]:
        def bounds(reduct: Reduct) -> dict[str, Any]:
            return {key: getattr(reduct, key) for key in ("size", "cost", "lower_bound", "optimal")}

        return {
            "accuracy": self.accuracy.to_dict("index"),
            "folds": [bounds(one) | {"attributes": list(one)} for one in self.reducts],
            "chosen": {str(name): int(count) for name, count in self.chosen.items()},
            "minimum": bounds(self.minimum),
            "shuffled": [bounds(one) for one in self.shuffled],
            "may_be_chance": self.may_be_chance,
        }

    def page(self) -> Page:
        return Page(self._blocks())

    def __repr__(self) -> str:
        return self.page().text()

    def _repr_html_(self) -> str:
        return self.page()._repr_html_()

    def _blocks(self) -> Iterator[Block]:
        folds, chosen = len(self.reducts), self.chosen
        yield Headline(f"Held-out accuracy, with the reduct found anew in each of {folds} folds")
        rows = [
            [TITLES[str(name)], *(f"{share:6.1%}" for share in shares)]
            for name, shares in self.accuracy.iterrows()
        ]
        yield Grid(rows, ("", "reduct", "all attributes", "majority guess"), indent=2)
        yield ""
        unproved = sum(not one.optimal for one in self.reducts)
        doubt = f" ({unproved} not proved minimum)" if unproved else ""
        yield Headline(f"Sizes in the folds: {joined(one.size for one in self.reducts)}{doubt}")
        lines = ([f"{count} of {folds}", str(name)] for name, count in chosen.items())
        yield from first_rows(lines, len(chosen), _MOST_SHOWN, ("chosen in", "attribute"))
        if self.shuffled:
            yield ""
            shuffled = joined(map(_least, self.shuffled))
            priced = any(one.cost != one.size for one in (self.minimum, *self.shuffled))
            what = "Least cost" if priced else "Minimum"
            yield Headline(f"{what}: {_least(self.minimum)}. With shuffled labels: {shuffled}.")
            yield {
                True: "Random labels need no more, so it may be chance: go by the accuracy.",
                False: "Random labels need more, so the table has structure that they lack.",
                None: "The bounds overlap. A longer time limit would tell whether it is chance.",
            }[self.may_be_chance]


def validate(
    table: Any,
    *,
    folds: int = 5,
    shuffles: int = 3,
    classifiers: Iterable[str] = ("knn", "svm", "forest"),
    seed: int = 0,
    time_limit: float | None = 10,
    n_jobs: int = -1,
    executor: Any = None,
    progress: Progress = True,
    **options: Any,
) -> Validation:
    """Cross-validate the search for a reduct, and repeat it with shuffled labels.

    `table` is a path, frame, table or problem. `options` are those of `Problem` and of `solve`,
    with `decision` and `prepare`, which is fitted on each fold's training rows. `time_limit` is
    for each search.
    """
    if not isinstance(shuffles, Integral) or shuffles < 0:
        raise MinreductError(f"shuffles must be a whole number from 0 up, not {shuffles!r}.")
    names = [one_of(str(one), list(CLASSIFIERS), "classifier") for one in as_tuple(classifiers)]
    search = search_options(options, time_limit)
    recipe = Recipe.of(table, **options)
    parts = splits(recipe, folds, seed)
    whole = recipe.problem()
    # Left to choose again, a shuffled table would get a smaller radius or another criterion.
    real = Recipe(whole.table, recipe.options, None).changed(
        model=whole.model, preserve=whole.preserve
    )
    exact = {"solver": search.get("solver", "auto"), "time_limit": time_limit}
    rng = np.random.default_rng(seed)
    worlds = [real, *(_shuffled(real, rng.permutation(len(real.table))) for _ in range(shuffles))]

    tasks = [partial(_trial, recipe, train, test, search, names) for train, test in parts]
    minima = [partial(_minimum, world, exact) for world in worlds]
    results = run_all([*tasks, *minima], n_jobs, executor, progress)
    for result in results:
        if isinstance(result, Failure):
            raise result.error or KeyboardInterrupt
    reducts, scores = zip(*results[: len(parts)], strict=True)
    minimum, *shuffled = results[len(parts) :]
    accuracy = pd.concat(scores).groupby(level=0, sort=False).mean().rename_axis("classifier")
    return Validation(accuracy, reducts, minimum, tuple(shuffled))


def _trial(
    recipe: Recipe, train: Indices, test: Indices, search: dict[str, Any], classifiers: list[str]
) -> tuple[Reduct, pd.DataFrame]:
    fold = Fold(recipe, train, test)
    reduct = fold.problem.solve(**search)
    subsets = {"reduct": reduct.attributes, "all": recipe.table.attributes, "majority": ()}
    scores = {name: fold.accuracy(subset, classifiers) for name, subset in subsets.items()}
    return reduct, pd.DataFrame(scores)


def _minimum(recipe: Recipe, exact: dict[str, Any]) -> Reduct:
    return recipe.problem().solve(**exact)


def _shuffled(recipe: Recipe, order: Indices) -> Recipe:
    # Random labels may have no reduct without the excluded attributes.
    return Recipe(recipe.table.with_decisions_of(order), recipe.options | {"exclude": ()}, None)


def _least(reduct: Reduct) -> str:
    return span(reduct.lower_bound, reduct.cost)
