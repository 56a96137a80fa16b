"""Does an answer predict, is it stable, and could it be chance?"""

from collections.abc import Iterable, Iterator
from functools import partial
from numbers import Integral
from typing import Any

import numpy as np
import pandas as pd

from minreduct.errors import MinreductError
from minreduct.formulation.terms import Names
from minreduct.problem import Problem
from minreduct.results.reduct import Reduct
from minreduct.study.classifiers import CLASSIFIERS, sampling_notes
from minreduct.study.findings import Validation
from minreduct.study.folds import splits
from minreduct.study.recipe import Recipe, taken_out
from minreduct.study.scores import over_folds
from minreduct.study.tasks import Allowance, Failure, Progress, run_all
from minreduct.study.trials import BASELINES, SUBJECTS, Trial, trial
from minreduct.support.bits import Indices
from minreduct.support.names import as_tuple, listing, one_of
from minreduct.support.runtime import OutOfTime, Run, check_time_limit


def validate(
    table: Any,
    attributes: Names | None = None,
    *,
    of: str = "reduct",
    folds: int = 5,
    shuffles: int = 3,
    classifiers: Iterable[str] | None = None,
    seed: int = 0,
    time_limit: float | None = 10,
    total_time_limit: float | None = None,
    n_jobs: int = -1,
    executor: Any = None,
    progress: Progress = True,
    **options: Any,
) -> Validation:
    """Cross-validate a reduct, named attributes, rules or the frontier.

    Whatever is chosen, be it attributes, cuts or bins, is chosen anew in each fold, from its
    training rows alone.

    Parameters
    ----------
    table : path, frame, Table or Problem
        Unprepared. A problem brings its options.
    attributes : names, optional
        Judge these, or the rules over them, in place of each fold's reduct.
    of : {"reduct", "rules", "frontier"}
        What to validate.
    folds, seed : int
        The number of stratified folds, and the seed that deals rows to them.
    shuffles : int
        How often to seek the minimum reduct with the decision shuffled.
    classifiers : names, optional
        Of "knn", "svm" and "forest". By default all; for rules and the frontier, the forest.
    time_limit, total_time_limit : float or None
        Seconds for each search and each classifier, and for the whole call. At either, and after
        Ctrl-C, the result holds what was finished, and its `notes` say so.
    n_jobs, executor, progress
        Threads or a Dask client; and whether to draw a bar, or a function of (done, total).
    **options
        Those of `Problem`, and of its `solve`, `rules` or `frontier`, with `decision` and
        `prepare`. `method` may be a function from a problem to attributes.

    Returns
    -------
    Validation

    Examples
    --------
    >>> import minreduct as mr, pandas as pd
    >>> frame = pd.DataFrame({"a": [0, 1] * 20, "b": [0, 0, 1, 1] * 10, "d": ["no", "yes"] * 20})
    >>> mr.validate(frame, classifiers="knn").predicts
    True
    >>> mr.validate(frame, ["b"], classifiers="knn").predicts
    False
    """
    if not isinstance(shuffles, Integral) or shuffles < 0:
        raise MinreductError(f"shuffles must be a whole number from 0 up, not {shuffles!r}.")
    subject = SUBJECTS[one_of(of, list(SUBJECTS), "thing to validate")]
    if of == "frontier" and attributes is not None:
        raise MinreductError("The frontier chooses its own attributes. Use keep or exclude.")
    wanted = subject.classifiers if classifiers is None else as_tuple(classifiers)
    names = [one_of(str(one), list(CLASSIFIERS), "classifier") for one in wanted]
    if not names:
        raise MinreductError(f"Name at least one classifier of {listing(CLASSIFIERS)}.")
    check_time_limit(time_limit)
    own = taken_out(options, subject.options)
    with Run.start(total_time_limit, n_jobs).active():
        recipe = Recipe.of(table, **options)
        given = None if attributes is None else as_tuple(attributes)
        whole = recipe.problem()
        parts = splits(whole._formulation.posed_table.target, folds, seed)
        choose = partial(subject.choose, given=given, options=own)
        jobs: list[Any] = [partial(trial, recipe, choose, names, split) for split in parts]
        if of == "reduct" and given is None:
            rng, solver = np.random.default_rng(seed), own.get("solver", "auto")
            orders = [None, *(rng.permutation(len(recipe.table)) for _ in range(shuffles))]
            jobs += [partial(_minimum, recipe, whole, order, solver) for order in orders]
        tasks = [
            partial(job, Allowance.among(len(jobs) - place, time_limit, n_jobs))
            for place, job in enumerate(jobs)
        ]
        results = run_all(tasks, n_jobs, executor, progress)
    return _gathered(results[: len(parts)], results[len(parts) :], names, len(parts[0][0]))


