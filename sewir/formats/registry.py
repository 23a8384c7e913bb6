"""Tells which format a file has, and hands it to that format's module."""

import io
from dataclasses import replace
from importlib import import_module
from pathlib import PurePath
from typing import BinaryIO

from sewir.errors import InputError
from sewir.formats.source import Reading, Source

_DEEPEST = 5  # files inside files
_MODULES = {
    "word": ".docx",
    "excel": ".xlsx",
    "pdf": ".pdf",
    "image": ".png .jpg .jpeg .tif .tiff",
    "csv": ".csv .tsv",
    "html": ".html .htm",
    "markdown": ".md .markdown",
    "mail": ".eml",
    "json": ".json",
    "jsonl": ".jsonl .ndjson",
}
_BY_SUFFIX = {suffix: module for module, suffixes in _MODULES.items() for suffix in suffixes.split()}


def format_of(stream: BinaryIO, file_name: str, name: str) -> str:
    return _BY_SUFFIX.get(PurePath(file_name).suffix.lower(), "text")


def open_source(stream: BinaryIO, file_name: str, reading: Reading) -> Source:
    """`stream` must be seekable. A format's libraries are imported when it is first met."""
    source: Source = import_module(f"sewir.formats.{format_of(stream, file_name, reading.name)}").read(stream, reading)
    return source


def open_inner(data: bytes, file_name: str, outer: Reading) -> Source:
    if outer.depth >= _DEEPEST:
        raise InputError(f"{outer.name} has files inside files more than {_DEEPEST} deep")
    name = outer.name if outer.depth else f"a file inside {outer.name}"
    return open_source(io.BytesIO(data), file_name, replace(outer, name=name, depth=outer.depth + 1))
