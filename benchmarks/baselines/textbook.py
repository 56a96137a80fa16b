"""The pipeline of the papers, in NumPy: all pairs of rows, absorption, then one 0-1 program.

It knows the classical model and the positive region only.
"""

import numpy as np
import pandas as pd

# Repeats are dropped whenever this many sets have piled up, which is 160 MB at 64 attributes.
_PILE = 20_000_000


def minimal_sets(frame):
    """The minimal discernibility sets, each as a list of column numbers. The decision is last."""
    frame = frame.drop_duplicates()
    codes = np.column_stack([pd.factorize(cells)[0] for _, cells in frame.items()])
    codes = codes.astype(np.min_scalar_type(codes.max()))
    sets = _absorbed(_matrix_entries(np.ascontiguousarray(codes[:, :-1]), codes[:, -1]))
    return [
        np.flatnonzero(np.unpackbits(words.view(np.uint8), bitorder="little")).tolist()
        for words in sets
    ]


def minimum_size(sets):
    """The size of a smallest set of columns that meets them all, by CP-SAT."""
    from ortools.sat.python import cp_model

    model = cp_model.CpModel()
    chosen = {column: model.new_bool_var(f"a{column}") for column in sorted(set().union(*sets))}
    for columns in sets:
        model.add_bool_or([chosen[column] for column in columns])
    model.minimize(sum(chosen.values()))
    solver = cp_model.CpSolver()
    solver.solve(model)
    return round(solver.objective_value)


def _matrix_entries(rows, classes):
    entries, piled = [_packed(np.zeros((0, rows.shape[1]), bool))], 0
    for row, its_class in zip(rows, classes, strict=True):
        sets = _packed(rows[classes != its_class] != row)
        if sets.any(axis=1).all():  # the row is in the positive region
            entries.append(sets)
            piled += len(sets)
        if piled > _PILE:
            entries, piled = [_distinct(entries)], 0
    return _distinct(entries)


def _packed(bits):
    octets = np.packbits(bits, axis=1, bitorder="little")
    words = np.zeros((len(bits), -(-octets.shape[1] // 8) * 8), np.uint8)
    words[:, : octets.shape[1]] = octets
    return words.view(np.uint64)


def _distinct(entries):
    sets = np.concatenate(entries)
    return pd.unique(sets[:, 0])[:, None] if sets.shape[1] == 1 else np.unique(sets, axis=0)


def _absorbed(sets):
    sets = sets[np.argsort(np.bitwise_count(sets).sum(axis=1), kind="stable")]
    while len(sets):
        yield sets[0].copy()
        sets = sets[(sets & sets[0] != sets[0]).any(axis=1)]
