"""Whole columns of text read at once, by Arrow.

Each reader takes the usual spellings only, and gives None for a column that has any other. The
rules of `cells` then decide, a cell at a time; where both give an answer, it is the same.
"""

from collections.abc import Collection
from contextlib import suppress
from typing import Any

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from numpy.typing import NDArray

from minreduct.table.parsing import cells

Texts = Any
"""An Arrow array of strings, whole or in chunks."""

_OTHER_DECIMAL = bytes.maketrans(b".,", b",.")
_WORDS = {
    *(spell(word) for word in cells.MISSING_WORDS for spell in (str.lower, str.upper, str.title)),
    "NaN",
    "NaT",
}


def is_texts(raw: Any) -> bool:
    return isinstance(raw, pa.Array | pa.ChunkedArray)


def measures(
    texts: Texts, missing: Collection[str], decimal: str | None
) -> tuple[NDArray[Any], str] | None:
    """A number, a time or a `(lo, hi)` row for each text, NaN if it is missing; and their unit."""
    absent = {"", *missing, *_WORDS}
    starts = texts[:40].drop_null().to_pylist()
    known = [text for text in map(cells.tidy, starts) if text not in absent]
    first = known[0] if known else "0"
    decimal = decimal or ("," if cells.decimal_marks(known) == {","} else ".")
    unit = cells.unit_of(first)

    def read(texts: Texts) -> NDArray[Any] | None:
        if cells.DATE.match(first):
            return times(texts)
        if first[0] == "[":
            return _intervals(texts, cells.interval_separator(first), decimal)
        return _numbers(_within(texts, "", unit), decimal)

    if not _has_shape(first) and cells.number(first, decimal) is None:
        return None
    # Most columns need no cleaning. But a mark such as 9999-12-31 would pass for a value.
    clean = known == starts and not any(map(_has_shape, missing))
    values = read(texts) if clean else None
    if values is None:
        texts = pc.ascii_trim_whitespace(texts)
        texts = pc.if_else(pc.is_in(texts, pa.array(absent, texts.type)), None, texts)
        values = read(texts) if texts.null_count < len(texts) else None
    return None if values is None else (values, unit)


def _has_shape(text: str) -> bool:
    """Whether a text looks like a date, an interval or a number with a unit."""
    return bool(cells.DATE.match(text) or text[:1] == "[" or cells.unit_of(text))


def times(texts: Texts) -> NDArray[np.datetime64] | None:
    """ISO 8601 dates and times: all with a zone, which gives UTC, or all without."""
    for precision in "us", "ns":
        for zone in None, "UTC":
            with suppress(pa.ArrowInvalid):
                kind = pa.timestamp(precision, zone)
                texts[:40].cast(kind)  # a cast that fails is slow, so try a few first
                return texts.cast(kind).to_numpy(zero_copy_only=False)
    return None


def are_words(texts: Texts, missing: Collection[str]) -> bool:
    """Whether all are labels as they stand, as the names of rows mostly are."""
    plain = pc.match_substring_regex(texts, r"^[A-Za-z](?:[ -~]*[!-~])?$")
    absent = pc.is_in(texts, pa.array(missing, texts.type))
    return bool(pc.all(pc.and_not(plain, absent)).as_py())


def any_padded(texts: Texts) -> bool:
    """Whether some text is a code such as `007`."""
    starts = texts.filter(pc.starts_with(texts, "0")).unique()
    return bool(pc.any(pc.match_substring_regex(starts, r"^0\d+$")).as_py())


def _numbers(texts: Texts | None, decimal: str) -> NDArray[Any] | None:
    if texts is None:
        return None
    texts = _with_points(texts) if decimal == "," else texts
    try:
        floats = texts.cast(pa.float64()).to_numpy(zero_copy_only=False)
        large = np.flatnonzero(np.abs(floats) >= cells.EXACT_FLOATS)
        if not len(large) or pc.all(pc.match_substring_regex(texts.take(large), "[eE]")).as_py():
            return floats
        return None if texts.null_count else texts.cast(pa.int64()).to_numpy(zero_copy_only=False)
    except pa.ArrowInvalid:
        return None


def _intervals(texts: Texts, separator: str, decimal: str) -> NDArray[Any] | None:
    if (insides := _within(texts.drop_null(), "[", "]")) is None:
        return None
    pairs = pc.split_pattern(insides, separator)
    if not pc.all(pc.equal(pc.list_value_length(pairs), 2)).as_py():
        return None
    halves = pc.list_flatten(pairs)
    ends = _numbers(pc.ascii_trim_whitespace(halves) if separator == ";" else halves, decimal)
    if ends is None or np.isnan(ends).any():
        return None
    if not texts.null_count:
        return ends.reshape(-1, 2)
    rows = np.full((len(texts), 2), np.nan)
    rows[texts.is_valid().to_numpy(zero_copy_only=False)] = ends.reshape(-1, 2)
    return rows


def _within(texts: Texts, before: str, after: str) -> Texts | None:
    """What stands between the two, if every text has them."""
    if not after:
        return texts
    if not pc.all(pc.and_(pc.starts_with(texts, before), pc.ends_with(texts, after))).as_py():
        return None
    binary = pa.binary() if texts.type == pa.string() else pa.large_binary()
    octets = pc.binary_slice(texts.cast(binary), len(before), -len(after.encode()))
    return octets.cast(texts.type, safe=False)  # whole characters were cut off


def _with_points(texts: Texts) -> Texts:
    """Points and commas swapped, so that a point between thousands is no number to Arrow."""
    if isinstance(texts, pa.ChunkedArray):
        return pa.chunked_array(map(_with_points, texts.chunks), texts.type)
    validity, offsets, octets = texts.buffers()
    swapped = pa.py_buffer(octets.to_pybytes().translate(_OTHER_DECIMAL))
    return pa.Array.from_buffers(
        texts.type, len(texts), [validity, offsets, swapped], offset=texts.offset
    )
