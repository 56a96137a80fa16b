"""How widely each attribute, on its own, separates a table's classes."""

import numpy as np

from minreduct.support.bits import Array, Indices
from minreduct.support.runtime import checkpoint
from minreduct.table import MISSING, Column, Kind, Table


def coordinates(column: Column) -> Array | None:
    """Each row's number, or its interval's two ends, with NaN for a missing cell. None for
    labels."""
    if column.kind is Kind.TEXT or column.nominal or not len(column.levels):
        return None
    levels = column.numbers().reshape(len(column.levels), -1)
    return np.where((column.codes == MISSING)[:, None], np.nan, levels[column.codes])


def separations(table: Table) -> Array:
    """The share of each attribute's variance that lies between the classes, from 0 to 1.

    Labels count as indicators and intervals as their middles. Missing cells lower the share in
    proportion.
    """
    assert table.target is not None
    classes = table.target.codes.astype(np.intp)
    # Rounded, so that attributes which tie do so on every machine.
    return np.array([_separation(column, classes) for column in table.columns]).round(12)


def _separation(column: Column, classes: Indices) -> float:
    checkpoint()
    if len(column.levels) < 2:
        return 0.0
    known, points = column.codes != MISSING, coordinates(column)
    if points is None:
        between, total = _of_labels(column.codes[known], classes[known])
    else:
        between, total = _of_numbers(points[known], classes[known])
    return float(known.mean() * between / (total or 1))


def _of_numbers(points: Array, classes: Indices) -> tuple[float, float]:
    values = (points / np.abs(points).max()).mean(axis=1)  # scaled, so that no square overflows
    values -= values.mean()
    between = np.bincount(classes, values) ** 2 / np.bincount(classes).clip(1)
    return between.sum(), (values**2).sum()


def _of_labels(codes: Array, classes: Indices) -> tuple[float, float]:
    sizes = np.bincount(classes)
    cells, counts = np.unique(codes.astype(np.intp) * len(sizes) + classes, return_counts=True)
    overall = (np.bincount(codes) ** 2).sum() / len(codes)
    return (counts**2 / sizes[cells % len(sizes)]).sum() - overall, len(codes) - overall
