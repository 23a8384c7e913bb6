"""The last check on a written file of any format."""

from collections.abc import Sequence
from itertools import chain
from typing import BinaryIO

from sewir.documents.verify.boxes import blacked_out
from sewir.documents.verify.hidden import Hidden
from sewir.documents.verify.reader.extract import Extract
from sewir.documents.verify.reader.files import extracts_of
from sewir.errors import DetectionError, InputError
from sewir.structure.layout import Segment
from sewir.values import Note


def check_file(stream: BinaryIO, suffix: str, hidden: Hidden, chosen: Sequence[Segment] | None = None) -> list[Note]:
    """Raises `DetectionError` at a mention of what was hidden, and gives what is only worth a look.

    `chosen` has the written values of the JSON fields that a policy chose. The other fields stay on purpose.
    """
    unchosen: dict[str, None] = {}
    fields = (Extract(one.text, one.place) for one in chosen or ())
    try:
        for trace in hidden.traces(chain(fields, extracts_of(stream, suffix, "the written file"))):
            if chosen is None or trace.extract.register != "json":
                where = f" ({trace.extract.place})" if trace.extract.place else ""
                raise DetectionError(
                    f"a hidden {trace.edit.type} still stands in the written file{where}, so it was not kept: "
                    "remove it there, or release the text alone with --to txt"
                )
            unchosen[trace.edit.type] = None
    except InputError as error:
        raise DetectionError(f"{error}, so it was not kept") from None
    boxes = dict.fromkeys(one.place for one in blacked_out(stream, suffix) if not hidden.is_replacement(one.text))
    return [
        *(Note("", f"hidden {kind} in a field that was not chosen", "kept", check=True) for kind in unchosen),
        *(Note(place, "black text on black, which anyone can copy", "kept", check=True) for place in boxes),
    ]
