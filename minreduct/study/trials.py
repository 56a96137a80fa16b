"""What can be validated: each is chosen anew on a fold's training rows, and scored on the rest."""

import copy
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass, field
from functools import partial
from typing import Any, NamedTuple

from minreduct.results.reduct import Reduct
from minreduct.study.folds import Fold, Split
from minreduct.study.recipe import SOLVE_OPTIONS, Recipe
from minreduct.study.scores import Score
from minreduct.study.tasks import Allowance
from minreduct.support.names import Name, as_tuple
from minreduct.support.runtime import OutOfTime, Run

BASELINES = ("all", "majority")


@dataclass
class Trial:
    """What one fold chose and how that scored, as far as it got."""

    attributes: tuple[Name, ...]
    reduct: Reduct | None = None
    """If a search for one chose them."""
    answers: dict[Any, tuple[Name, ...]] = field(default_factory=dict)
    """The sets of attributes that classifiers are to score, under their names."""
    scores: dict[tuple[Any, str], Score] = field(default_factory=dict)
    """By answer and classifier."""


def choose_attributes(
    fold: Fold, allowance: Allowance, given: Any, options: dict[str, Any]
) -> Trial:
    method = options.get("method")
    if given is not None:
        return Trial(given, answers={"named": given})
    if callable(method):
        with Run.start(allowance.time_limit).active():
            chosen = as_tuple(method(copy.copy(fold.problem)))
        return Trial(chosen, answers={"reduct": chosen})
    search = {name: options[name] for name in SOLVE_OPTIONS if name in options}
    reduct = allowance.spend(partial(fold.problem.solve, **search))
    return Trial(reduct.attributes, reduct, {"reduct": reduct.attributes})


def _rules(fold: Fold, allowance: Allowance, given: Any, options: dict[str, Any]) -> Trial:
    chosen = choose_attributes(fold, allowance, given, options)
    own = {name: value for name, value in options.items() if name not in SOLVE_OPTIONS}
    rules = fold.problem.rules(chosen.attributes, time_limit=allowance.time_limit, **own)
    if not rules.complete:
        raise OutOfTime("The rules were not finished within the time limit. Raise the time limit.")
    return Trial(chosen.attributes, chosen.reduct, scores={("rules",) * 2: fold.score_rules(rules)})


def _frontier(fold: Fold, allowance: Allowance, given: Any, options: dict[str, Any]) -> Trial:
    frame = allowance.spend(partial(fold.problem.frontier, **options))
    answers = frame["attributes"].to_dict()
    enough = next(iter(frame["attributes"][frame["enough"]]), ())
    # With no size enough, a proved frontier has no answer, and that of prediction is to guess.
    if enough or frame.empty or "bound" not in frame:
        answers["enough"] = enough
    return Trial(enough, answers=answers)


class Subject(NamedTuple):
    choose: Callable[[Fold, Allowance, Any, dict[str, Any]], Trial]
    options: tuple[str, ...]
    classifiers: tuple[str, ...]
    """Those that are used unless others are asked for."""


SUBJECTS = {
    "reduct": Subject(choose_attributes, SOLVE_OPTIONS, ("knn", "svm", "forest")),
    "rules": Subject(_rules, (*SOLVE_OPTIONS, "min_confidence", "min_support"), ("forest",)),
    "frontier": Subject(_frontier, ("max_size", "measure"), ("forest",)),
}


def trial(
    recipe: Recipe,
    choose: Callable[[Fold, Allowance], Trial],
    classifiers: list[str],
    split: Split,
    allowance: Allowance,
) -> Trial:
    """A classifier that runs out of time is left out, so the others are compared on equal terms."""
    fold = Fold(recipe, *split)
    found = choose(fold, allowance)
    answers = found.answers | dict(zip(BASELINES, (fold.everything, ()), strict=True))
    for classifier in classifiers:
        with suppress(OutOfTime):
            found.scores |= {
                (answer, classifier): fold.score(attributes, classifier, allowance.time_limit)
                for answer, attributes in answers.items()
            }
    if not found.scores and classifiers:
        raise OutOfTime("No classifier was finished within the time limit. Raise the time limit.")
    return found
