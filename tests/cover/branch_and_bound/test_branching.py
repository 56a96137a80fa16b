"""The compiled search beside a plain Python twin of it."""

import random

import numpy as np
import pytest
from hypothesis import given

from minreduct.cover.branch_and_bound import branching
from minreduct.cover.constraints import NEED, byte_rows
from minreduct.cover.cover import Cover
from minreduct.cover.oracle import Listed
from minreduct.cover.subtrees import root
from minreduct.support.bits import pack, unpack
from tests.cases import seeds


def twin(rows, costs, budget, chosen, allowed):
    """Branch on an unmet row; each option is barred from its later siblings' subtrees."""
    unmet = [row for row in rows if sum(row[one] for one in chosen) < NEED]
    if budget < 0 or not unmet:
        return [chosen] * (budget >= 0)
    options = min(([one for one in allowed if row[one]] for row in unmet), key=len)
    found = []
    for one in options:
        allowed = allowed - {one}
        found += twin(unmet, costs, budget - costs[one], chosen | {one}, allowed)
    return found


def compiled(constraints, costs, budget, steps):
    width, found = len(costs), []
    cover = Cover.plain(Listed(constraints, width), np.array(costs))
    nodes = root(cover.kept, cover.allowed)
    while len(nodes):
        nodes, meets, _ = branching.descend(cover, constraints, budget, nodes, steps)
        if meets:
            found.append(frozenset(np.flatnonzero(unpack(nodes[-1, 0], width)).tolist()))
            nodes = nodes[:-1]
    return found


def minimal(family):
    return {one for one in family if not any(other < one for other in family)}


@pytest.mark.parametrize("form", ["one word", "two words", "weighted"])
@pytest.mark.parametrize("room", ["ample", "four levels"])
@given(seeds)
def test_it_finds_the_minimal_candidates_that_its_twin_does(form, room, seed):
    rng = random.Random(seed)
    width = 70 if form == "two words" else 12
    used, rows = rng.sample(range(width), 12), np.zeros((rng.randint(1, 30), width), int)
    for row in rows:
        members = rng.sample(used, rng.randint(2, 4))
        row[members] = rng.choices([130, 200, NEED], k=len(members)) if form == "weighted" else NEED
    costs = rng.choices(rng.choice([[1], [1, 2, 3]]), k=width)
    budget = rng.randint(3, 9) * max(costs)
    constraints = byte_rows(rows) if form == "weighted" else pack(rows > 0)
    with pytest.MonkeyPatch.context() as patch:
        if room != "ample":
            patch.setattr(branching, "_MOST_LIST_ENTRIES", 0)
        found = compiled(constraints, costs, budget, steps=rng.choice([100, 10**9]))
    assert len(set(found)) == len(found)
    assert minimal(found) == minimal(twin(rows.tolist(), costs, budget, frozenset(), set(used)))


def test_a_search_deeper_than_its_lists_have_room_for(monkeypatch):
    monkeypatch.setattr(branching, "_MOST_LIST_ENTRIES", 0)
    ring = np.eye(21, dtype=bool) | np.roll(np.eye(21, dtype=bool), 1, axis=1)
    assert compiled(pack(ring), [1] * 21, 10, 10**9) == []
    assert len(compiled(pack(ring), [1] * 21, 11, 10**9)) == 21