def _minimum(
    recipe: Recipe, whole: Problem, order: Indices | None, solver: str, allowance: Allowance
) -> Reduct:
    problem = whole if order is None else _shuffled(recipe, whole, order)
    return allowance.spend(partial(problem.solve, solver=solver))


def _shuffled(recipe: Recipe, whole: Problem, order: Indices) -> Problem:
    """Cuts and screening are fitted anew: those that suit the true labels would favour them."""
    # Random labels may have no reduct without the excluded attributes.
    options = recipe.options | {"exclude": ()}
    if whole._formulation.posed_table is whole.table:
        # Left to choose again, a shuffled table would get a smaller radius or another criterion.
        options |= {"model": whole.model, "preserve": whole._formulation.criterion}
    return Recipe(recipe.table.with_decisions_of(order), options, recipe.prepare).problem()


def _gathered(
    folds: list[Any], minima: list[Any], classifiers: list[str], training_rows: int
) -> Validation:
    failures = [one for one in (*folds, *minima) if isinstance(one, Failure)]
    for failure in failures:
        if failure.error and not failure.cut_short:
            raise failure.error
    interrupted = any(failure.error is None for failure in failures)
    trials = [one for one in folds if isinstance(one, Trial)]
    if not trials:
        late = OutOfTime("Not one fold was validated within the time limit. Raise the time limit.")
        raise KeyboardInterrupt if interrupted else late
    minimum, *shuffled = [one if isinstance(one, Reduct) else None for one in minima] or [None]
    used = [name for name in classifiers if any(("all", name) in one.scores for one in trials)]
    notes = sampling_notes(used, training_rows)
    if missed := list(_unfinished(trials, len(folds), minima, classifiers)):
        cause = "Interrupted" if interrupted else "Out of time"
        notes = [f"{cause}, so this leaves out {listing(missed)}.", *notes]
    return Validation(
        _scores(trials),
        tuple(one.attributes for one in trials),
        tuple(one.reduct for one in trials if one.reduct),
        minimum,
        tuple(filter(None, shuffled)),
        tuple(notes),
        interrupted,
    )


def _scores(trials: list[Trial]) -> pd.DataFrame:
    keys = list(dict.fromkeys(key for one in trials for key in one.scores))
    answers = list(dict.fromkeys(answer for answer, _ in keys))
    # The frontier's sizes come first, and the baselines last.
    keys.sort(key=lambda key: (key[0] in BASELINES, key[0] == "enough", answers.index(key[0])))
    rows = [over_folds([one.scores[key] for one in trials if key in one.scores]) for key in keys]
    return pd.DataFrame(rows, pd.MultiIndex.from_tuples(keys, names=["answer", "classifier"]))


def _unfinished(
    trials: list[Trial], folds: int, minima: list[Any], classifiers: list[str]
) -> Iterator[str]:
    if len(trials) < folds:
        yield f"{folds - len(trials)} of the {folds} folds"
    for name in classifiers:
        if lacking := sum(("all", name) not in one.scores for one in trials):
            yield CLASSIFIERS[name] + f" in {lacking} of the folds shown" * (lacking < len(trials))
    if lacking := sum(isinstance(one, Failure) for one in minima):
        yield f"{lacking} of the {len(minima)} searches that compare with shuffled labels"
