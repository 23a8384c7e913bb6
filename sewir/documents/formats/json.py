"""JSON files. Outside the edits, the output is the input byte for byte."""

import re
from collections.abc import Iterable
from json import JSONDecodeError
from typing import BinaryIO

from sewir.documents.formats.markup import fields
from sewir.documents.formats.markup.contents import Contents
from sewir.documents.formats.markup.draft import Draft, DraftFile
from sewir.documents.formats.markup.excerpt import Excerpt
from sewir.documents.formats.source import ReadOptions
from sewir.documents.formats.text import read_stream
from sewir.errors import InputError
from sewir.structure import json_tree

_VALUE = re.compile(r"[^ \t\r\n]")


def read(stream: BinaryIO, options: ReadOptions) -> DraftFile:
    file = read_stream(stream, options.name)
    draft = Draft(file.text, Contents(options))
    refuse_missing(add_records(draft, [draft.whole]), options)
    return DraftFile(draft, file.encode)


def add_records(draft: Draft, records: Iterable[Excerpt]) -> set[str]:
    """Check the records that make up a draft and add them to it. Return the chosen fields that none of them has."""
    options = draft.contents.options
    chosen = () if options.depth else options.json_fields  # the choice is not meant for an attachment
    for record in records:
        _check(draft, record)
    if chosen:
        draft.contents.note("", "fields that were not chosen", "not read", check=True)
    return fields.add_json(draft, draft.whole, chosen, is_shown=True)


def refuse_missing(missing: set[str], options: ReadOptions) -> None:
    if missing:
        raise InputError(
            f"{options.name} has no field {min(missing)!r}: correct `json_fields`, which takes keys and dotted paths"
        )


def _check(draft: Draft, record: Excerpt) -> None:
    """Several values may follow one another, as many programs export them."""
    position = 0
    while value := _VALUE.search(record.text, position):
        try:
            position = json_tree.DECODER.raw_decode(record.text, value.start())[1]
        except RecursionError:
            raise fields.too_deep(draft, record, value.start()) from None
        except JSONDecodeError as error:
            name, place = draft.contents.options.name, draft.place(record, error.pos)
            cause = error.msg.removesuffix(" at").removesuffix(" starting").lower()
            raise InputError(f"{name}, {place}: this is not valid JSON ({cause}): repair that line") from None
