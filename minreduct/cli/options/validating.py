"""`--validate`, which several commands share."""

from contextlib import AbstractContextManager, nullcontext
from dataclasses import dataclass
from typing import Annotated, Any

from minreduct.cli.options.shared import Options
from minreduct.cli.options.values import option
from minreduct.cli.output import note, show, show_json
from minreduct.errors import MinreductError
from minreduct.support.display import Page
from minreduct.support.runtime import OutOfTime, Run, seconds_left, share_of_time
from minreduct.table import Table

_WINDING_UP = 0.2
"""Seconds kept back to stop the classifiers, and to average and print the scores."""


@dataclass(frozen=True)
class Validating:
    validate: Annotated[
        bool, option(None, "Also test, by cross-validation, how well it predicts.", "--validate")
    ] = False

    def answering(self, options: Options) -> AbstractContextManager[None]:
        """The command's own work, which leaves half of the time for validation."""
        if not self.validate:
            return nullcontext()
        if options.reading.no_decision:
            raise MinreductError("--validate needs a decision to predict. Leave out --no-decision.")
        return Run.start(share_of_time(2)).active()

    def finish(self, options: Options, table: Table | None, findings: Any, **what: Any) -> None:
        """Validate `what` on the unprepared table, if asked. With --json, print the findings."""
        try:
            if self.validate and table is not None:
                _validate(options, table, findings, what)
        except OutOfTime:
            note("There was no time to validate even one fold. Raise --time-limit.")
        finally:
            if options.json:
                show_json(findings)


def _validate(options: Options, table: Table, findings: Any, what: dict[str, Any]) -> None:
    from minreduct.study.validation import validate

    findings["validation"] = None
    found = validate(
        table, time_limit=None, total_time_limit=max(seconds_left() - _WINDING_UP, 1e-9),
        prepare=options.prepare, **what, **options.keywords(table),
    )  # fmt: skip
    findings["validation"] = found.to_dict()
    if not options.json:
        show(Page(["", *found.page().blocks]))
    if found.interrupted:
        raise KeyboardInterrupt
