"""sewir anonymize, for files that are named one by one, and for standard input."""

import os
import sys
from collections import Counter
from pathlib import Path

from sewir.cli.options import (
    STDIN,
    complain,
    name_of,
    stream_of,
    tell,
    tell_notes,
)
from sewir.cli.summary import tell_unmatched
from sewir.documents.formats.registry import written_name
from sewir.documents.release.mapping import Mapping
from sewir.documents.release.names import Folder
from sewir.documents.release.paths import names_folder, release_stream
from sewir.documents.release.release import Release, as_utf8
from sewir.documents.release.report import Report
from sewir.errors import InputError, SewirError, VaultError
from sewir.files import refuse_overwriting
from sewir.link.given import ValueId
from sewir.pipeline import Pipeline
from sewir.values import Anonymity
from sewir.vault.vault import writable_vault


def anonymize_files(
    pipeline: Pipeline,
    sources: list[Path],
    output: str | None,
    to: str | None,
    given: tuple[list[str], list[str], str | None],
    vault: Path | None,
    settings: list[Path],
    report: Report | None,
    mapping: Mapping | None,
) -> bool:
    """One after another, in this process. Tells whether every file was released."""
    paths = [*sources, *settings]
    read, target = [0 if path == STDIN else path for path in paths], _target(sources, output, paths)
    if isinstance(target, Folder):
        named = [target.path / written_name(one.name) for one in sources]
        refuse_overwriting(
            read, [] if to else [target.path / one.name for one in sources if written_name(one.name) == one.name]
        )
    else:
        refuse_overwriting(read, named := [target] if target else [])
    options = (
        pipeline.given(*given).watched(matched := set[ValueId]()),
        writable_vault(vault, pipeline.key, [*paths, *named, *(record.path for record in (report, mapping) if record)]),
        to,
    )
    if report:
        report.keep_apart_from(read, named)
        if isinstance(target, Folder):
            report.keep_out_of(target.path)
    if mapping:
        if not isinstance(target, Folder):
            raise InputError("--mapping needs a folder as -o")
        mapping.keep_apart_from(read, target.path)
    failed = False
    for number, source in enumerate(sources):
        try:
            with stream_of(source) as (stream, file_name):
                release = release_stream(pipeline, stream, file_name, name_of(source), target, *options)
        except VaultError:
            raise
        except SewirError as error:
            complain(error, source)
            failed = True
            if report:
                report.add_refusal(name_of(source), error, *named[number : number + 1])
            continue
        if not release.path:
            # As bytes, so that Windows adds no carriage returns.
            sys.stdout.buffer.write(b"\n" * bool(number) + as_utf8(release.text or ""))
            sys.stdout.buffer.flush()
        _tell_about(release, name_of(source))
        if report:
            report.add(name_of(source), release)
        if mapping and release.path:
            mapping.add(str(source.absolute()), str(release.path.absolute()))
    tell_unmatched(*given[:2], matched, pipeline.router)
    return not failed


def _tell_about(release: Release, source: str) -> None:
    result = release.result
    if release.path:
        tell(release.path, "", f"{release.tally.mentions.total()} hidden")
    tell_notes(source, result.notes)
    for flag in result.flags:
        tell(source, release.layout.place_at(flag.start), f"check this ({flag.reason})")
    if result.anonymity:
        tell(release.path or source, "", _claim(result.anonymity))


def _claim(anonymity: Anonymity) -> str:
    index = f"the index {anonymity.index} ({anonymity.persons:,} persons, digest {anonymity.digest})"
    if anonymity.k is None:
        return f"no k is claimed: the subject is not in {index}"
    if anonymity.k < anonymity.wanted:
        return f"k = {anonymity.k} only, not {anonymity.wanted}, because of what must be kept, against {index}"
    return f"k = {anonymity.k} against {index}"


def _target(sources: list[Path], output: str | None, inputs: list[Path]) -> Path | Folder | None:
    if output is None or output == "-":
        return None
    if len(sources) == 1 and not names_folder(output):
        return Path(output)
    if STDIN in sources:
        raise InputError("standard input has no name to go by in a folder: give -o a file")
    if os.path.isfile(output):  # noqa: PTH113
        raise InputError(f"{output} is a file, and several inputs need a folder")
    name, count = Counter(source.name.casefold() for source in sources).most_common(1)[0]
    if count > 1:
        raise InputError(f"{count} inputs are named {name}, and one would overwrite another in {output}")
    return Folder(Path(output), inputs)
