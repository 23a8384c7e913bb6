"""Writes a file anew, in its own format or as text, and names it once it has passed its check."""

import hashlib
import io
from collections.abc import Callable, Iterable
from copy import copy
from dataclasses import dataclass, field, replace
from functools import cache, partial
from pathlib import Path
from typing import BinaryIO

from sewir.documents.formats import kinds
from sewir.documents.formats.kinds import Kind
from sewir.documents.formats.libreoffice import Converted
from sewir.documents.formats.registry import kind_named, kind_of, open_inner, read_as
from sewir.documents.formats.source import ReadOptions, Source
from sewir.documents.formats.text import TextFile
from sewir.documents.release.file_names import BOUNDARY, FileName, changes_in_name
from sewir.documents.release.outcome import Anonymize, EditCounts, Outcome, up_to
from sewir.documents.release.plain_text import plain_text
from sewir.documents.release.targets import FolderTarget, MemoryTarget, digest_of, write_output
from sewir.documents.verify.check import check_file, check_text
from sewir.documents.verify.survivors import SurvivorSearch
from sewir.encoding import decode
from sewir.errors import ConfigurationError, DetectionError, InputError
from sewir.files import rewindable
from sewir.pipeline import Pipeline
from sewir.structure.changes import Change, Changes, changes_of
from sewir.structure.layout import Layout
from sewir.values import Edit, Note, Result

TXT = "txt"
RENAMED = "file name"
NAME_KEPT = Note("", "hidden value in the output's name", "kept", check=True)
Target = Path | FolderTarget | MemoryTarget | None
"""None for a text that the caller prints."""


@dataclass(frozen=True, slots=True, repr=False)
class OpenedFile:
    source: Source
    kind: Kind
    stream: BinaryIO
    file_name: str
    """Empty for standard input."""
    digest: str

    @property
    def as_read(self) -> BinaryIO:
        """The file that was read: the input, or what LibreOffice has made of it."""
        return self.source.stream if isinstance(self.source, Converted) else self.stream


@dataclass(frozen=True, slots=True)
class Release:
    result: Result
    """With the layout's offsets."""
    layout: Layout
    kind: Kind
    """The input's."""
    input_digest: str
    output_digest: str
    path: Path | None = field(repr=False)
    public_name: str
    """The output's name, less any hidden value that the caller put into it."""
    text: str | None = field(repr=False)
    """The output, if it is plain text."""
    tally: EditCounts
    mentions_in: Callable[[FileName], list[Edit]] = field(repr=False)
    """Finds what the file hides in a name, such as its folder's."""


