"""MATLAB files: one matrix with the decision last, or a matrix beside a vector of classes."""

import io
import math
from typing import Any

import numpy as np
import pandas as pd

from minreduct.errors import MinreductError
from minreduct.io.formats.layout import Layout
from minreduct.io.formats.libraries import read_by_library
from minreduct.support.names import Name, listing, one_of
from minreduct.table.column import objects
from minreduct.table.parsing.raw import Cells, Raw, check_size

_MATRICES = ("x", "data", "fea", "features")
_CLASSES = ("y", "gnd", "label", "labels", "class", "classes", "target", "targets")


def read_matlab(data: bytes, layout: Layout) -> Raw:
    variables = read_by_library(lambda: _variables(data), "MATLAB data")
    for name, one in variables.items():
        if name.lower() in _MATRICES and one.ndim == 1:
            variables[name] = one[:, None]
        elif name.lower() in _CLASSES and one.ndim == 2:
            variables[name] = _classes(one)
    matrices = [name for name, one in variables.items() if one.ndim == 2]
    if not matrices:
        raise MinreductError(
            "The file holds no matrix. Save a MATLAB table with writetable(T, 'table.csv')."
        )
    if layout.sheet is not None:
        matrices = [one_of(str(layout.sheet), matrices, "matrix")]
    name = _only(matrices, _MATRICES, "matrices", "Name one as the sheet (--sheet)")
    if several := [other for other in matrices if other != name and other.lower() in _CLASSES]:
        raise MinreductError(
            f"{several[0]} holds several decisions for each row. Save one of them as Y, "
            f"or read {name} alone by naming it as the sheet (--sheet)."
        )
    matrix = variables[name].T if layout.transpose else variables[name]
    vectors = {other: one for other, one in variables.items() if one.ndim == 1}
    notes = []
    lengths = [len(one) for other, one in vectors.items() if other.lower() in _CLASSES]
    if lengths and matrix.shape[0] not in lengths:
        if matrix.shape[1] not in lengths:
            raise MinreductError(f"{name} has {len(matrix):,} rows, but {lengths[0]:,} classes.")
        matrix = matrix.T
        notes.append(f"Each column of {name} is read as a row, as there is a class for each.")
    check_size(*matrix.shape)
    columns: dict[Name, Cells] = {f"c{n}": cells for n, cells in enumerate(matrix.T, 1)}
    if fitting := [other for other, one in vectors.items() if len(one) == len(matrix)]:
        decision = _only(fitting, _CLASSES, "vectors of classes", "Call the right one Y")
        columns[decision] = vectors[decision]
    if unused := [other for other in variables if other != name and other not in columns]:
        notes.append(f"Read the matrix {name}; the file also has {listing(unused)}.")
    return Raw(columns, pd.RangeIndex(1, len(matrix) + 1), notes=notes)


def _variables(data: bytes) -> dict[str, Any]:
    """The vectors and matrices, with those in a struct."""
    from scipy.io import loadmat, whosmat

    for _, shape, _ in whosmat(io.BytesIO(data)):
        check_size(max(shape), math.prod(sorted(shape)[:-1]))
    found = loadmat(io.BytesIO(data), simplify_cells=True)
    for struct in [one for one in found.values() if isinstance(one, dict)]:
        found = struct | found
    arrays = {
        name: one.toarray() if hasattr(one, "toarray") else one for name, one in found.items()
    }
    return {
        name: _plain(one.squeeze())
        for name, one in arrays.items()
        if type(one) is np.ndarray and one.size > 1 and one.dtype.kind in "biufUO"
    }


def _plain(array: Any) -> Any:
    """An empty cell of a cell array is a missing one."""
    if array.dtype != object:
        return array
    flat = [None if isinstance(one, np.ndarray) and not one.size else one for one in array.flat]
    return objects(flat).reshape(array.shape)


def _classes(matrix: Any) -> Any:
    """The classes, numbered from 1, if the matrix marks each row's with a 1; else the matrix."""
    if matrix.dtype.kind in "biuf" and np.isin(matrix, (0, 1)).all():
        for axis in 1, 0:
            if (matrix.sum(axis) == 1).all():
                return matrix.argmax(axis) + 1
    return matrix


def _only(names: list[str], usual: tuple[str, ...], what: str, fix: str) -> str:
    likely = names if len(names) == 1 else [name for name in names if name.lower() in usual]
    if len(likely) != 1:
        raise MinreductError(f"The file has several {what}: {listing(names)}. {fix}.")
    return likely[0]
