"""The last check on a written file of any format."""

from pathlib import Path

from sewir.errors import DetectionError, InputError
from sewir.values import Note
from sewir.verify.boxes import blacked_out
from sewir.verify.hidden import Hidden
from sewir.verify.reader.files import extracts_of


def check_file(path: Path, suffix: str, hidden: Hidden, *, has_unchosen_fields: bool = False) -> list[Note]:
    """Raises `DetectionError` at a mention of what was hidden, and gives what is only worth a look."""
    unchosen: dict[str, None] = {}
    with path.open("rb") as stream:
        try:
            for trace in hidden.traces(extracts_of(stream, suffix, "the written file")):
                if not (has_unchosen_fields and trace.extract.register == "json"):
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