class Releaser:
    def __init__(self, pipeline: Pipeline) -> None:
        self.policy, self.router = pipeline.policy, pipeline.router

    def open(
        self, stream: BinaryIO, file_name: str, name: str, target: Target = None, to: str | None = None
    ) -> OpenedFile:
        """`name` is what errors call the file. A `target` that does not fit it is refused before the reading."""
        stream = rewindable(stream, name)
        kind = kind_of(stream, file_name, name)
        is_text_wanted(kind, file_name, target, to)
        digest = digest_of(stream)
        return OpenedFile(read_as(kind, stream, self.reading(name)), kind, stream, file_name, digest)

    def release(self, file: OpenedFile, target: Target, anonymize: Anonymize, to: str | None = None) -> Release:
        as_text, layout = is_text_wanted(file.kind, file.file_name, target, to), Layout(file.source.segments)
        name = name_for(file.file_name, target)
        (result, left, commit), in_name = self._outcome(file, layout, name, target, anonymize)
        check_text(layout.text, result, left, self.router, layout.place_at)
        hidden = cache(partial(SurvivorSearch, layout.text, result, left, self.router))

        def mentions_in(name: FileName) -> list[Edit]:
            mentions = name.mentions_of(hidden()) if name.may_mention(self.router) else []
            months = name.months_as_persons(layout.text, result.edits, self.router)
            return mentions + [one for one in months if not any(at.start <= one.start < at.end for at in mentions)]

        changes, source, tally = changes_of(layout, result), file.source, EditCounts().add(result.edits)
        text = (
            result.text if isinstance(source, TextFile) else plain_text(layout.segments, changes) if as_text else None
        )
        if target is None:
            if file.kind is kinds.XML and not to:  # its values say little without their tags
                text = self._as_xml(source, changes, hidden)
            commit(source)
            digest = hashlib.sha256(as_utf8(text or "")).hexdigest()
            result = replace(result, notes=tuple(source.notes))
            return Release(result, layout, file.kind, file.digest, digest, None, "", text, tally, mentions_in)

        in_name = name.with_edits(in_name, mentions_in(name))
        path, public_name, notes = named(file.kind, file.file_name, target, in_name, as_text=as_text)
        digests = []

        def write(stream: BinaryIO) -> None:
            if text is None or isinstance(source, TextFile):
                source.write(changes, stream)
            else:
                stream.write(as_utf8(text))

        def check(stream: BinaryIO) -> None:
            charset = source.encoding if isinstance(source, TextFile) else None
            notes.extend(self._check(stream, file.kind.written, text, hidden, charset))
            digests.append(digest_of(stream))
            commit(source)

        def check_on_disk(draft: Path) -> None:
            with draft.open("rb") as stream:
                check(stream)

        if isinstance(target, MemoryTarget):
            target.write(write, check)
        else:
            write_output(path, write, check_on_disk, is_named=isinstance(target, Path))
        result = replace(result, notes=(*source.notes, *notes))
        return Release(result, layout, file.kind, file.digest, digests[0], path, public_name, text, tally, mentions_in)

    def is_legible(self, text: str) -> bool:
        try:
            return not self.router.route(text).noise
        except InputError:
            return False

    def with_fields(self, json_fields: Iterable[str]) -> "Releaser":
        releaser = copy(self)
        releaser.policy = self.policy.model_copy(update={"json_fields": tuple(json_fields)})
        return releaser

    def reading(self, name: str) -> ReadOptions:
        options = self.policy.pictures, self.policy.objects, self.policy.poor_scans, self.policy.json_fields
        packs = tuple(self.router.packs)
        return ReadOptions(name, open_inner, self.is_legible, *options, self.policy.unread_ink, self._label_for, packs)

    def _label_for(self, text: str) -> str:
        """The word for anything hidden, from the pack whose script has most of the text."""
        return max(self.router.packs, key=lambda pack: len(pack.letter.findall(text))).substitutions.other

    def _outcome(
        self, file: OpenedFile, layout: Layout, name: FileName, target: Target, anonymize: Anonymize
    ) -> tuple[Outcome, list[Change]]:
        """The document's, and what goes from the output's name. Plain text gives what it gives as a string."""
        own = FileName(file.file_name)
        is_own = name.stem == own.stem
        is_joined = file.kind is not kinds.TEXT and bool(layout.segments) and own.may_tell(self.router)
        in_name = []
        if target and not (is_own and is_joined) and name.may_tell(self.router):
            in_name = name.changes_beside(layout, anonymize, self.router)
        if not is_joined:
            return anonymize(layout), in_name
        outcome = anonymize(whole := Layout([*layout.segments, BOUNDARY, own.segment]))
        in_name = changes_in_name(own, whole, outcome.result, self.router) if is_own else in_name
        return up_to(len(layout.text), outcome), in_name

    def _as_xml(self, source: Source, changes: Changes, hidden: Callable[[], SurvivorSearch]) -> str:
        from sewir.documents.formats.xml import as_printed  # a format is imported when it is first met

        source.write(changes, stream := io.BytesIO())
        self._check(stream, kinds.XML, None, hidden)
        return as_printed(stream.getvalue())

    def _check(
        self,
        draft: BinaryIO,
        kind: Kind,
        text: str | None,
        hidden: Callable[[], SurvivorSearch],
        charset: str | None = None,
    ) -> list[Note]:
        if text is None:
            chosen = None
            if self.policy.json_fields and kind in (kinds.JSON, kinds.JSONL):
                chosen = read_as(kind, draft, self.reading("the written file")).segments
            return check_file(draft, kind.suffixes[0], hidden(), chosen)
        written = draft.read()
        if kind is kinds.TEXT:
            written = as_utf8(decode(written, "the written file", charset).text)
        if written != as_utf8(text):
            raise DetectionError("the written file does not read back as the result, so it was not kept")
        return []


def as_utf8(text: str) -> bytes:
    """JSON can hold half a character."""
    return text.encode(errors="replace")


def is_text_wanted(kind: Kind, file_name: str, target: Target, to: str | None) -> bool:
    """Raises if the target's suffix names another format than the one to be written."""
    if to not in (None, TXT):
        raise ConfigurationError(f"a file can be written in its own format, or as {TXT}: leave out --to, or give {TXT}")
    named = kind_named(target.name) if isinstance(target, Path) else None
    if target is None or named is kinds.TEXT:
        return True
    written = kinds.TEXT if to else kind.written
    if named and named is not written and (to or named.filter or named is not kind_named(file_name)):
        other = "" if written is kinds.TEXT else ", or in .txt for its text alone"
        raise InputError(
            f"{target} is named as {named.what}, but the result is {written.what}: "
            f"end its name in {written.suffixes[0]}{other}"
        )
    return bool(to)


def name_for(file_name: str, target: Target) -> FileName:
    """Return the name that the output gets if nothing in that name is hidden."""
    return FileName(target.name if isinstance(target, Path) else file_name)


def written_suffix(kind: Kind, file_name: str) -> str:
    """Return the suffix of an output in its own format: the input's, unless that names no format or a converted one."""
    named = kind_named(file_name)
    return FileName(file_name).suffix if named and not named.filter else kind.written.suffixes[0]


def named(
    kind: Kind, file_name: str, target: Path | FolderTarget | MemoryTarget, changes: list[Change], *, as_text: bool
) -> tuple[Path, str, list[Note]]:
    """Return the output's path, its name less any hidden value, and the notes on that name."""
    name = name_for(file_name, target)
    stem = name.stem_after(changes)
    if isinstance(target, Path):
        return target, stem + name.suffix, [NAME_KEPT] if changes else []
    suffix = name.suffix if kind is kinds.TEXT else ".txt" if as_text else written_suffix(kind, file_name)
    path = target.claim((stem or "output") + suffix, file_name)
    return path, path.name, [Note("", RENAMED, f"changed to {path.name}")] if changes else []
