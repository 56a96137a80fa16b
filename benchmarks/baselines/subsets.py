"""A floor for approximate reducts: try every subset, size by size, and give up on each early.

One thread, no bound at inner nodes and no vector code. It knows the positive region under the
classical model, and under Euclidean neighborhoods of numeric columns.
"""

import math

import numpy as np
import pandas as pd
from numba import njit

_UNSEEN, _MIXED, _PLACED = -1, -2, -3


def minimum_size(frame, quality, radius=None):
    """The size of a minimum reduct, which must not be empty. The decision is last."""
    classes = pd.factorize(frame.iloc[:, -1])[0].astype(np.int32)
    sizes = range(1, frame.shape[1])
    if radius is None:
        columns = np.array([pd.factorize(frame[name])[0] for name in frame.columns[:-1]], np.int32)
        blocks = frame.groupby(list(frame.columns[:-1]))[frame.columns[-1]]
        slack = len(frame) - _needed(quality, (blocks.transform("nunique") == 1).sum())
        return next(size for size in sizes if _some_partition(columns, classes, size, slack))

    points = frame.iloc[:, :-1].to_numpy(float)
    points = (points - points.min(axis=0)) / np.maximum(np.ptp(points, axis=0), 1e-300)
    squares, limit = (points**2).sum(axis=1), (radius + 1e-9) ** 2
    distances = squares[:, None] + squares - 2 * points @ points.T
    distances[classes[:, None] == classes] = np.inf
    nearest = distances.min(axis=1)
    region = int((nearest > limit).sum())
    # The rows of the region come first, and of those the likeliest to be lost.
    order = np.argsort(np.where(nearest > limit, nearest, np.inf), kind="stable")
    points, distances = points[order], distances[np.ix_(order[:region], order)]
    rivals, counts = distances.argsort(axis=1).astype(np.int32), np.isfinite(distances).sum(axis=1)
    slack = region - _needed(quality, region)
    return next(size for size in sizes if _some_space(points, rivals, counts, size, slack, limit))


def _needed(quality, region):
    return math.ceil(quality * region - 1e-9)


@njit(cache=True)
def _some_partition(columns, classes, size, slack):
    width, count = columns.shape
    rows, starts = np.empty((size + 1, count), np.int32), np.zeros((size + 1, count + 1), np.int32)
    state, cursor = np.empty(count, np.int32), np.empty(count, np.int32)
    blocks, chosen, depth = np.ones(size + 1, np.int64), np.full(size, -1), 0
    rows[0], starts[0, 1] = np.arange(count), count
    while depth >= 0:
        chosen[depth] += 1
        if chosen[depth] > width - size + depth:
            depth -= 1
            continue
        last = depth == size - 1
        lost, blocks[depth + 1] = _split(
            columns[chosen[depth]], classes, rows[depth], starts[depth], blocks[depth],
            rows[depth + 1], starts[depth + 1], slack, last, state, cursor,
        )  # fmt: skip
        if not last:
            depth += 1
            chosen[depth] = chosen[depth - 1]
        elif lost <= slack:
            return True
    return False


@njit(cache=True)
def _split(column, classes, rows, starts, blocks, out, out_starts, slack, last, state, cursor):
    """Split the mixed blocks by a column. Returns the rows still mixed, and their blocks."""
    lost = mixed = 0
    for block in range(blocks):
        members = rows[starts[block] : starts[block + 1]]
        for row in members:
            state[column[row]], cursor[column[row]] = _UNSEEN, 0
        for row in members:
            value = column[row]
            cursor[value] += 1
            pure = state[value] == _UNSEEN or state[value] == classes[row]
            state[value] = classes[row] if pure else _MIXED
        for row in members:
            value = column[row]
            if state[value] == _MIXED:
                out_starts[mixed], lost = lost, lost + cursor[value]
                state[value], cursor[value], mixed = _PLACED, out_starts[mixed], mixed + 1
            if state[value] == _PLACED and not last:
                out[cursor[value]] = row
                cursor[value] += 1
        if last and lost > slack:
            break
    out_starts[mixed] = lost
    return lost, mixed


@njit(cache=True)
def _some_space(points, rivals, counts, size, slack, limit):
    """A row is lost when a rival is near. The rival that was last found is tried first."""
    width, chosen = points.shape[1], np.arange(size)
    while True:
        lost = 0
        for x in range(len(rivals)):
            for place in range(counts[x]):
                y, distance = rivals[x, place], 0.0
                for attribute in chosen:
                    distance += (points[x, attribute] - points[y, attribute]) ** 2
                if distance <= limit:
                    rivals[x, 0], rivals[x, place], lost = y, rivals[x, 0], lost + 1
                    break
            if lost > slack:
                break
        if lost <= slack:
            return True
        depth = size - 1
        while depth >= 0 and chosen[depth] == width - size + depth:
            depth -= 1
        if depth < 0:
            return False
        chosen[depth:] = chosen[depth] + 1 + np.arange(size - depth)
