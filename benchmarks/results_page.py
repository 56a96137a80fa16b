"""The page of results: a part for each section, which a later run replaces."""

import inspect
import platform
import re

import pandas as pd
from llvmlite.binding import get_host_cpu_name

from minreduct.study.export import as_markdown
from minreduct.support.runtime import usable_cores
from minreduct.support.saving import replacing

_HEAD = """# Benchmark results

`python -m benchmarks` writes this page; [README.md](README.md) says how to repeat it. Unless a
section says otherwise, times are wall times for the classical model, warm, from a loaded DataFrame,
with `n_jobs=-1`: the least of up to 25 runs within a second, or of three where each run is a
process. They move by a tenth or more from one benchmark to the next. A ratio beside a peer is its
time over ours, and wherever both give an answer that must agree, that is checked.
"""


def part(section, rows, remarks):
    """A section's heading and method, from its docstring, then its table and the machine."""
    heading, _, method = (inspect.getdoc(section) or section.__name__).partition("\n\n")
    paragraphs = [f"## {' '.join(heading.split()).removesuffix('.')}", method]
    if rows:
        frame = pd.DataFrame(rows, dtype=object).fillna("")
        paragraphs.append(as_markdown(frame.set_index(frame.columns[0])).rstrip())
    machine = (
        f"`--only {section.__name__}`, on {usable_cores()} cores ({platform.machine()}, "
        f"{get_host_cpu_name()}) under {platform.system()} and Python {platform.python_version()}."
    )
    return "\n\n".join(filter(None, [*paragraphs, *remarks, machine])) + "\n"


def save(page, order, name, text):
    """Put one part on the page. Of those that it has, the ones named in `order` stay."""
    old = page.read_text("utf-8") if page.exists() else ""
    _, *pieces = re.split(r"\n<!-- section (\w+) -->\n", old)
    parts = dict(zip(pieces[::2], pieces[1::2], strict=True)) | {name: text}
    body = "".join(f"\n<!-- section {one} -->\n{parts[one]}" for one in order if one in parts)
    with replacing(page) as draft:
        draft.write_text(_HEAD + body, "utf-8")


def fill_in(page, name, text):
    """Replace what stands between `<!-- name: start -->` and `<!-- name: end -->`."""
    head, _, tail = re.split(f"<!-- {name}: (?:start|end) -->", page.read_text("utf-8"))
    page.write_text(f"{head}<!-- {name}: start -->\n{text}<!-- {name}: end -->{tail}", "utf-8")
