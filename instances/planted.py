"""Seeded decision tables whose minimum reduct, under the classical model, has a known size.

`size` attributes are planted, and the decision is 1 exactly where one of them is not 0. So the
table is consistent, and the planted attributes are sufficient.

No fewer will do. The attributes are dealt into `size` disjoint groups, one around each planted
attribute. The table has a row of zeros, and for each group a row that is 1 on that group only.
These two differ in their decision, so a sufficient set has an attribute of every group.

The trap is a decoy, outside the groups, that gives away the decision of nearly every row, and in
each group a stand-in that settles one row more than the planted attribute does after the decoy.
Greedy search takes the decoy, then stand-ins, and can drop none: it ends on `size + 1` attributes.
"""

import argparse
import sys

import numpy as np
import pandas as pd

_VALUES = 4


def planted_table(
    rows: int, attributes: int, size: int, *, trap: bool = False, seed: int = 0
) -> tuple[pd.DataFrame, tuple[str, ...]]:
    """A table with its decision in the last column, and one of its minimum reducts."""
    least = (2, 3 * size + 3, 2 * size + 1) if trap else (1, size + 1, size)
    for what, given, needed in zip(
        ("size", "rows", "attributes"), (size, rows, attributes), least, strict=True
    ):
        if given < needed:
            raise ValueError(f"For this table, {what} must be at least {needed}.")
    rng = np.random.default_rng(seed)
    # The first `size` columns are the planted ones, until the shuffle at the end.
    cells = rng.integers(_VALUES, size=(rows, attributes), dtype=np.int8)
    cells[:, :size] = 0
    positive = np.arange(0, rows, 2)
    cells[positive, rng.integers(size, size=len(positive))] = rng.integers(
        1, _VALUES, len(positive)
    )
    cells[0] = 0
    cells[1 : size + 1] = np.arange(attributes) % size == np.arange(size)[:, None]
    if trap:
        _set_trap(cells, size)
    decision = cells[:, :size].any(axis=1).astype(np.int8)

    row_order, column_order = rng.permutation(rows), rng.permutation(attributes)
    names = [f"a{number}" for number in range(1, attributes + 1)]
    frame = pd.DataFrame(cells[row_order][:, column_order], columns=names)
    frame["class"] = decision[row_order]
    return frame, tuple(names[place] for place in np.flatnonzero(column_order < size))


def _set_trap(cells: np.ndarray, size: int) -> None:
    """Make the `size` columns after the planted ones the stand-ins, and the next one the decoy."""
    groups, decoy = np.arange(size), 2 * size
    baits, locks = size + 1 + groups, 2 * size + 1 + groups
    cells[size + 1 :, size:decoy] = 0
    cells[baits] = cells[locks] = 0
    cells[baits, size + groups] = 2  # the extra row that a stand-in settles
    cells[locks, groups] = 1  # only the planted attribute or the decoy tells it from the zeros
    cells[:, decoy] = 1 + cells[:, :size].any(axis=1)
    cells[: 2 * size + 1, decoy] = 0


def main() -> None:
    parser = argparse.ArgumentParser(description="Print a table with a known minimum, as CSV.")
    parser.add_argument("--rows", type=int, default=1000)
    parser.add_argument("--attributes", type=int, default=20)
    parser.add_argument("--size", type=int, default=5, help="the size of a minimum reduct")
    parser.add_argument("--trap", action="store_true", help="make greedy search miss the minimum")
    parser.add_argument("--seed", type=int, default=0)
    try:
        frame, reduct = planted_table(**vars(parser.parse_args()))
    except ValueError as error:
        parser.error(str(error))
    frame.to_csv(sys.stdout, index=False, lineterminator="\n")
    print(f"A minimum reduct: {', '.join(reduct)}", file=sys.stderr)


if __name__ == "__main__":
    main()
