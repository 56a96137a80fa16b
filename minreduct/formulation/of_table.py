"""A table and the user's options, worked out into an oracle."""

import math
from dataclasses import replace
from functools import partial
from typing import Any

import pandas as pd

from minreduct.auto.choice import SMALL_REGION, Choice, choose
from minreduct.auto.decision import with_classes
from minreduct.criteria import AllPairs, Criterion
from minreduct.discernibility.core import Core, find_core
from minreduct.discernibility.decision_system import DecisionSystem
from minreduct.discernibility.incremental import Growth, carry_region
from minreduct.discernibility.pair_oracle import PairOracle
from minreduct.discernibility.redundancy import Redundant
from minreduct.discernibility.table_oracle import TableOracle
from minreduct.discernibility.witnesses import RowPair, Witnesses
from minreduct.errors import MinreductError
from minreduct.formulation.formulation import Formulation
from minreduct.formulation.options import ProblemOptions
from minreduct.formulation.terms import Names, Terms
from minreduct.models import Classical, Incomplete
from minreduct.models.set_valued import set_valued_hint
from minreduct.support.bits import Mask, mask_of
from minreduct.support.names import as_tuple, counted
from minreduct.support.runtime import lazy
from minreduct.table import Table
from minreduct.table.groups import members_of


class TableFormulation(Formulation):
    """Options are checked at once. All else is worked out when first needed, within a time limit.

    `table` is as the user gave it, and `system.table` as `auto` may have cut and screened it.
    """

    table: Table

    def __init__(self, table: Table, options: ProblemOptions) -> None:
        self.table, self.options = table, options
        self.asked_criterion = options.criterion(table)
        if options.classes is not None:
            self.asked_criterion.counted_classes(
                table if options.named_model else with_classes(table)
            )
        # Excluding a column that is already set aside asks for nothing more.
        exclude = [name for name in as_tuple(options.exclude) if name not in table.identifiers]
        groups = members_of(table.attributes, options.groups) if options.groups else None
        names = list(groups or table.attributes)
        self.asked_terms = Terms(names, options.keep, exclude, options.costs, groups)
        self._known_core: Core | None = None

    @lazy
    def choice(self) -> Choice:
        if model := self.options.named_model:
            return Choice(self.table, model)
        terms = self.asked_terms
        groups = [columns for columns in (terms.groups or {}).values() if len(columns) > 1]
        choice = choose(
            self.table, terms.columns(terms.kept), terms.columns(~terms.allowed), groups
        )
        if self.asked_criterion.needs_blocks and choice.model == Incomplete():
            why = f"{choice.why}; the criterion needs blocks, so a missing cell is one more value"
            return replace(choice, model=Classical(), why=why)
        return choice

    @lazy
    def system(self) -> DecisionSystem:
        by_class, groups = self.asked_criterion.by_class, self.asked_terms.groups
        return DecisionSystem(self.choice.table, self.choice.model, by_class, groups)

    @lazy
    def terms(self) -> Terms:
        return self.asked_terms.among(self.system.attributes)

    @lazy
    def criterion(self) -> Criterion:
        criterion = AllPairs() if self._region_is_too_small() else self.asked_criterion
        criterion.check(self.table, self.choice.model, self.options.quality or 1)
        return criterion

    def _region_is_too_small(self) -> bool:
        """Too small to stand for the table, where the user has left the criterion to us."""
        if self.table.target is None or not self.options.leaves_criterion_open:
            return False
        gamma = self.quality(self.system.everything)
        if self.options.quality is None:
            return gamma < self.choice.least_region
        # A share of the region is meant, unless it is our own cuts that have shrunk it.
        return self.choice.screened and gamma < SMALL_REGION

    @lazy
    def pair_oracle(self) -> PairOracle:
        """The oracle that asks for every required pair, whatever the quality."""
        system, criterion = self.system, self.criterion
        required = criterion.required_pairs(system)
        return PairOracle(system.relation, required, criterion.weights(system))

    @lazy
    def oracle(self) -> TableOracle:
        oracle = self.criterion.oracle(self.system, self.pair_oracle, self.options.quality or 1)
        if self.options.redundancy == 1:
            return oracle
        if oracle.source is None or math.isinf(oracle.source.listing_effort):
            raise MinreductError(
                "redundancy counts the attributes that each tell a pair apart, and under this "
                f"{self.system.model.name} model and the criterion {self.criterion.name!r} no "
                "single attribute does. For measurements, use metric='chebyshev' or bin them."
            )
        return self._redundant

    @lazy
    def _redundant(self) -> Redundant:
        return Redundant(self.pair_oracle, self.options.redundancy)

    @lazy
    def witnesses(self) -> Witnesses:
        requires = partial(self.criterion.requires, self.system, self.pair_oracle.required)
        return Witnesses(self.system, self.oracle, requires)

    @property
    def posed_table(self) -> Table:
        return self.choice.table

    @property
    def has_sets(self) -> bool:
        model = self.options.named_model
        return model is None or model.monotone

    @lazy
    def why(self) -> str:
        """The reasons for what was chosen automatically."""
        reasons = [self.choice.why]
        if self.criterion != self.asked_criterion and self.choice.screened:
            alike = "some rows of different classes then look alike, so all pairs are kept"
            reasons += [alike] if self.system.attributes else []
        elif self.criterion != self.asked_criterion:
            share = f"{int(100 * self.quality(self.system.everything) + 1e-9)}%"
            reasons += [
                f"the positive region holds only {share} of the rows, so all pairs are kept"
            ]
        if self.options.named_model is None:
            reasons += [set_valued_hint(self.table)]
        return "; ".join(filter(None, reasons))

    def origin(self) -> dict[str, Any]:
        model = self.system.model
        return {
            "model": model.name,
            "settings": model.settings(),
            "preserve": self.criterion.name,
            "why": self.why,
        }

    def remarks(self, chosen: Mask) -> list[str]:
        """What a report should add about an answer, given the options."""
        required, quality = self.pair_oracle.required, self.options.quality or 1
        remarks = self.criterion.remarks(self.system, required, chosen, quality)
        return remarks + ([self._scarce_pairs()] if self.options.redundancy > 1 else [])

    def _scarce_pairs(self) -> str:
        redundancy = self.options.redundancy
        count, example = self._redundant.scarce_pairs(self.witnesses.row_pairs)
        promise = f"Redundancy {redundancy}: any {redundancy - 1} of these may fail"
        if example is None:
            return f"{promise}. The table has {redundancy} or more attributes for every pair."
        first, second = map(self.table.row_label, self.witnesses.rows_of(*example))
        return (
            f"{promise}, but for {counted(count, 'pair')} of rows, such as {first} and {second}, "
            f"that fewer than {redundancy} attributes of the whole table tell apart. "
            "All of those are in the answer."
        )

    def core(self) -> Mask:
        self.require_sets()
        if self._known_core is None:
            self._known_core = find_core(self.oracle, self.cover)
        return mask_of(list(self._known_core), self.oracle.width)

    def quality(self, chosen: Mask) -> float:
        """Gamma; with no decision, the share of rows told from all that they can be told from."""
        if self.table.target is not None:
            return self.system.gamma(chosen)
        settled = self.criterion.measure(self.system, self.pair_oracle.required, chosen)
        return settled / len(self.table)

    def exceptions(self, chosen: Mask) -> pd.Index:
        rows = self.criterion.exceptions(self.system, self.pair_oracle.required, chosen)
        return self.table.index[rows]

    def witness(self, chosen: Mask) -> tuple[Any, Any]:
        return self.labels(self.witnesses.against(chosen))

    def obstacle(self, chosen: Mask) -> str:
        first, second = map(self.table.row_label, self.witnesses.against(chosen))
        if self.options.redundancy > 1:
            return f"too few others tell {first} from {second}"
        return f"nothing else tells {first} from {second}"

    def labels(self, pair: RowPair) -> tuple[Any, Any]:
        first, second = self.table.index[list(pair)].tolist()
        return first, second

    def including(self, names: Names) -> "TableFormulation":
        """The problem with any of these attributes that `auto` set aside back in play."""
        terms = self.asked_terms
        back = terms.mask(names) & terms.mask(self.terms.set_aside)
        if not back.any():
            return self
        keep, exclude = terms.named(terms.kept | back), terms.named(~terms.allowed & ~back)
        return TableFormulation(self.table, replace(self.options, keep=keep, exclude=exclude))

    def with_rows(self, rows: Any) -> "TableFormulation":
        """The same problem on a longer table, which takes over what still holds."""
        new = TableFormulation(self.table.append(rows), self.options)
        as_given = new.choice.table is new.table
        if as_given and new.choice.model.incremental:
            # A label with no rank is refused before it is added.
            _ = new.system.relation, new.system.class_ranks
            if "oracle" in vars(self) and self.choice.table is self.table:
                self._hand_over(new)
        return new

    def _hand_over(self, new: "TableFormulation") -> None:
        changed = carry_region(self.system, new.system)
        if changed is None or self.criterion != new.criterion:
            return
        if self.oracle is self.pair_oracle and new.oracle is new.pair_oracle:
            growth = Growth(self.pair_oracle, new.pair_oracle, changed)
            growth.carry_sets()
            if self._known_core is not None:
                new._known_core = growth.carry_core(self._known_core, new.terms.allowed)
