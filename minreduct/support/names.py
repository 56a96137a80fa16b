"""Finding what a user named, and listing names in messages."""

import difflib
from collections.abc import Hashable, Iterable, Sequence

from minreduct.errors import MinreductError

Name = Hashable
"""A column's label, as the user's table has it: usually text, but pandas allows others."""


def as_tuple(names: Name | Iterable[Name]) -> tuple[Name, ...]:
    """One name or several, as a tuple: a lone string is a name, not its letters."""
    if isinstance(names, str) or not isinstance(names, Iterable):
        return (names,)
    return tuple(names)


def positions(
    wanted: Name | Iterable[Name], known: Sequence[Name], what: str = "column"
) -> list[int]:
    """Where each wanted name stands among the known ones; `3` and `"3"` find each other."""
    names = as_tuple(wanted)
    if not names:
        return []
    index: dict[Name, int] = {str(name): place for place, name in enumerate(known)}
    index.update((name, place) for place, name in enumerate(known))
    places = []
    for name in names:
        place = index.get(name, index.get(str(name))) if isinstance(name, Hashable) else None
        if place is None:
            raise MinreductError(f"There is no {what} {name!r}. {_suggestion(name, known)}")
        places.append(place)
    return places


def one_of(value: str, choices: Sequence[str], what: str) -> str:
    """The value, once it is known to be one of the choices."""
    return choices[positions([value], choices, what)[0]]


def listing(names: Iterable[object], most: int = 8) -> str:
    """`a, b, c and 12 more`."""
    texts = [str(name) for name in names]
    if len(texts) <= most:
        return ", ".join(texts)
    return f"{', '.join(texts[:most])} and {len(texts) - most:,} more"


def counted(count: int, noun: str) -> str:
    """`1 row`, `2,000 rows`."""
    return f"{count:,} {noun}{'' if count == 1 else 's'}"


def _suggestion(name: object, known: Sequence[Name]) -> str:
    by_spelling = {str(other).casefold(): other for other in known}
    close = difflib.get_close_matches(str(name).casefold(), by_spelling, n=1)
    if close:
        return f"Did you mean {by_spelling[close[0]]!r}?"
    return f"Choose from: {listing(known, 12)}."
