"""The commands about a table's classes: rules, approximations and inseparable rows."""

from collections.abc import Sequence
from dataclasses import asdict, replace
from itertools import islice
from typing import Annotated, Any

import pandas as pd

from minreduct.cli.commands.answers import AFTER_CTRL_C, searched
from minreduct.cli.options.shared import Attributes, File, Options
from minreduct.cli.options.validating import Validating
from minreduct.cli.options.values import option, split
from minreduct.cli.output import introduce, note, show, show_json
from minreduct.errors import MinreductError
from minreduct.io.files import read_table
from minreduct.problem import Problem
from minreduct.results.reduct import Interrupted
from minreduct.rules import Demands, Rules, RulesInterrupted
from minreduct.support.display import Grid, Headline, Page, joined, share
from minreduct.support.names import Name, counted, listing
from minreduct.support.progress import working
from minreduct.support.runtime import Run, share_of_time
from minreduct.table import Kind, Table

_MOST_AFTER_CTRL_C = 2000
"""Rules that are printed after Ctrl-C, which takes about as long as making them."""


def rules(
    file: File,
    options: Options,
    validating: Validating,
    attributes: Attributes = None,
    min_confidence: Annotated[
        float | None,
        option("SHARE", "Allow exceptions, down to this confidence. 1: certain rules only."),
    ] = None,
    min_support: Annotated[int, option("ROWS", "Leave out rules that fewer rows bear out.")] = 1,
    predict: Annotated[
        str | None, option("FILE", "Classify this file's rows by the rules.")
    ] = None,
) -> None:
    """Make if-then rules from a minimum reduct, or from the attributes that you name."""
    demands = asdict(Demands(min_confidence, min_support))
    if predict is not None and validating.validate:
        raise MinreductError("Give --predict or --validate, not both.")
    with options.running():
        with validating.answering(options):
            table = options.read(file)
            problem = options.posed(table)
            if table.target is None:
                raise MinreductError("Rules need a decision. Leave out --no-decision.")
            named = split(attributes, (*table.attributes, *problem.attributes))
            names, found, interrupted = _made(problem, named if attributes else None, demands)
        if predict is not None and not interrupted:
            _show_predictions(predict, table, found, options)
            return
        most = _MOST_AFTER_CTRL_C if interrupted else None
        findings: dict[str, Any] = {"attributes": names, "complete": found.complete}
        if options.json:
            findings["rules"] = [rule.to_dict() for rule in islice(found, most)]
            findings["complete"] &= len(findings["rules"]) == len(found)
        else:
            show(found.page(most))
        what = {"of": "rules", "attributes": named if attributes else None, **demands}
        validating.finish(options, None if interrupted else table, findings, **what)
    if interrupted:
        raise KeyboardInterrupt


def _made(
    problem: Problem, names: Sequence[Name] | None, demands: dict[str, Any]
) -> tuple[Sequence[Name], Rules, bool]:
    """The attributes, the rules over them, and whether Ctrl-C was pressed.

    Each step takes at most half of the time that is left, since a long list is slow to print.
    """
    interrupted = False
    if names is None:
        try:
            with Run.start(share_of_time(2)).active():
                names = searched(problem).attributes
        except Interrupted as interruption:
            names, interrupted = interruption.best.attributes, True
            note("Interrupted. The rules are over the best attributes so far.")
    introduce(problem)
    note(f"Rules over: {listing(names, 20)}." if names else "The reduct is empty.")
    time_limit = AFTER_CTRL_C if interrupted else share_of_time(2)
    try:
        with working("Making rules"):
            return names, problem.rules(names, **demands, time_limit=time_limit), interrupted
    except RulesInterrupted as interruption:
        return names, interruption.rules, True


def _show_predictions(path: str, table: Table, found: Rules, options: Options) -> None:
    with working("Predicting"):
        new = _read_alike(path, table, found, options)
        answers = found.explain(new)
    _show_rows(_labelled(answers, new, table), options.json)
    counts = answers["status"].value_counts()
    note(f"{counted(len(new), 'row')}: {', '.join(f'{n:,} {k}' for k, n in counts.items())}.")
    if not found.complete:
        note("The time limit cut the rules short, so some rows may have none.")


def approximations(file: File, options: Options, attributes: Attributes = None) -> None:
    """Count the rows that certainly and possibly belong to each class; --json lists them."""
    with options.running(), working("Comparing rows"):
        problem = options.table_problem(file)
        found = problem.approximations(
            split(attributes, problem.attributes) if attributes else None
        )
        introduce(problem)
    names = {key: " ".join(map(str, key)) if isinstance(key, tuple) else key for key in found.lower}
    if options.json:
        classes = [
            {"class": name, "lower": found.lower[key].tolist(), "upper": found.upper[key].tolist()}
            for key, name in names.items()
        ]
        regions = {"positive": found.positive.tolist(), "boundary": found.boundary.tolist()}
        show_json({"quality": found.quality, **regions, "classes": classes})
        return
    sizes = found.to_frame().itertuples(index=False)
    rows = [(str(name), *size) for name, size in zip(names.values(), sizes, strict=True)]
    title = (
        f"Gamma {share(found.quality)}: {counted(len(found.positive), 'row')} in the positive "
        f"region, {len(found.boundary):,} in the boundary"
    )
    header = str(problem.table.decision), "lower", "upper", "accuracy"
    show(Page([Headline(title), Grid(rows, header, indent=2)]))


def inseparable(file: File, options: Options) -> None:
    """List the rows that not even all attributes tell from a row of another class."""
    with options.running(), working("Comparing rows"):
        problem = options.table_problem(file)
        frame = problem.inseparable(named=True)
        introduce(problem)
    as_cut = ", once cut" if problem.cuts else ""
    note(f"{len(frame):,} of {counted(len(problem.table), 'row')} cannot be separated{as_cut}.")
    _show_rows(frame.rename_axis("row").reset_index(), options.json)


def _read_alike(path: str, table: Table, found: Rules, options: Options) -> Table:
    """New rows, read as the table was. They need only the columns that the rules use."""
    labels = [
        column.name
        for column in table.columns
        if column.name in found.attributes and (column.nominal or column.kind is Kind.TEXT)
    ]
    keywords = replace(options.reading, format=None, skip=None, sheet=None).keywords()
    keywords.update(decision=None, identifiers=[], nominal=labels)
    try:
        return read_table(path, **keywords)
    except MinreductError as error:
        raise MinreductError(f"In the rows to predict: {error}") from None


def _labelled(answers: pd.DataFrame, new: Table, table: Table) -> pd.DataFrame:
    """With each row named, by the table's identifier if the new rows have that too."""
    labels: Sequence[Any] = [new.row_label(row) for row in range(len(new))]
    for column in new.columns:
        if column.name in table.identifiers[:1]:
            labels = [column.text(code) for code in column.codes.tolist()]
    return answers.set_axis(pd.Index(labels, name="row")).reset_index()


def _show_rows(frame: pd.DataFrame, json: bool) -> None:
    if json:
        show_json(frame.to_dict("records"))
    elif len(frame):
        rows = [list(map(_text, row)) for row in frame.itertuples(index=False)]
        show(Page([Grid(rows, [name.replace("_", " ") for name in frame.columns])]))


def _text(cell: object) -> str:
    return joined(cell) if isinstance(cell, tuple) else "-" if cell is None else str(cell)
