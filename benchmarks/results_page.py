"""Writing measured tables into a page."""

import re


def fill_in(page, name, text):
    """Replace what stands between `<!-- name: start -->` and `<!-- name: end -->`."""
    head, _, tail = re.split(f"<!-- {name}: (?:start|end) -->", page.read_text("utf-8"))
    page.write_text(f"{head}<!-- {name}: start -->\n{text}<!-- {name}: end -->{tail}", "utf-8")
