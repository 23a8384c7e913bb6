"""Tells which format a file has, and hands it to that format's module."""

import io
from dataclasses import replace
from importlib import import_module
from pathlib import PurePath
from typing import BinaryIO

from sewir.documents.formats import kinds
from sewir.documents.formats.kinds import Kind
from sewir.documents.formats.libreoffice import Converted, converted
from sewir.documents.formats.source import ReadOptions, Source
from sewir.errors import InputError

MOST_BYTES = 2 << 30
STREAMED = (kinds.TEXT, kinds.JSONL, kinds.CSV)
"""The kinds that can be read in parts, and so may be larger than `MOST_BYTES`."""
_DEEPEST = 5  # files inside files


def kind_named(file_name: str) -> Kind | None:
    """Return the kind that a file's suffix stands for, if it is a known one."""
    return kinds.BY_SUFFIX.get(PurePath(file_name).suffix.lower())


def written_name(file_name: str) -> str:
    """Return the name with the suffix that a file so named is written with: a.docx for a.doc."""
    kind = kind_named(file_name)
    return PurePath(file_name).stem + kind.written.suffixes[0] if kind and kind.filter else file_name


def kind_of(stream: BinaryIO, file_name: str, name: str, *, is_inner: bool = False) -> Kind:
    """Return a file's kind, or raise an `InputError` if it can't be read or its name and its content disagree.

    `name` is what errors call the file. Nobody can rename a file inside another, so there the content decides.
    """
    named, size = kind_named(file_name), stream.seek(0, io.SEEK_END)
    if size > MOST_BYTES and named not in STREAMED:
        raise InputError(f"{name} is larger than {MOST_BYTES >> 30} GB: split it")
    if not size and not is_inner and named not in (None, kinds.TEXT):
        raise InputError(f"{name} is empty: save or download it again")
    found = _kind_by_content(stream, named) if size else kinds.TEXT
    stream.seek(0)
    if not found.module:
        raise InputError(f"{name} is {found.what}, which can't be read: {found.advice}")
    if named is None or named.module == found.module or (is_inner and found is not kinds.TEXT) or not size:
        return found
    if found is kinds.TEXT:
        raise InputError(
            f"{name} is named as {named.what} but is none: if it is damaged, get a whole copy; "
            "if it is plain text, rename it to .txt"
        )
    raise InputError(f"{name} is {found.what}, though named as {named.what}: rename it to {found.suffixes[0]}")


def _kind_by_content(stream: BinaryIO, named: Kind | None) -> Kind:
    if found := kinds.binary_kind(stream):
        return found
    if named is kinds.PDF and kinds.has_late_pdf_header(stream):
        return named
    if named is kinds.XML:  # an office document or a page may be saved under this name
        return named if (found := kinds.textual_kind(stream)) in (kinds.TEXT, kinds.HTML) else found
    if named and named in kinds.TEXTUAL:
        # Read as text, a mail's encoded body would pass unseen.
        return kinds.MAIL if kinds.is_encoded_mail(stream) else named
    return kinds.textual_kind(stream)


def read_as(kind: Kind, stream: BinaryIO, options: ReadOptions) -> Source:
    """Read a seekable stream as a file of some kind. A format's libraries are imported when it is first met."""
    stream.seek(0)
    if kind.filter:
        return read_converted(kind, converted(kind, stream, options), options)
    source: Source = import_module(f"sewir.documents.formats.{kind_read(kind, options).module}").read(stream, options)
    return source


def kind_read(kind: Kind, options: ReadOptions) -> Kind:
    """Return the kind that a file of this kind is read as under some options."""
    return kinds.TEXT if options.is_flat and kind is kinds.XML else kind


def read_converted(kind: Kind, stream: BinaryIO, options: ReadOptions) -> Source:
    """Read what LibreOffice has made of a file of this kind."""
    return Converted(kind, stream, read_as(kind.written, stream, options))


def open_source(stream: BinaryIO, file_name: str, options: ReadOptions) -> Source:
    """Tell a file's kind and read it."""
    return read_as(kind_of(stream, file_name, options.name, is_inner=options.depth > 0), stream, options)


def open_inner(data: bytes, file_name: str, outer: ReadOptions) -> Source:
    """Read a file inside another, such as an attachment, with the outer file's options."""
    if outer.depth >= _DEEPEST:
        raise InputError(f"{outer.name} has files inside files more than {_DEEPEST} deep")
    name = outer.name if outer.depth else f"a file inside {outer.name}"
    return open_source(io.BytesIO(data), file_name, replace(outer, name=name, depth=outer.depth + 1))
