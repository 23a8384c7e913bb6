"""Writes a released file anew with its originals put back."""

from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import NamedTuple

from sewir.documents.formats import kinds
from sewir.documents.formats.libreoffice import Converted
from sewir.documents.formats.registry import kind_named, kind_of, open_inner, read_as
from sewir.documents.formats.source import ReadOptions, Source
from sewir.documents.formats.text import TextFile
from sewir.documents.release.outcome import InputFile
from sewir.documents.release.plain_text import plain_text
from sewir.documents.release.releaser import Releaser
from sewir.errors import InputError
from sewir.files import open_file, refuse_overwriting, rewindable, write_whole
from sewir.pipeline import Pipeline
from sewir.structure.layout import Layout
from sewir.values import Restoration
from sewir.vault.restore import RestoredLayout, Restorer
from sewir.vault.vault import Vault

PAINTED = (kinds.PDF, kinds.PNG, kinds.JPEG, kinds.TIFF)
"""The formats whose outputs are pictures with the hidden words painted over."""

_WITH_TREES = (kinds.JSON, kinds.JSONL, kinds.XML, kinds.MAIL, kinds.HTML)
_OWNER_ONLY = 0o600


class RestoredFile(NamedTuple):
    """A released file that has been read, with the changes that put its originals back."""

    source: Source
    layout: Layout
    restored: RestoredLayout

    def text(self) -> str:
        """Return the restored file as plain text."""
        is_plain = isinstance(self.source, TextFile)
        return self.restored.restoration.text if is_plain else plain_text(self.layout.segments, self.restored.changes)

    def write(self, target: Path) -> None:
        """Write the restored file, which only its owner can read. A text file is saved as its original was."""
        source, saved_as = self.source, self.restored.record and self.restored.record["saved_as"]
        if isinstance(source, Converted) and kind_named(target.name) not in (source.kind, None):
            raise InputError(f"the result is {source.kind.what}: end the name of {target} in {source.kind.suffixes[0]}")
        if isinstance(source, TextFile) and saved_as:
            source = replace(source, encoding=saved_as[0], mark=bytes.fromhex(saved_as[1]))
        write_whole(target, partial(source.write, self.restored.changes), mode=_OWNER_ONLY)


def restore_path(pipeline: Pipeline, source: Path, target: Path, vault: Vault | None) -> Restoration:
    """Restore the file at `source` to `target`."""
    refuse_overwriting([source, *([vault.path] if vault and vault.path else [])], [target])
    with open_file(source) as stream:
        file = restore_file(pipeline, InputFile(stream, source.name, str(source)), vault)
        file.write(target)
    return file.restored.restoration


def restore_file(pipeline: Pipeline, file: InputFile, vault: Vault | None) -> RestoredFile:
    """Read a released file and find its originals. An early vault has its record under a flat reading of the file."""
    kind = kind_of(stream := rewindable(file.stream, file.label), file.name, file.label)
    if kind in PAINTED:
        raise InputError(
            f"{file.label} is {kind.what}, which can't be restored, since its words were painted over: "
            "keep the original, or restore the text that --to txt gives"
        )
    options = ReadOptions(file.label, open_inner, Releaser(pipeline).is_legible, pictures="keep", objects="keep")
    restorer = Restorer(pipeline.key, pipeline.router, pipeline.placeholder)

    def read(*, is_flat: bool) -> RestoredFile:
        source = read_as(kind, stream, replace(options, is_flat=is_flat))
        return RestoredFile(source, layout := Layout(source.segments), restorer.restore(layout, vault))

    try:
        by_row = read(is_flat=False)
    except InputError:
        if kind is not kinds.XML:
            raise
        return read(is_flat=True)  # what was released as text need not be well formed
    # Where all cells got one word, both readings find an early record, and only the flat one has its order.
    if not vault or kind not in _WITH_TREES or "by_row" in (by_row.restored.record or ()):
        return by_row
    flat = read(is_flat=True)
    if flat.restored.record:
        return by_row if "by_row" in flat.restored.record else flat
    is_flat_better = flat.restored.restoration.restored >= by_row.restored.restoration.restored
    return flat if kind is kinds.MAIL and is_flat_better else by_row
