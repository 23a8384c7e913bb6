"""Writes a file anew with its originals put back."""

from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import BinaryIO, NamedTuple

from sewir.documents.formats import kinds
from sewir.documents.formats.libreoffice import Converted
from sewir.documents.formats.registry import kind_named, kind_of, open_inner, read_as
from sewir.documents.formats.source import ReadOptions, Source
from sewir.documents.formats.text import TextFile
from sewir.documents.release.plain_text import plain_text
from sewir.documents.release.releaser import Releaser
from sewir.errors import InputError
from sewir.files import open_file, refuse_overwriting, rewindable, write_whole
from sewir.structure.layout import Layout
from sewir.values import Restoration
from sewir.vault.restore import RestoredLayout, Restorer
from sewir.vault.vault import Vault

_PICTURED = (kinds.PDF, kinds.PNG, kinds.JPEG, kinds.TIFF)
_WITH_TREES = (kinds.JSON, kinds.JSONL, kinds.XML, kinds.MAIL, kinds.HTML)
_OWNER_ONLY = 0o600


class Restored(NamedTuple):
    source: Source
    layout: Layout
    undoing: RestoredLayout

    def text(self) -> str:
        is_plain = isinstance(self.source, TextFile)
        return self.undoing.restoration.text if is_plain else plain_text(self.layout.segments, self.undoing.changes)

    def write(self, target: Path) -> None:
        """A text file is saved as its original was. Only its owner can read what now holds the real names."""
        source, saved_as = self.source, self.undoing.record and self.undoing.record["saved_as"]
        if isinstance(source, Converted) and kind_named(target.name) not in (source.kind, None):
            raise InputError(f"the result is {source.kind.what}: end the name of {target} in {source.kind.suffixes[0]}")
        if isinstance(source, TextFile) and saved_as:
            source = replace(source, encoding=saved_as[0], mark=bytes.fromhex(saved_as[1]))
        write_whole(target, partial(source.write, self.undoing.changes), lambda draft: None, _OWNER_ONLY)


def restore_stream(
    restorer: Restorer, releaser: Releaser, stream: BinaryIO, file_name: str, name: str, vault: Vault | None
) -> Restored:
    """Read an output and find its originals. An early vault has its record under a flat reading."""
    kind = kind_of(stream := rewindable(stream, name), file_name, name)
    if kind in _PICTURED:
        raise InputError(
            f"{name} is {kind.what}, which can't be restored, since its words were painted over: "
            "keep the original, or restore the text that --to txt gives"
        )
    reading = ReadOptions(name, open_inner, releaser.is_legible, pictures="keep", objects="keep")

    def restored(*, is_flat: bool) -> Restored:
        source = read_as(kind, stream, replace(reading, is_flat=is_flat))
        return Restored(source, layout := Layout(source.segments), restorer.restore(layout, vault))

    try:
        by_row = restored(is_flat=False)
    except InputError:
        if kind is not kinds.XML:
            raise
        return restored(is_flat=True)  # what was released as text need not be well formed
    # Where all cells got one word, both readings find an early record, and only the flat one has its order.
    if not vault or kind not in _WITH_TREES or "by_row" in (by_row.undoing.record or ()):
        return by_row
    flat = restored(is_flat=True)
    if flat.undoing.record:
        return by_row if "by_row" in flat.undoing.record else flat
    return max(flat, by_row, key=lambda one: one.undoing.restoration.restored) if kind is kinds.MAIL else by_row


def restore_path(
    restorer: Restorer, releaser: Releaser, source: Path, target: Path, vault: Vault | None
) -> Restoration:
    refuse_overwriting([source, *([vault.path] if vault and vault.path else [])], [target])
    with open_file(source) as stream:
        restored = restore_stream(restorer, releaser, stream, source.name, str(source), vault)
        restored.write(target)
    return restored.undoing.restoration
