"""Attributes that may tell the class only as a pair, as in an exclusive or."""

import math
from collections.abc import Sequence

import numpy as np

from minreduct.prediction.score import Score, Subset
from minreduct.support.runtime import checkpoint

_MOST_PRODUCTS = 1e10
"""Features squared times rows, for each class: a fraction of a second."""
_MOST_FEATURES = 4096
_MOST_CLASSES = 4
_MOST_PAIRS = 16
_BAND = 256
"""Features that are set against all others between checkpoints."""


def interacting(score: Score, attributes: Sequence[int]) -> list[Subset]:
    """The pairs whose product follows a class more closely than chance would let any pair.

    A matrix product tries them all, where a vote on each would take too long. If there are too many
    attributes even for that, it tries the first.
    """
    sample = score.sample
    most = min(_MOST_FEATURES, int(math.sqrt(_MOST_PRODUCTS / len(sample))))
    owners, lines = [], []
    for attribute in attributes:
        for column in score.members[attribute]:
            features = sample.features(column)
            lines.append(features)
            owners += [attribute] * len(features)
        if len(owners) >= most:
            break
    if len(set(owners)) < 2:
        return []
    features = np.concatenate(lines, dtype=np.float32)
    found: dict[Subset, float] = {}
    squares, count = features**2, len(sample.sizes)
    labels = np.argsort(-sample.sizes, kind="stable")[: 1 if count == 2 else _MOST_CLASSES]
    # The square of a normal deviate passes 2 log(n) in about one of n tries.
    by_chance = 2 * math.log(len(labels) * len(owners) ** 2)
    for label in labels:
        surprise = (sample.classes == label).astype(np.float32) - score.voters.shares[label]
        for start in range(0, len(owners), _BAND):
            checkpoint()
            band = features[start : start + _BAND] * surprise
            strengths = (band @ features[start:].T) ** 2 / (band**2 @ squares[start:].T + 1e-12)
            strong = np.flatnonzero(np.triu(strengths > by_chance, 1))
            strong = strong[np.argsort(-strengths.flat[strong], kind="stable")[: 8 * _MOST_PAIRS]]
            for one, other in zip(*np.unravel_index(strong, strengths.shape), strict=True):
                pair: Subset = owners[start + one], owners[start + other]
                found[pair] = max(found.get(pair, 0), float(strengths[one, other]))
    pairs = [pair for pair in found if pair[0] != pair[1]]
    return sorted(pairs, key=lambda pair: -round(found[pair], 2))[:_MOST_PAIRS]
