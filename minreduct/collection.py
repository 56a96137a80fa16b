"""A minimal collection of sets, from a table or from anywhere else."""

import os
from collections.abc import Iterable, Iterator, Mapping, Sequence
from pathlib import Path
from typing import IO, Any

import numpy as np
import pandas as pd

from minreduct.cover.absorption import absorb, check_size
from minreduct.errors import MinreductError
from minreduct.formulation.of_sets import SetsFormulation
from minreduct.formulation.terms import Names, Terms
from minreduct.io.files import load
from minreduct.io.hgr import hgr_lines, parse_hgr
from minreduct.report import Report, collection_report
from minreduct.results.reduct import Reduct
from minreduct.solvable import Solvable
from minreduct.support.bits import Words, unpack, word_count
from minreduct.support.display import Headline, Page, first_rows, joined
from minreduct.support.names import Name, as_tuple, counted, listing
from minreduct.support.runtime import Run
from minreduct.support.saving import replacing
from minreduct.table import check_not_source


class Collection(Solvable):
    """Sets of attributes, each of which an answer must meet: a hitting-set problem.

    A set that contains another is dropped, since it asks nothing more.

    Parameters
    ----------
    sets : iterable of iterables of names
    attributes : list, optional
        The names and their order. By default, the sets' members, sorted.
    keep, exclude, costs
        As for `Problem`.

    Examples
    --------
    >>> list(mr.Collection([{"a", "b"}, {"a", "b", "c"}]))
    [('a', 'b')]
    """

    _formulation: SetsFormulation
    source: Path | None = None
    """The file that the sets, or their table, came from."""

    def __init__(
        self,
        sets: Iterable[Iterable[Name]],
        attributes: Sequence[Name] | None = None,
        *,
        keep: Names = (),
        exclude: Names = (),
        costs: Mapping[Any, float] | None = None,
    ) -> None:
        given = [as_tuple(members) for members in sets]
        if () in given:
            raise MinreductError(f"Set {given.index(()) + 1} is empty, so nothing can meet it.")
        members = [name for names in given for name in names]
        names = _sorted(set(members)) if attributes is None else as_tuple(attributes)
        place = {name: place for place, name in enumerate(names)}
        if len(place) < len(names):
            raise MinreductError("attributes holds a name twice. List each once.")
        if unknown := set(members) - place.keys():
            raise MinreductError(
                f"The sets hold {listing(_sorted(unknown))}, but attributes does not."
            )
        check_size(len(given), len(names))
        rows = np.repeat(np.arange(len(given)), [len(names) for names in given])
        places = np.array([place[name] for name in members], np.uint64)
        words = np.zeros((len(given), word_count(len(names))), np.uint64)
        np.bitwise_or.at(
            words, (rows, (places >> 6).astype(np.intp)), np.uint64(1) << (places & 63)
        )
        self._formulation = SetsFormulation(absorb(words), Terms(names, keep, exclude, costs))

    @classmethod
    def read(
        cls,
        path: str | os.PathLike[str] | IO[bytes],
        *,
        keep: Names = (),
        exclude: Names = (),
        costs: Mapping[Any, float] | None = None,
    ) -> "Collection":
        """Read a hitting-set file of the PACE challenge.

        Attributes are numbers from 1, unless `write` named them.

        Parameters
        ----------
        path : path or binary file
        keep, exclude, costs
            As for `Problem`.

        Examples
        --------
        >>> import io
        >>> list(mr.Collection.read(io.BytesIO(b"p hs 3 1\\n1 3")))
        [(1, 3)]
        """
        data, source = load(path)
        collection = cls(*parse_hgr(data), keep=keep, exclude=exclude, costs=costs)
        collection.source = source.path if source else None
        return collection

    @classmethod
    def _packed(cls, sets: Words, terms: Terms, source: Path | None) -> "Collection":
        collection = cls.__new__(cls)
        collection._formulation, collection.source = SetsFormulation(sets, terms), source
        return collection

    def __len__(self) -> int:
        return len(
            self._formulation.sets
            if self._formulation.terms.allowed.all()
            else self._formulation.words
        )

    def __iter__(self) -> Iterator[tuple[Name, ...]]:
        return (
            self._formulation.terms.named(unpack(words, len(self.attributes)))
            for words in self._formulation.words
        )

    def __repr__(self) -> str:
        over = counted(len(self.attributes), "attribute")
        return f"<Collection: {counted(len(self._formulation.sets), 'set')} over {over}>"

    def _repr_html_(self) -> str:
        return self.page(most=20)._repr_html_()

    def page(self, most: int | None = None) -> Page:
        """The sets for reading: all of them, or the `most` smallest."""
        over = counted(len(self.attributes), "attribute")
        rows = ((len(names), joined(names)) for names in self)
        title = Headline(f"{counted(len(self), 'minimal set')} over {over}")
        return Page([title, *first_rows(rows, len(self), most, ("size", "attributes"))])

    def report(self, best: Reduct, *, time_limit: float | None = 60) -> Report:
        """An answer for reading."""
        with Run.start(time_limit).active():
            return collection_report(self._formulation, best)

    def write(self, path: str | os.PathLike[str]) -> None:
        """Save the sets as PACE `.hgr`, or their 0-1 program as `.lp` or `.mps`.

        Only the program holds the costs and the kept attributes.

        Parameters
        ----------
        path : path
            Its ending gives the format.

        Examples
        --------
        >>> mr.Collection([{"a", "b"}]).write("sets.hgr")
        >>> list(mr.Collection.read("sets.hgr"))
        [('a', 'b')]
        """
        check_not_source(path, self.source)
        suffix, width = Path(path).suffix.lower(), len(self.attributes)
        if suffix == ".hgr":
            places = (
                np.flatnonzero(unpack(words, width)).tolist() for words in self._formulation.words
            )
            lines = hgr_lines(places, len(self), self.attributes)
        elif suffix in (".lp", ".mps"):
            from minreduct.io.lp_mps import program_lines

            lines = program_lines(self._formulation.words, self._formulation.terms, suffix)
        else:
            raise MinreductError(
                f"Sets are written as .hgr, .lp or .mps, not as {Path(path).name}."
            )
        with replacing(path) as draft:
            draft.write_text("\n".join(lines) + "\n", "ascii", newline="\n")

    def to_frame(self) -> pd.DataFrame:
        """The 0-1 matrix, with a row for each set and a column for each attribute."""
        matrix = unpack(self._formulation.words, len(self.attributes)).astype(np.int8)
        columns = pd.Index(self.attributes, tupleize_cols=False)
        return pd.DataFrame(matrix, pd.RangeIndex(len(matrix), name="set"), columns)

    def to_networkx(self) -> Any:
        """The bipartite graph that joins each set, a `frozenset`, to its attributes.

        A node's `bipartite` is 0 for an attribute and 1 for a set.
        """
        import networkx as nx

        graph = nx.Graph()
        for name, cost in zip(self.attributes, self._formulation.terms.prices, strict=True):
            graph.add_node(name, bipartite=0, cost=cost)
        for names in self:
            graph.add_node(node := frozenset(names), bipartite=1)
            graph.add_edges_from((node, name) for name in names)
        return graph


def _sorted(names: set[Any]) -> tuple[Name, ...]:
    try:
        return tuple(sorted(names))
    except TypeError:
        return tuple(sorted(names, key=repr))
