"""A command's help, short enough to read: the common options in full, and the rest by name."""

import inspect
import shutil
from collections.abc import Iterator
from typing import Annotated, Any

import typer
from typer.core import TyperCommand, TyperOption

from minreduct.support.display import WIDTH, Block, Grid, Headline, Page

_RARE = {
    "alike", "alpha", "binning", "cooccurrence", "cooccurrence_within", "decimal", "decreasing",
    "encoding", "fill", "format", "header", "identifiers", "intervals", "jobs", "metric",
    "no_scale", "order", "prune", "pseudo_labels", "scheduler", "separator", "set_separator",
    "sheet", "skip", "slack", "solver", "tnorm", "twins", "widen", "width", "beta", "classes",
    "prefer",
}  # fmt: skip


class Command(TyperCommand):
    def get_help(self, ctx: Any) -> str:
        return self.text(ctx, everything=False)

    def text(self, context: Any, everything: bool) -> str:
        width = min(shutil.get_terminal_size().columns, WIDTH)
        page = Page(self._blocks(context, everything))
        return page.text(width, lambda line: typer.style(line, bold=True))

    def _blocks(self, context: Any, everything: bool) -> Iterator[Block]:
        options = [one for one in self.params if isinstance(one, TyperOption)]
        arguments: list[Any] = [one for one in self.params if one not in options]
        usage = " ".join(one.metavar for one in arguments)
        yield Headline(f"Usage: {context.command_path} {usage} [OPTIONS]")
        yield " ".join(inspect.cleandoc(self.help or "").split())
        yield Grid([(one.metavar, one.help) for one in arguments], indent=2)
        panels: dict[str, list[TyperOption]] = {}
        for one in options:
            if not one.hidden:
                panels.setdefault(one.rich_help_panel or "Options", []).append(one)
        for title, members in panels.items():
            rare = [] if everything else [one for one in members if one.name in _RARE]
            rows = [(_spelling(one), _meaning(one)) for one in members if one not in rare]
            yield Headline(title)
            names = " ".join((one.secondary_opts or one.opts)[0] for one in rare)
            yield Grid([*rows, *[("and" if rows else "any of", names)] * bool(rare)], indent=2)
        if not everything:
            yield "--help-all explains every option."


def _show_all(context: typer.Context, asked: bool) -> None:
    if asked:
        command: Any = context.command
        typer.echo(command.text(context, everything=True))
        raise typer.Exit


HelpAll = Annotated[
    bool, typer.Option("--help-all", callback=_show_all, is_eager=True, hidden=True)
]


def _spelling(option: TyperOption) -> str:
    return f"{' / '.join([*option.opts, *option.secondary_opts])} {option.metavar or ''}".strip()


def _meaning(option: TyperOption) -> str:
    return (
        f"{option.help} [{option.default}]"
        if option.metavar and option.default
        else str(option.help)
    )
