"""Searching one stack of nodes, with the oracle at hand for the constraints that are lacking."""

from dataclasses import dataclass

import numpy as np

from minreduct.cover.branch_and_bound.branching import CHOSEN, descend
from minreduct.cover.constraints import Constraints
from minreduct.cover.cover import Cover
from minreduct.support.bits import Mask, Words, unpack
from minreduct.support.runtime import checkpoint


@dataclass(frozen=True)
class Findings:
    nodes: Words
    """Still to be searched."""
    constraints: Constraints
    """Newly learned."""
    sufficient: list[Mask]
    verdicts: int
    """How many candidates were put to the oracle."""
    steps: int
    """How many were taken."""


def explore(
    cover: Cover,
    constraints: Constraints,
    budget: int,
    nodes: Words,
    steps: int,
    every: bool = False,
) -> Findings:
    """Search a stack for a while, putting to the oracle each candidate that meets the constraints.

    It ends at the first sufficient candidate, unless `every` one is wanted.
    """
    known, allowance, sufficient, verdicts = len(constraints), steps, [], 0
    while len(nodes) and steps > 0:
        checkpoint()
        nodes, found, steps = descend(cover, constraints, budget, nodes, steps)
        if not found:
            break
        steps, verdicts = steps - cover.oracle.effort, verdicts + 1
        candidate = unpack(nodes[-1, CHOSEN], cover.width)
        if len(missed := cover.missed(candidate)):
            constraints = np.concatenate([constraints, missed])
            continue
        sufficient.append(candidate)
        nodes = nodes[:-1]
        if not every:
            break
    return Findings(nodes, constraints[known:], sufficient, verdicts, allowance - steps)
