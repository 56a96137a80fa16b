"""Small random problems of every model, each beside its naive twin."""

import random
from dataclasses import replace

import pandas as pd
from hypothesis import strategies as st

import minreduct as mr
from tests.naive import Naive

MODELS = ["classical", "incomplete", "dominance", "interval", "euclidean", "manhattan", "chebyshev"]
CRITERIA = ["positive", "generalized", "pairs", "granularity"]
WORDS = ["poor", "fair", "good"]

seeds = st.integers(0, 2**32)


def random_case(seed, kind, preserve="positive", options=False, rows=None, width=None):
    rng = random.Random(seed)
    rows, width = rows or rng.randint(1, 14), width or rng.randint(1, 6)
    gaps = rng.choice([0, 0.05, 0.25])
    columns = {f"a{number}": _column(rng, kind, rows, gaps) for number in range(width)}
    classes = rng.randint(1, 4)
    decision = [rng.randrange(classes) for _ in range(rows)]
    case = Naive(columns, decision, _model(rng, kind, columns), preserve)
    if options:
        names = rng.sample(list(columns), width)
        case = replace(
            case,
            keep=tuple(names[: rng.choice([0, 0, 1])]),
            exclude=tuple(names[1 : 1 + rng.choice([0, 0, 1, 2])]),
            costs={
                name: rng.choice([0.1, 0.2, 0.3, 1, 2.5, 7]) for name in names[rng.choice([0, 9]) :]
            },
        )
        if preserve == "positive":
            chosen = rng.choice([None, [decision[0]], sorted({decision[0], decision[-1]})])
            case = replace(case, classes=chosen, quality=rng.choice([1, 1, 0.8, 0.5]))
    return case


def frame_of(case):
    return pd.DataFrame({**case.columns, "d": case.decision}, dtype=object)


def problem_of(case, frame=None):
    table = mr.Table(frame_of(case) if frame is None else frame, "d", identifiers=[])
    quality = case.quality if case.preserve == "positive" else None
    return mr.Problem(
        table, case.model, case.preserve, case.classes, quality, case.keep, case.exclude,
        case.costs, redundancy=case.redundancy, groups=case.groups,
    )  # fmt: skip


def _column(rng, kind, rows, gaps):
    style, levels = rng.random(), rng.randint(1, 6)

    def cell():
        if kind in ("overlap", "equal"):
            return "/".join(rng.choices("abcdefg"[: levels + 1], k=rng.randint(1, 3)))
        if style < 0.2:
            return rng.choice(WORDS)
        value = rng.randrange(levels + 1)
        if kind == "interval" and style > 0.35:
            return (value / 10, (value + rng.randrange(8)) / 10)
        return value / 10 if style > 0.6 else value

    return [cell(), *(None if rng.random() < gaps else cell() for _ in range(rows - 1))]


def _model(rng, kind, columns):
    text = [name for name, cells in columns.items() if isinstance(cells[0], str)]
    nominal = [name for name in columns if rng.random() < 0.15]
    if kind == "dominance":
        ordered = [name for name in columns if name not in nominal]
        decreasing = [name for name in ordered if rng.random() < 0.3]
        return mr.Dominance({name: WORDS for name in text if name in ordered}, decreasing, nominal)
    if kind in ("overlap", "equal"):
        return mr.SetValued(alike=kind)
    if kind == "interval":
        return mr.Interval(rng.choice([0, 0.2, 0.25, 0.5, 0.6, 1]))
    if kind in ("classical", "incomplete"):
        return mr.Classical() if kind == "classical" else mr.Incomplete()
    return mr.Neighborhood(
        rng.choice([0, 0.1, 0.25, 0.5, 0.7, 1]), kind, nominal, rng.random() < 0.7
    )
