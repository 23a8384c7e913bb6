"""The two checks that a file must pass before it gets its name: on the result's text, and on the written bytes."""

from collections.abc import Sequence
from itertools import chain
from typing import BinaryIO

from sewir.documents.verify.black_boxes import blacked_out
from sewir.documents.verify.reader.extract import Extract
from sewir.documents.verify.reader.files import extracts_of
from sewir.documents.verify.survivors import SurvivorSearch
from sewir.errors import DetectionError, InputError
from sewir.structure.layout import Layout, Segment
from sewir.values import Note


def check_result(layout: Layout, search: SurvivorSearch) -> None:
    """Raise `DetectionError` if the result for a layout still has a full name or a contact detail that it hides."""
    for offset, edit in search.in_result():
        place = layout.place_at(offset)
        raise DetectionError(f"a hidden {edit.type} still stands in {place}, so the result was not kept")


def check_file(
    stream: BinaryIO, suffix: str, search: SurvivorSearch, chosen: Sequence[Segment] | None = None
) -> list[Note]:
    """Read a written file back, and raise `DetectionError` if it mentions a hidden value.

    Return notes on what is only worth a look. `chosen` has the written values of the JSON fields that a policy
    chose; the other fields stay on purpose.
    """
    unchosen_types: dict[str, None] = {}
    fields = (Extract(segment.text, segment.place) for segment in chosen or ())
    try:
        for survivor in search.in_extracts(chain(fields, extracts_of(stream, suffix, "the written file"))):
            if chosen is None or survivor.extract.kind != "json":
                where = f" ({survivor.extract.place})" if survivor.extract.place else ""
                raise DetectionError(
                    f"a hidden {survivor.edit.type} still stands in the written file{where}, so it was not kept: "
                    "remove it there, or release the text alone with --to txt"
                )
            unchosen_types[survivor.edit.type] = None
    except InputError as error:
        raise DetectionError(f"{error}, so it was not kept") from None
    boxes = dict.fromkeys(box.place for box in blacked_out(stream, suffix) if not search.is_replacement(box.text))
    return [
        *(Note("", f"hidden {kind} in a field that was not chosen", "kept", check=True) for kind in unchosen_types),
        *(Note(place, "black text on black, which anyone can copy", "kept", check=True) for place in boxes),
    ]
