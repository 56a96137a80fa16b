"""The core of a table: the attributes that are in every reduct."""

import numpy as np

from minreduct.cover.bounds import Bounds
from minreduct.cover.cover import Cover
from minreduct.discernibility.table_oracle import TableOracle
from minreduct.relations.relation import Pairs
from minreduct.support.bits import (
    Mask,
    toggled,
)

Core = dict[int, Pairs]
"""Each core attribute, with pairs of objects that only it tells apart."""


def find_core(oracle: TableOracle, cover: Cover) -> Core:
    """The core lies within every reduct, so only one reduct's attributes need be tried."""
    start = Bounds(Cover(cover.oracle, cover.kept & False, cover.allowed, cover.costs))
    start.complete(start.cover.kept)
    assert start.best is not None
    return indispensable(oracle, cover.allowed, start.best)


def indispensable(oracle: TableOracle, allowed: Mask, suspects: Mask) -> Core:
    found = {
        attribute: oracle.undiscerned_pairs(toggled(allowed, attribute), 4)
        for attribute in np.flatnonzero(suspects).tolist()
    }
    return {attribute: pairs for attribute, pairs in found.items() if len(pairs[0])}
