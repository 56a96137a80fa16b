"""The discernibility matrix of a small table (Skowron and Rauszer, 1992)."""

from collections.abc import Callable

import numpy as np
import pandas as pd

from minreduct.discernibility.decision_system import DecisionSystem
from minreduct.errors import LimitError
from minreduct.relations.required_pairs import RequiredPairs
from minreduct.support.bits import Indices, Mask

LARGEST_MATRIX = 300
"""Rows. Nobody reads more, and each entry is a Python tuple."""


def discernibility_matrix(
    system: DecisionSystem,
    required: RequiredPairs,
    requires: Callable[[Indices, Indices], Mask],
    allowed: Mask,
) -> pd.DataFrame:
    table, relation = system.table, system.relation
    if len(table) > LARGEST_MATRIX or len(table) ** 2 * len(allowed) > 1 << 26:
        raise LimitError(
            f"The matrix is for small tables, of at most {LARGEST_MATRIX} rows and a few hundred "
            "attributes. The minimal sets have no such limit."
        )
    names = np.fromiter(system.attributes, object, len(allowed))
    objects, cells = system.objects.of_row, np.empty((len(table), len(table)), object)
    rows = np.arange(len(table))
    for row, x in enumerate(objects):
        xs = np.full(len(table), x)
        told = (relation.distances(xs, objects) > 0) & allowed
        asked = required.binds(xs, objects) & requires(np.full_like(rows, row), rows)
        for other, members in enumerate(told & asked[:, None]):
            cells[row, other] = tuple(names[members])
    return pd.DataFrame(cells, table.index, table.index)
