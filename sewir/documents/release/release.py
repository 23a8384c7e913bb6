"""Releases one file, from a path or from a stream. Every interface that writes a file starts here."""

import os
from contextlib import nullcontext
from pathlib import Path

from sewir.documents.formats import kinds
from sewir.documents.formats.registry import written_name
from sewir.documents.release.outcome import InputFile, Release
from sewir.documents.release.releaser import Releaser
from sewir.documents.release.report import Report
from sewir.documents.release.streaming import Streamer, huge_kind
from sewir.documents.release.targets import FolderTarget, Target, names_folder
from sewir.errors import InputError
from sewir.failures import is_out_of_memory
from sewir.files import open_file, refuse_overwriting
from sewir.memory import collector_paused, return_freed_memory

_TABLE_KINDS = (kinds.CSV, kinds.EXCEL, kinds.JSON, kinds.JSONL, kinds.XML)
_MANY_SEGMENTS = 10_000


def release_path(
    releaser: Releaser, source: Path, target: str | os.PathLike[str], *, report: Report | None = None
) -> Release:
    """Release the file at `source` to a file or a folder, and write the report.

    Neither the source nor a policy or an index is overwritten.
    """
    inputs, outputs = [source, *releaser.pipeline.files], [] if names_folder(target) else [Path(target)]
    refuse_overwriting(inputs, outputs)
    if report:
        report.keep_apart_from(inputs, outputs or [Path(target, written_name(source.name))])
        if not outputs:
            report.keep_out_of(Path(target))
    with open_file(source) as stream:
        file = InputFile(stream, source.name, str(source))
        release = release_file(releaser, file, outputs[0] if outputs else FolderTarget(Path(target), inputs))
    if report:
        report.add(str(source), release)
        report.write()
    return release


def release_file(releaser: Releaser, file: InputFile, target: Target) -> Release:
    """Read a file, anonymize it and write it to a target. A huge file goes in parts, unless a vault needs it whole."""
    try:
        if isinstance(target, Path | FolderTarget) and not releaser.vault and (kind := huge_kind(file)):
            return Streamer(releaser, file, kind).release(target)
        return _release_whole(releaser, file, target)
    except Exception as error:
        if not is_out_of_memory(error):
            raise
    # Raised out here, since the first error's traceback holds all that took the memory.
    raise InputError(f"there is not enough memory for {file.label}: split it, or run fewer jobs at once")


def search_file(releaser: Releaser, file: InputFile) -> None:
    """Read a file only to note which of the caller's values it has, and stop once it has all names of `only`."""
    kind = huge_kind(file)
    for layout in Streamer(releaser, file, kind).layouts() if kind else [releaser.read(file).layout]:
        if not releaser.given.lacks_only():
            return
        releaser.pipeline.run([layout], releaser.given)


def _release_whole(releaser: Releaser, file: InputFile, target: Target) -> Release:
    opened = releaser.read(file, target)
    is_large_table = opened.kind in _TABLE_KINDS and len(opened.source.segments) > _MANY_SEGMENTS
    with collector_paused() if is_large_table else nullcontext():
        outcome = releaser.anonymize(opened, target)
        if is_large_table:
            return_freed_memory()
        return releaser.write(opened, outcome, target)
