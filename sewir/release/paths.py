"""From the paths that a caller gives to a released file and its report."""

import os
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import BinaryIO

from sewir.formats.files import open_file, refuse_overwriting
from sewir.formats.registry import written_name
from sewir.release.names import Folder
from sewir.release.release import Release, Target
from sewir.release.report import Report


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
    place = outputs[0] if outputs else Folder(Path(target), inputs)
    with open_file(source) as stream:
        release = release_stream(stream, source.name, str(source), place)
    if report:
        report.add(str(source), release)
        report.write()
    return release
