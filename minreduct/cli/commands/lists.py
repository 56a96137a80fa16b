"""The commands that list: reducts, sets and the core."""

import sys
from collections import Counter
from collections.abc import Iterator, Mapping
from itertools import chain, islice
from pathlib import Path
from typing import Annotated, Any

from minreduct.cli.options.shared import File, Options
from minreduct.cli.options.values import option
from minreduct.cli.output import as_json, introduce, note, show, show_json
from minreduct.errors import MinreductError
from minreduct.problem import Problem
from minreduct.results.reducts import Reducts
from minreduct.support.display import Grid, Headline, Page, listed
from minreduct.support.names import Name, counted
from minreduct.support.progress import working

_CUT_SHORT = {
    "limit": "Cut short by --limit: there are more.",
    "time_limit": "Cut short by --time-limit: there may be more.",
    "max_size": "Larger ones than --max-size were not looked for.",
    "interrupted": "Interrupted: there may be more.",
}


def reducts(
    file: File,
    options: Options,
    minimum: Annotated[
        bool, option(None, "Only the smallest (with --cost, the cheapest).", "--minimum")
    ] = False,
    count: Annotated[bool, option(None, "Only count them.", "--count")] = False,
    tally: Annotated[
        bool, option(None, "Only say how many of them hold each attribute.", "--tally")
    ] = False,
    limit: Annotated[int | None, option("N", "Stop after N.")] = None,
    max_size: Annotated[int | None, option("N", "Only those of at most N attributes.")] = None,
) -> None:
    """List every reduct, or every minimum one, as they are found."""
    if count and tally:
        raise MinreductError("Give --count or --tally, not both.")
    with options.running():
        with working("Looking for reducts"):
            problem = options.problem(file)
            stream = problem.reducts(minimum, limit=limit, max_size=max_size)
            introduce(problem)
            if tally:
                counts = stream.attribute_counts()
                total, held = counts.attrs["total"], counts.to_dict()
            elif count:
                total, held = stream.count(), {}
            else:
                first = list(islice(stream, 1))
        if not (count or tally):
            total, held = _stream(first, stream, problem.attributes, minimum, options.json)
    summary = counted(total, "minimum reduct" if minimum else "reduct")
    if options.json:
        data: dict[str, Any] = {"count": total, "cut_short": stream.cut_short}
        ending = as_json(data | ({"attribute_counts": _by_text(held)} if held else {}))
        print(ending if count or tally else f"], {ending[1:]}", flush=True)
    elif count:
        print(total, flush=True)
    elif tally:
        show(_tally_page(summary, held, total))
    else:
        print(_tally_page(summary, held if total > 1 else {}, total), file=sys.stderr)
    if stream.cut_short:
        note(_CUT_SHORT[stream.cut_short])
    if stream.cut_short == "interrupted":
        raise KeyboardInterrupt


def sets(
    file: File,
    options: Options,
    matrix: Annotated[
        bool, option(None, "Show a small table's discernibility matrix instead.", "--matrix")
    ] = False,
    output: Annotated[
        Path | None,
        option("FILE", "Write the sets as .hgr, or their 0-1 program as .lp or .mps."),
    ] = None,
) -> None:
    """List the minimal discernibility sets. A reduct holds an attribute of each."""
    if matrix and output:
        raise MinreductError("Give --matrix or --output, not both.")
    if matrix:
        _show_matrix(file, options)
        return
    with options.running(), working("Comparing rows"):
        problem = options.problem(file)
        collection = problem.sets() if isinstance(problem, Problem) else problem
        introduce(problem)
    if output:
        collection.write(output)
        note(f"Wrote {counted(len(collection), 'set')} to {output}.")
        if options.json:
            show_json({"count": len(collection), "output": output})
    elif options.json:
        show_json({"count": len(collection), "sets": list(collection)})
    else:
        note(counted(len(collection), "minimal set"))
        sys.stdout.writelines(_lines(iter(collection), collection.attributes))


def core(file: File, options: Options) -> None:
    """List the attributes that are in every reduct."""
    with options.running(), working("Finding the core"):
        problem = options.problem(file)
        names = problem.core()
        introduce(problem)
    if options.json:
        show_json({"core": names})
        return
    total = counted(len(problem.attributes), "attribute")
    note(f"The core holds {len(names) or 'none'} of {total}.")
    sys.stdout.writelines(f"{listed(name)}\n" for name in names)


def _stream(
    first: list[tuple[Name, ...]], rest: Reducts, names: tuple[Name, ...], tally: bool, json: bool
) -> tuple[int, dict[Name, int]]:
    """Print reducts as they come. Returns their number, and how many hold each attribute."""
    held: Counter[Name] = Counter()
    total = 0

    def found() -> Iterator[tuple[Name, ...]]:
        nonlocal total
        for reduct in chain(first, rest):
            total += 1
            if tally:
                held.update(reduct)
            yield reduct

    if json:
        texts = {name: as_json(name) for name in names}.__getitem__
        rows = (f"{',' if total > 1 else ''}\n[{', '.join(map(texts, one))}]" for one in found())
        sys.stdout.write('{"reducts": [')
    try:
        sys.stdout.writelines(rows if json else _lines(found(), names))
    except KeyboardInterrupt:
        rest.cut_short = "interrupted"
    sys.stdout.flush()
    return total, {name: held[name] for name in names} if tally else {}


def _lines(groups: Iterator[tuple[Name, ...]], names: tuple[Name, ...]) -> Iterator[str]:
    texts = {name: listed(name) for name in names}.__getitem__
    return (f"{', '.join(map(texts, group)) or '(no attributes)'}\n" for group in groups)


def _by_text(held: Mapping[Name, int]) -> dict[str, int]:
    return {str(name): count for name, count in held.items()}


def _tally_page(summary: str, held: Mapping[Name, int], total: int) -> Page:
    ranked = sorted(held.items(), key=lambda item: -item[1])
    rows = [(str(name), count, count / total) for name, count in ranked if count]
    return Page([Headline(summary), Grid(rows, ("attribute", "held by", "share"), indent=2)])


def _show_matrix(file: str, options: Options) -> None:
    with options.running():
        problem = options.table_problem(file)
        cells = problem.matrix().to_numpy().tolist()
        introduce(problem)
    labels = [problem.table.row_label(row) for row in range(len(cells))]
    if options.json:
        show_json({"rows": labels, "matrix": cells})
        return
    rows = [
        (label, *(",".join(map(listed, names)) or "-" for names in row), "")
        for label, row in zip(labels, cells, strict=True)
    ]
    show(Page([Grid(rows, ("", *labels, ""))]))
