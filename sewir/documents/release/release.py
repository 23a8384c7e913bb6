"""From the paths that a caller gives to a released file and its report."""

import os
from collections.abc import Callable, Sequence
from functools import partial
from pathlib import Path
from typing import BinaryIO

from sewir.documents.formats.registry import written_name
from sewir.documents.release.outcome import outcome_of, outcome_of_part
from sewir.documents.release.releaser import Release, Releaser, Target
from sewir.documents.release.report import Report
from sewir.documents.release.streaming import Streamer, huge_kind
from sewir.documents.release.targets import FolderTarget
from sewir.errors import InputError
from sewir.failures import is_out_of_memory
from sewir.files import open_file, refuse_overwriting
from sewir.link.given import GivenValues
from sewir.pipeline import Pipeline
from sewir.vault.vault import Vault


def names_folder(target: str | os.PathLike[str]) -> bool:
    return os.path.isdir(target) or os.fspath(target).endswith(("/", os.sep))  # noqa: PTH112


def release_path(
    release_stream: Callable[[BinaryIO, str, str, Target], Release],
    inputs: Sequence[Path],
    target: str | os.PathLike[str],
    report: Report | None = None,
) -> Release:
    """Releases the first of the `inputs`, and overwrites none of them."""
    source, outputs = inputs[0], [] if names_folder(target) else [Path(target)]
    refuse_overwriting(inputs, outputs)
    if report:
        report.keep_apart_from(inputs, outputs or [Path(target, written_name(source.name))])
        if not outputs:
            report.keep_out_of(Path(target))
    place = outputs[0] if outputs else FolderTarget(Path(target), inputs)
    with open_file(source) as stream:
        release = release_stream(stream, source.name, str(source), place)
    if report:
        report.add(str(source), release)
        report.write()
    return release


def release_stream(
    pipeline: Pipeline,
    stream: BinaryIO,
    file_name: str,
    name: str,
    target: Target,
    given: GivenValues,
    vault: Vault | None,
    to: str | None,
) -> Release:
    """Anonymize an open file into a target. A huge file goes in parts, unless a vault needs it whole."""
    releaser = Releaser(pipeline)
    try:
        if isinstance(target, Path | FolderTarget) and not vault and (kind := huge_kind(stream, file_name, name)):
            anonymize_part = partial(outcome_of_part, pipeline, given)
            return Streamer(releaser, stream, kind, name, anonymize_part).release(file_name, target, to)
        file = releaser.open(stream, file_name, name, target, to)
        return releaser.release(file, target, partial(outcome_of, pipeline, given, vault), to)
    except Exception as error:
        if not is_out_of_memory(error):
            raise
    # Raised out here, since the first error's traceback holds all that took the memory.
    raise InputError(f"there is not enough memory for {name}: split it, or run fewer jobs at once")
