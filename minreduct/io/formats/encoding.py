"""Turning a text file's bytes into UTF-8."""

import codecs
import io
from typing import TextIO

from minreduct.errors import MinreductError

_SAMPLE = 200_000
"""As many bytes as chardet looks at by default."""


def as_utf8(data: bytes, encoding: str | None) -> tuple[bytes, list[str]]:
    """The text without a byte order mark, and a note if another encoding had to be guessed."""
    notes = []
    marked = data.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE))
    if encoding is None and (encoding := _other_encoding(data)) and not marked:
        notes.append(f"The encoding is taken to be {encoding}. If letters look wrong, name it.")
    try:
        data = data.decode(encoding).encode(errors="replace") if encoding else data
    except (UnicodeError, LookupError, TypeError) as error:
        raise MinreductError(
            f"The file can't be read as text ({error}). Name its encoding."
        ) from None
    if b"\0" in data:
        raise MinreductError("The file is not text. Save it as CSV, or name its encoding.")
    data = data.removeprefix(codecs.BOM_UTF8)
    if not data or data.isspace():
        raise MinreductError("The file is empty.")
    return data, notes


def lines_of(data: bytes) -> TextIO:
    """Each line ends in a line feed, however it did in the file."""
    return io.TextIOWrapper(io.BytesIO(data), "utf-8")


def _other_encoding(data: bytes) -> str | None:
    start = 0
    if b"\0" not in data[:_SAMPLE]:  # which UTF-16 has, and UTF-8 allows
        try:
            if not data.isascii():
                data.decode()
            return None
        except UnicodeDecodeError as error:
            start = 0 if error.start < _SAMPLE // 2 else error.start - 1
    import chardet

    era = chardet.EncodingEra.MODERN_WEB
    encoding = chardet.detect(data[start : start + _SAMPLE], encoding_era=era)["encoding"]
    if encoding is None:
        raise MinreductError(
            "The file is not text, nor in a known format. Save it as CSV, or name its encoding."
        )
    return encoding
