"""Which way of choosing among reducts predicts best? Five-fold accuracy over a folder of tables.

Every way scores the candidates of the same search. Only "separation" is in the library.
"""

import argparse
import copy
from contextlib import suppress
from functools import lru_cache
from pathlib import Path

import numpy as np
import pandas as pd

from minreduct.cover.bounds import Bounds
from minreduct.cover.exact import minimise
from minreduct.methods.preference import preferred
from minreduct.prediction.separation import coordinates, separations
from minreduct.study.export import as_markdown
from minreduct.study.folds import TITLES, Fold, splits
from minreduct.study.recipe import Recipe
from minreduct.support.runtime import OutOfTime, Run
from minreduct.table import MISSING

# Each has over 12 attributes, so that there is a choice to make, and at most 1,000 rows.
TABLES = """arrhythmia audiology colon-discrete credit-a credit-g dermatology hepatitis ionosphere
libras lung-cancer lymphography promoters sonar soybean sponge srbct vehicle vote wdbc wine zoo"""
CLASSIFIERS = ("forest", "knn")
SECONDS = 1


def ways(table, relevance):
    """Each scores a mask of attributes; more is better."""
    classes = table.target.codes
    binned = np.column_stack([column.codes for column in table.bin(4).columns])
    unlike = classes[:, None] != classes
    alike = ~unlike & ~np.eye(len(table), dtype=bool)

    @lru_cache(64)
    def gaps(attribute):
        column = table.columns[attribute]
        points, known = coordinates(column), column.codes != MISSING
        if points is None:
            apart = column.codes[:, None] != column.codes
        else:
            values = points.mean(axis=1)
            apart = np.abs(values[:, None] - values) / (np.ptp(values[known]) or 1)
        both = known[:, None] & known
        return np.where(both, apart, apart[both].mean() if both.any() else 0).astype(np.float32)

    def distances(chosen):
        return sum(map(gaps, np.flatnonzero(chosen).tolist())) / int(chosen.sum())

    def margin(chosen):
        """How much nearer a row's nearest of its class is than its nearest of another."""
        apart = distances(chosen)
        hit, miss = (np.where(pairs, apart, 1).min(axis=1) for pairs in (alike, unlike))
        return (miss - hit).mean()

    def purity(chosen):
        """The share of a row's surroundings that is of its class; near rows count most."""
        closeness = np.square(np.square(1 / (distances(chosen) + 0.02)))
        own, other = ((closeness * pairs).sum(axis=1) for pairs in (alike, unlike))
        return (own / (own + other)).mean()

    def few_rules(chosen):
        """Unshortened rules, with numbers in four bins."""
        return -len(np.unique(np.column_stack([binned[:, chosen], classes]), axis=0))

    return {
        "fewest rules": few_rules,
        "nearest-row margin": margin,
        "purest surroundings": purity,
        "mean separation": lambda chosen: relevance[chosen].mean(),
        "separation": lambda chosen: relevance[chosen].sum(),
    }


def choices(problem):
    yield "all attributes", problem.attributes
    yield "significance heuristic", problem.solve("significance", n_jobs=1).attributes
    bounds = Bounds(problem._formulation.cover)
    with suppress(OutOfTime), Run.start(SECONDS, 1).active():
        minimise(bounds)
    yield "first minimum", problem._formulation.terms.named(bounds.best)
    relevance = separations(problem.table)
    for name, score in ways(problem.table, relevance).items():
        for slack in (0, 2, 4) if name == "separation" else (0, 2):
            chosen = preferred(copy.copy(bounds), slack, relevance, score)
            yield f"{name}, slack {slack}", problem._formulation.terms.named(chosen)


def measure(path):
    recipe = Recipe.of(path)
    for train, test in splits(recipe, 5, seed=0):
        fold, known = Fold(recipe, train, test), {}
        for way, attributes in choices(fold.problem):
            if attributes not in known:
                known[attributes] = fold.accuracy(attributes, CLASSIFIERS)
            yield {"table": path.stem, "way": way, "size": len(attributes), **known[attributes]}


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path)
    parser.add_argument("--tables", nargs="+", default=TABLES.split(), help="names, without .csv")
    args = parser.parse_args()
    rows = [row for name in args.tables for row in measure(args.folder / f"{name}.csv")]
    means = pd.DataFrame(rows).groupby(["way", "table"], sort=False).mean()
    means[list(CLASSIFIERS)] *= 100
    gain = means["forest"] - means["forest"]["first minimum"]
    summary = means.groupby("way", sort=False).mean().round(1).rename(columns=TITLES)
    summary["better"] = (gain > 0.5).groupby("way").sum()
    summary["worse"] = (gain < -0.5).groupby("way").sum()
    print(as_markdown(summary))
    print(as_markdown(means["forest"].unstack("way", sort=False).round(1)))


if __name__ == "__main__":
    main()
