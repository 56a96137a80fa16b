"""A minimal collection of sets, from a table or from anywhere else."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from typing import Any

import numpy as np

from minreduct.bits import Mask, Words, pack, sizes, unpack, word_count
from minreduct.cover.absorption import absorb, check_size
from minreduct.cover.cuts import unmet
from minreduct.cover.oracle import Listed
from minreduct.errors import MinreductError
from minreduct.names import Name, as_tuple, counted, listing
from minreduct.runtime import lazy
from minreduct.solvable import Solvable
from minreduct.terms import Names, Terms


class Collection(Solvable):
    """Sets of attributes, each of which an answer must meet. Absorbed sets are dropped.

    `attributes` fixes the names and their order; by default they are the sets' members, sorted.
    """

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
        self._sets, self.terms = absorb(words), Terms(names, keep, exclude, costs)

    @classmethod
    def _packed(cls, sets: Words, terms: Terms) -> "Collection":
        collection = cls.__new__(cls)
        collection._sets, collection.terms = sets, terms
        return collection

    @lazy
    def oracle(self) -> Listed:
        return Listed(self._sets, len(self.attributes))

    @lazy
    def words(self) -> Words:
        """The sets within the allowed attributes, packed: by size, then in column order."""
        sets = self._sets
        if not self.terms.allowed.all():
            sets = absorb(sets & pack(self.cover.allowed))
        octets = np.packbits(unpack(~sets, len(self.attributes)), axis=1)
        return sets[np.lexsort([*octets.T[::-1], sizes(sets)])]

    def __len__(self) -> int:
        return len(self._sets if self.terms.allowed.all() else self.words)

    def __iter__(self) -> Iterator[tuple[Name, ...]]:
        return (self.terms.named(unpack(words, len(self.attributes))) for words in self.words)

    def __repr__(self) -> str:
        over = counted(len(self.attributes), "attribute")
        return f"<Collection: {counted(len(self._sets), 'set')} over {over}>"

    def _core(self) -> Mask:
        singles = self.words[sizes(self.words) == 1]
        return unpack(np.bitwise_or.reduce(singles, axis=0), len(self.attributes))

    def _quality(self, chosen: Mask) -> float:
        return 1 - len(unmet(self._sets, chosen)) / max(len(self._sets), 1)

    def _witness(self, chosen: Mask) -> tuple[Name, ...]:
        return self.terms.named(unpack(unmet(self._sets, chosen)[0], len(self.attributes)))

    def _obstacle(self, chosen: Mask) -> str:
        return f"nothing else meets the set {{{listing(self._witness(chosen))}}}"


def _sorted(names: set[Any]) -> tuple[Name, ...]:
    try:
        return tuple(sorted(names))
    except TypeError:
        return tuple(sorted(names, key=repr))
