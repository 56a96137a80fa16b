"""The commands about a table's classes: rules, approximations and inseparable rows."""

from collections.abc import Sequence
from dataclasses import asdict, replace
from typing import Annotated, Any

import pandas as pd

from minreduct.cli.commands.answers import searched
from minreduct.cli.options.shared import Attributes, File, Options
from minreduct.cli.options.values import option, split
from minreduct.cli.output import introduce, note, show, show_json, working
from minreduct.errors import MinreductError
from minreduct.io.files import read_table
from minreduct.rules import Rules
from minreduct.support.display import Grid, Headline, Page, joined, share
from minreduct.support.names import Name, counted, listing
from minreduct.support.runtime import Run, seconds_left
from minreduct.table import Kind, Table


def rules(
    file: File,
    options: Options,
    attributes: Attributes = None,
    predict: Annotated[
        str | None, option("FILE", "Classify this file's rows by the rules.")
    ] = None,
) -> None:
    """Make if-then rules from a minimum reduct, or from the attributes that you name."""
    with options.running():
        problem = options.table_problem(file)
        if problem.table.target is None:
            raise MinreductError("Rules need a decision. Leave out --no-decision.")
        names: Sequence[Name] = split(attributes, problem.attributes)
        if not attributes:
            with Run.start(max(seconds_left() / 2, 1e-9)).active():  # the rest is for the rules
                names = searched(problem).attributes
        introduce(problem)
        note(f"Rules over: {listing(names, 20) or 'no attributes'}.")
        with working("Making rules"):
            found = problem.rules(names)
            if predict is not None:
                new = _read_alike(predict, problem.table, found, options)
                answers = found.explain(new)
    if predict is not None:
        _show_rows(_labelled(answers, new, problem.table), options.json)
        counts = answers["status"].value_counts()
        note(f"{counted(len(new), 'row')}: {', '.join(f'{n:,} {k}' for k, n in counts.items())}.")
    elif options.json:
        show_json({"attributes": names, "rules": [asdict(r) | {"text": str(r)} for r in found]})
    else:
        show(found.page())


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
    note(f"{len(frame):,} of {counted(len(problem.table), 'row')} cannot be separated.")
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
