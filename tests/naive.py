"""The definitions, written out as slowly and plainly as possible. The fast code must agree."""

import math
from dataclasses import dataclass, field
from functools import cache
from itertools import combinations, product

import minreduct as mr


def subsets(names):
    return [subset for size in range(len(names) + 1) for subset in combinations(names, size)]


def minimal(family):
    return [one for one in family if not any(set(other) < set(one) for other in family)]


def similarity(x, y):
    (a, b), (c, d) = (cell if isinstance(cell, tuple) else (cell, cell) for cell in (x, y))
    hull = max(b, d) - min(a, c)
    return 1 if hull == 0 else max(min(b, d) - max(a, c), 0) / hull


@dataclass(eq=False)
class Naive:
    """`columns` maps names to lists with None for gaps. `decision` is a list, or None."""

    columns: dict
    decision: list | None
    model: object
    preserve: str = "positive"
    classes: list | None = None
    quality: float = 1
    keep: tuple = ()
    exclude: tuple = ()
    costs: dict = field(default_factory=dict)
    redundancy: int = 1
    groups: dict = field(default_factory=dict)

    def __post_init__(self):
        owners = {column: group for group, columns in self.groups.items() for column in columns}
        self.names = tuple(dict.fromkeys(owners.get(name, name) for name in self.columns))
        self.rows = range(len(next(iter(self.columns.values()))))
        self.ordered = isinstance(self.model, mr.Dominance)
        self.apart, self.sufficient = cache(self._apart), cache(self._sufficient)
        self.region, self.required_pairs = cache(self._region), cache(self._required_pairs)

    def gap(self, name, x, y):
        """What one attribute adds to a neighborhood distance."""
        column = self.columns[name]
        if column[x] is None or column[y] is None:
            return 0
        if isinstance(column[x], str) or name in self.model.nominal:
            return float(column[x] != column[y])
        known = [cell for cell in column if cell is not None]
        spread = max(known) - min(known) if self.model.scale else 1
        return abs(column[x] - column[y]) / (spread or 1)

    def tells(self, name, x, y):
        model, a, b = self.model, self.columns[name][x], self.columns[name][y]
        if isinstance(model, mr.Classical):
            return a != b
        if a is None or b is None:
            return False
        if isinstance(model, mr.SetValued):
            a, b = (set(cell.split(model.separator)) for cell in (a, b))
            return a != b if model.alike == "equal" else not a & b
        if isinstance(model, mr.Interval) and not isinstance(a, str):
            return similarity(a, b) < model.alpha - 1e-9
        if self.ordered and name not in model.nominal:
            if name in model.orders:
                a, b = model.orders[name].index(a), model.orders[name].index(b)
            return a < b if name in model.decreasing else a > b
        return a != b

    def columns_of(self, subset):
        named = {column for name in subset for column in self.groups.get(name, [name])}
        return tuple(name for name in self.columns if name in named)

    def times_apart(self, subset, x, y):
        return sum(self.apart((name,), x, y) for name in subset)

    def _apart(self, subset, x, y):
        subset = self.columns_of(subset)
        if not isinstance(self.model, mr.Neighborhood):
            return any(self.tells(name, x, y) for name in subset)
        gaps = [self.gap(name, x, y) for name in subset]
        distance = {
            "euclidean": math.hypot(*gaps),
            "manhattan": sum(gaps),
            "chebyshev": max(gaps, default=0),
        }[self.model.metric]
        return distance > self.model.radius + 1e-9

    def neighbours(self, subset):
        """For each row, the rows that it is not told from: under dominance, those above it."""
        near = [{y for y in self.rows if not self.apart(subset, x, y)} for x in self.rows]
        if getattr(self.model, "pseudo_labels", None):
            labels = self.model.pseudo_labels
            near = [{y for y in near[x] if labels[y] == labels[x]} for x in self.rows]
        if getattr(self.model, "cooccurrence", False) is not False:
            distance = {
                (x, y): 1 - len(near[x] & near[y]) / len(near[x] | near[y])
                for x in self.rows
                for y in near[x] - {x}
            }
            most = self.model.cooccurrence
            if most is True:
                most = sum(distance.values()) / max(len(distance), 1)
            near = [
                {y for y in near[x] if x == y or distance[x, y] <= most + 1e-9} for x in self.rows
            ]
        return near

    def generalized(self, subset):
        near, d = self.neighbours(subset), self.decision
        if not self.ordered:
            return [{d[y] for y in near[x]} for x in self.rows]
        return [
            {min(d[y] for y in near[x]), max(d[y] for y in self.rows if x in near[y])}
            for x in self.rows
        ]

    def _region(self, subset):
        return {x for x, seen in enumerate(self.generalized(subset)) if len(seen) == 1}

    def counted(self, subset):
        classes = self.classes
        return {x for x in self.region(subset) if classes is None or self.decision[x] in classes}

    def contradict(self, x, y):
        d = self.decision
        return d[x] > d[y] if self.ordered else d[x] != d[y]

    def _sufficient(self, subset):
        if self.redundancy > 1:
            return all(
                self.times_apart(subset, *pair)
                >= min(self.redundancy, self.times_apart(self.names, *pair))
                for pair in self.required_pairs()
            )
        if self.preserve == "positive":
            needed = math.ceil(self.quality * len(self.counted(self.names)) - 1e-9)
            return len(self.counted(subset)) >= needed
        if self.preserve == "generalized":
            return self.generalized(subset) == self.generalized(self.names)
        return all(self.apart(subset, x, y) for x, y in self.required_pairs())

    def _required_pairs(self):
        pairs = [pair for pair in product(self.rows, repeat=2) if self.apart(self.names, *pair)]
        if self.preserve == "granularity":
            return pairs
        pairs = [pair for pair in pairs if self.contradict(*pair)]
        if self.preserve == "positive":
            return [pair for pair in pairs if self.counted(self.names) & set(pair)]
        if self.preserve == "pairs":
            return pairs
        seen, d = self.generalized(self.names), self.decision
        if self.ordered:
            return [(x, y) for x, y in pairs if d[y] < min(seen[x]) or d[x] > max(seen[y])]
        return [(x, y) for x, y in pairs if d[y] not in seen[x] or d[x] not in seen[y]]

    @property
    def allowed(self):
        return tuple(name for name in self.names if name not in self.exclude)

    def without(self, subset):
        return tuple(name for name in self.allowed if name not in subset)

    def sets(self):
        return minimal([s for s in subsets(self.allowed) if not self.sufficient(self.without(s))])

    def core(self):
        return tuple(name for name in self.allowed if not self.sufficient(self.without([name])))

    def answers(self):
        candidates = [s for s in subsets(self.allowed) if set(self.keep) <= set(s)]
        return [subset for subset in candidates if self.sufficient(subset)]

    def reducts(self):
        return minimal(self.answers())

    def cost(self, subset):
        return round(sum(self.costs.get(name, 1) for name in subset), 9)

    def optima(self):
        least = min(map(self.cost, self.answers()))
        return [subset for subset in self.answers() if self.cost(subset) == least]
