"""scikit-learn's classifiers, run so that a time limit or Ctrl-C never waits for one."""

from collections.abc import Callable, Iterable
from concurrent.futures import Future, wait
from dataclasses import replace
from threading import Event, Thread
from typing import Any

import numpy as np

from minreduct.support.bits import Array, Indices
from minreduct.support.runtime import checkpoint, current_run

CLASSIFIERS = {"knn": "3-NN", "svm": "SVM", "forest": "Random forest"}
"""Their names, and their titles."""
MOST_ROWS = 5000
"""What the SVM, or one tree, learns from. The SVM's time grows with at least their square."""
_CELLS_PER_SLICE = 1 << 28
"""Held-out rows times training cells: a fraction of a second of computing distances."""
_POLL = 0.05
_GRACE = 0.1
"""Seconds for an abandoned classifier to end its slice. Both are well within the one second by
which a time limit may be overrun."""


def votes(name: str, features: Array, classes: Indices, held_out: Array) -> Array:
    """For each held-out row, a figure for each class, which is highest for the predicted one."""
    classifier = _fitted(name, features, classes)
    vote = classifier.decision_function if name == "svm" else classifier.predict_proba
    step, slices = max(_CELLS_PER_SLICE // features.size, 64), []
    for start in range(0, len(held_out), step):
        checkpoint()
        slices.append(vote(held_out[start : start + step]))
    found = np.concatenate(slices)
    return np.column_stack([-found, found]) if found.ndim == 1 else found


def guesses(classes: Indices, count: int) -> Array:
    """The votes of someone who always names the commonest class."""
    return np.tile(np.bincount(classes), (count, 1))


def _fitted(name: str, features: Array, classes: Indices) -> Any:
    if name == "knn":
        from sklearn.neighbors import KNeighborsClassifier

        return KNeighborsClassifier(3).fit(features, classes)
    if name == "svm":
        from sklearn.svm import SVC

        rows = _sample(classes)
        return SVC().fit(features[rows], classes[rows])
    from sklearn.ensemble import RandomForestClassifier

    most = MOST_ROWS if len(classes) > MOST_ROWS else None
    return RandomForestClassifier(max_samples=most, random_state=0).fit(features, classes)


def _sample(classes: Indices) -> Indices:
    """About `MOST_ROWS` rows, with every class in its proportion, rounded up."""
    order = np.random.default_rng(0).permutation(len(classes))
    order = order[np.argsort(classes[order], kind="stable")]
    sizes = np.bincount(classes)
    place_in_class = np.arange(len(classes)) - (sizes.cumsum() - sizes).repeat(sizes)
    return np.sort(order[place_in_class < sizes.repeat(sizes) * MOST_ROWS / len(classes)])


def abandonable(work: Callable[[], Array]) -> Array:
    """Do the work on a thread that is left behind if the run ends.

    Nothing can stop a classifier while it is being fitted. It then ends at its next checkpoint.
    """
    run, stop, outcome = current_run(), Event(), Future[Array]()

    def labour() -> None:
        try:
            with replace(run, stops=(*run.stops, stop)).active():
                outcome.set_result(work())
        except BaseException as failure:
            outcome.set_exception(failure)

    checkpoint()
    Thread(target=labour, name="minreduct-classifier", daemon=True).start()
    try:
        while not wait([outcome], _POLL).done:
            checkpoint()
    finally:
        stop.set()
        wait([outcome], _GRACE)
    return outcome.result()


def sampling_notes(names: Iterable[str], training_rows: int) -> list[str]:
    learners = {"svm": "the SVM", "forest": "each tree of the forest"}
    who = " and ".join(learners[name] for name in names if name in learners)
    note = f"A sample of {MOST_ROWS:,} of the {training_rows:,} training rows was given to {who}."
    return [note] if who and training_rows > MOST_ROWS else []
