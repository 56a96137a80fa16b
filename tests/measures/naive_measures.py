"""Every measure, straight from its definition, and small random problems for each."""

import math
import random
from collections import Counter, defaultdict
from dataclasses import dataclass, fields, replace
from fractions import Fraction
from functools import cache
from itertools import product

import minreduct as mr
from minreduct import Fuzzy, VariablePrecision
from tests.cases import MODELS, frame_of, random_case
from tests.naive import Naive

COUNTING = list(product(MODELS, ["positive", "pairs", "granularity"]))
BY_BLOCKS = [("classical", preserve) for preserve in ("majority", "entropy", "beta")]
FUZZY = [("min", "positive"), ("lukasiewicz", "positive")]
KINDS = COUNTING + BY_BLOCKS + FUZZY


def entropy(counts):
    return -sum(count * math.log2(count / sum(counts)) for count in counts)


@dataclass(eq=False)
class Measured(Naive):
    def __post_init__(self):
        super().__post_init__()
        self.measure = cache(self._measure)
        self.fuzzy = isinstance(self.model, Fuzzy)

    def blocks(self, subset):
        """For each row, the classes in its block."""
        keys = [tuple(self.columns[name][x] for name in self.columns_of(subset)) for x in self.rows]
        blocks = defaultdict(Counter)
        for key, label in zip(keys, self.decision, strict=True):
            blocks[key][label] += 1
        return [blocks[key] for key in keys]

    def beta_classes(self, subset):
        beta = Fraction(str(self.preserve.beta))
        return [
            [label for label, count in block.items() if count >= beta * block.total()]
            for block in self.blocks(subset)
        ]

    def memberships(self, subset):
        scale = replace(self, model=mr.Neighborhood(nominal=self.model.nominal))
        join = sum if self.model.tnorm == "lukasiewicz" else max

        def distance(x, y):
            return join([0, *(scale.gap(name, x, y) for name in self.columns_of(subset))])

        return [
            min(
                [
                    1,
                    *(
                        distance(x, y) / self.model.width
                        for y in self.rows
                        if self.contradict(x, y)
                    ),
                ]
            )
            for x in self.rows
        ]

    def left_together(self, subset):
        return [pair for pair in self.required_pairs() if not self.apart(subset, *pair)]

    def _measure(self, subset):
        if self.fuzzy:
            degrees = zip(self.memberships(subset), self.decision, strict=True)
            counted = [one for one, label in degrees if label in (self.classes or [label])]
            return sum(counted) / len(self.rows)
        if self.preserve == "positive":
            return len(self.counted(subset))
        if self.preserve == "pairs":
            return len(self.required_pairs()) - len(self.left_together(subset))
        if self.preserve == "granularity":
            return len(self.rows) - len({x for pair in self.left_together(subset) for x in pair})
        blocks = {id(block): block.values() for block in self.blocks(subset)}.values()
        if self.preserve == "majority":
            return sum(map(max, blocks))
        return (entropy(Counter(self.decision).values()) - sum(map(entropy, blocks))) / len(
            self.rows
        )

    def _sufficient(self, subset):
        if isinstance(self.preserve, VariablePrecision):
            return self.beta_classes(subset) == self.beta_classes(self.names)
        return self.measure(subset) >= self.quality * self.measure(self.names) - 1e-9


def measured_case(seed, kind, preserve, rows=None, width=None):
    rng, fuzzy = random.Random(seed), kind in ("min", "lukasiewicz")
    width = width or rng.randint(1, 6)
    rows = rows or rng.randint(1, 30 if kind == "classical" else 14)
    plain = random_case(seed, "manhattan" if fuzzy else kind, preserve, seed % 3 > 0, rows, width)
    given = {field.name: getattr(plain, field.name) for field in fields(plain)}
    given["quality"] = rng.choice([1, 0.95, 0.9, 0.8, 0.5])
    if fuzzy:
        given["model"] = Fuzzy(rng.choice([0.3, 1, 2]), kind, plain.model.nominal)
    if preserve == "beta":
        given |= {"preserve": VariablePrecision(rng.choice([0.6, 0.75, 1])), "quality": 1}
    if seed % 3 == 0 and seed % 2 and width > 2:
        given["groups"] = {"both": ["a0", "a2"]}
    case = Measured(**given)
    return case if case.answers() else replace(case, exclude=())


def problem_of(case):
    return mr.Problem(
        mr.Table(frame_of(case), "d", identifiers=[]), case.model, case.preserve, case.classes,
        case.quality, case.keep, case.exclude, case.costs, groups=case.groups,
    )  # fmt: skip
