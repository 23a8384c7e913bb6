"""Reads JSON Lines, which has one record a line."""

import re
from typing import BinaryIO

from sewir.documents.formats.json import add_records, refuse_missing
from sewir.documents.formats.markup.document import FileContents, MarkupFile, MarkupText
from sewir.documents.formats.source import ReadOptions
from sewir.encoding import DecodedText, decode_stream
from sewir.errors import InputError

_LINE = re.compile(r"[^\r\n]+")
_OPEN_LINE = re.compile(r"\s*[\[{]+[ \t]*[\r\n]")


def read(stream: BinaryIO, options: ReadOptions) -> MarkupFile:
    """Read a JSON Lines file."""
    file = decode_stream(stream, options.name)
    if _OPEN_LINE.match(file.text):
        raise InputError(f"{options.name} has a record of several lines: rename it to .json")
    source, missing = read_block(file, options)
    refuse_missing(missing, options)
    return source


def read_block(lines: DecodedText, options: ReadOptions, first_line: int = 1) -> tuple[MarkupFile, set[str]]:
    """Read some whole lines of a file. Also return the chosen fields that they lack, which other lines may have."""
    markup = MarkupText(lines.text, FileContents(options), first_line=first_line)
    missing = add_records(markup, (markup.whole.part(*line.span()) for line in _LINE.finditer(lines.text)))
    return MarkupFile(markup, lines.encode), missing
