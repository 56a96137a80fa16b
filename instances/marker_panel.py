"""Seeded genotypes of related plant varieties, to design a marker panel for.

Each variety takes one allele of each marker from each of two parents, out of a few founders. So
some are siblings and hard to tell apart, as in a breeder's collection.
"""

import argparse
import sys

import numpy as np
import pandas as pd

NO_CALL = -1


def genotypes(samples: int, markers: int, no_calls: float = 0.02, seed: int = 0) -> pd.DataFrame:
    """A row for each sample. A cell counts the copies of a marker's rarer allele, or is -1."""
    rng = np.random.default_rng(seed)
    frequencies = rng.uniform(0.05, 0.5, markers)
    founders = rng.random((2 + samples // 10, 2, markers)) < frequencies
    cells = np.empty((samples, markers), np.int8)
    for row in cells:
        parents = founders[rng.choice(len(founders), 2, replace=False)]
        row[:] = np.where(rng.random((2, markers)) < 0.5, parents[:, 0], parents[:, 1]).sum(axis=0)
        row[rng.random(markers) < no_calls] = NO_CALL
    names = [f"snp{number}" for number in range(1, markers + 1)]
    return pd.DataFrame(cells, [f"V{number}" for number in range(1, samples + 1)], names)


def main() -> None:
    parser = argparse.ArgumentParser(description="Print genotypes as CSV, a marker to a line.")
    parser.add_argument("--samples", type=int, default=30)
    parser.add_argument("--markers", type=int, default=40)
    parser.add_argument("--seed", type=int, default=0)
    genotypes(**vars(parser.parse_args())).T.to_csv(
        sys.stdout, index_label="marker", lineterminator="\n"
    )


if __name__ == "__main__":
    main()
