"""Deciding which kind of rules a table gets, and making them until the time is up."""

from collections.abc import Sequence

import numpy as np

from minreduct.auto.choice import Choice
from minreduct.discernibility.decision_system import DecisionSystem
from minreduct.rules.certain import certain_rules, useful
from minreduct.rules.demands import Demands
from minreduct.rules.drafts import Bound, Draft, Examples, as_array
from minreduct.rules.firing import marks
from minreduct.rules.forgiving import forgiving_rules, needed
from minreduct.rules.row_index import RowIndex
from minreduct.rules.scales import Scale, scale_of_decision, scales_of
from minreduct.rules.wrong_labels import forgiving_pays
from minreduct.support.bits import Array, Mask
from minreduct.support.runtime import checkpoint
from minreduct.table import Column

_NEARLY_ALL = 0.8
"""With this share of the columns chosen, wrong labels are looked for with all. Rules that must do
without one square of tic-tac-toe grow as many as if its labels were wrong."""


class Induction:
    """`drafts` grows while `run` works, so that an interruption leaves what there is so far."""

    def __init__(self, system: DecisionSystem, chosen: Mask, counted_classes: Mask) -> None:
        table, self._model = system.table, system.model
        assert table.target is not None
        self._columns = [table.columns[place] for place in np.flatnonzero(chosen)]
        is_nearly_all = chosen.sum() >= _NEARLY_ALL * len(chosen)
        self._judged = table.columns if is_nearly_all else self._columns
        self._decision = scale_of_decision(table.target, self._model)
        self._seeds = counted_classes[table.target.codes]
        self.scales, self.forgives = [self._decision], False
        self.drafts: list[Draft] = []
        self.marks: Array | None = None
        """How the rules do on each row, where they are not meant to get all that can be right."""

    def run(self, demands: Demands, choice: Choice | None) -> None:
        """`choice` is what `model="auto"` made of the table, and None under a named model."""
        if demands.min_confidence is not None:
            self.forgives = bool(demands.min_confidence < 1)
        elif choice is not None:
            scales = (self._scales(self._judged, ordered) for ordered in (False, True))
            views = map(self._examples, scales)
            self.forgives = choice.screened or forgiving_pays(*views)
        self.scales = self._scales(self._columns, self.forgives and choice is not None)
        examples = self._examples(self.scales)
        if self.forgives:
            self.drafts.extend(forgiving_rules(examples, demands))
            self.drafts = needed(self.drafts, examples, demands)
        else:
            index, least = RowIndex.of(examples.places), demands.min_confidence or 0
            self.drafts.extend(
                draft
                for draft in certain_rules(examples, index)
                if draft.support >= demands.min_support and draft.confidence >= least
            )
            self.drafts = useful(self._ranked(), index)
        if self.forgives or demands != Demands():
            self.marks = marks(self._ranked(), examples, len(self._decision))

    def finished(self) -> tuple[list[Scale], list[Draft]]:
        """The rules in their order. If they forgive, their thresholds lie between two values."""
        scales, drafts = list(self.scales), self._ranked()
        if not self.forgives:
            return scales, drafts
        rules = [list(map(Bound._make, draft.bounds.tolist())) for draft in drafts]
        moved = {}
        for scale in {bound.scale for bounds in rules for bound in bounds}:
            on_it = [bound for bounds in rules for bound in bounds if bound.scale == scale]
            scales[scale], moved[scale] = scales[scale].cut_at(on_it)
        rules_moved = (
            [(scale, *(moved[scale].get(end, end) for end in ends)) for scale, *ends in bounds]
            for bounds in rules
        )
        return scales, [
            draft._replace(bounds=as_array(bounds))
            for draft, bounds in zip(drafts, rules_moved, strict=True)
        ]

    def _ranked(self) -> list[Draft]:
        def rank(draft: Draft) -> tuple[bool, int]:
            return not self.forgives and draft.support < draft.matches, -draft.support

        return sorted(self.drafts, key=rank)

    def _scales(self, columns: Sequence[Column], numbers_ordered: bool) -> list[Scale]:
        of_columns = (scales_of(column, self._model, numbers_ordered) for column in columns)
        return [*(scale for scales in of_columns for scale in scales), self._decision]

    def _examples(self, scales: Sequence[Scale]) -> Examples:
        places = np.empty((len(scales), len(self._seeds)), np.int32)
        for cells, scale in zip(places, scales, strict=True):
            checkpoint()
            cells[:] = scale.places(scale.column)
        return Examples(places, np.array([scale.side for scale in scales], np.intp), self._seeds)
