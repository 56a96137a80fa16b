"""Greedy openings with exact endings, among many attributes."""

import numpy as np
import pytest

import minreduct as mr
from minreduct.cover.bounds import Bounds
from minreduct.cover.branch_and_bound.endings import Endings


@pytest.mark.parametrize("options", [{}, {"redundancy": 2, "keep": [0], "costs": {1: 0.5}}])
def test_it_shortens_the_first_answer_and_takes_the_same_path_each_time(options):
    cells = np.random.default_rng(0).integers(2, size=(40, 1100))
    problem, answers = mr.Problem(mr.Table(cells, None), **options), []
    for _ in range(2):
        bounds = Bounds(problem._formulation.cover)
        bounds.complete(bounds.cover.kept)
        first = bounds.upper
        Endings(bounds).run(4_200_000_000)
        assert bounds.upper < first
        answers.append(np.flatnonzero(bounds.best).tolist())
    assert answers[0] == answers[1] and problem.check(answers[0]).minimal
